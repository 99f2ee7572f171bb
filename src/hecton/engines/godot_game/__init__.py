"""The starter game: a Godot project in plain GDScript, which is the team's own once it is written."""

import json
from pathlib import Path

MAIN_SCENE = "game/main.tscn"
_SHIPPED = Path(__file__).with_name("shipped")
_SPECIAL = 1 << 22
_ESCAPE, _ENTER, _SHIFT, _F1 = (_SPECIAL + code for code in (1, 5, 21, 28))
_LEFT, _UP, _RIGHT, _DOWN = range(_SPECIAL + 15, _SPECIAL + 19)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _key(key: str | int) -> str:
    return f'Object(InputEventKey,"device":-1,"physical_keycode":{ord(key) if isinstance(key, str) else key})'


def _button(index: int) -> str:
    return f'Object(InputEventJoypadButton,"device":-1,"button_index":{index})'


def _stick(axis: int, way: int) -> str:
    return f'Object(InputEventJoypadMotion,"device":-1,"axis":{axis},"axis_value":{way}.0)'


_ACTIONS = {
    "swim_forward": (_key("W"), _stick(1, -1)),
    "swim_back": (_key("S"), _stick(1, 1)),
    "swim_left": (_key("A"), _stick(0, -1)),
    "swim_right": (_key("D"), _stick(0, 1)),
    "rise": (_key(" "), _button(10)),
    "sink": (_key("C"), _button(9)),
    "sprint": (_key(_SHIFT), _stick(4, 1)),
    "look_left": (_key(_LEFT), _stick(2, -1)),
    "look_right": (_key(_RIGHT), _stick(2, 1)),
    "look_up": (_key(_UP), _stick(3, -1)),
    "look_down": (_key(_DOWN), _stick(3, 1)),
    "cut": (_key("X"), 'Object(InputEventMouseButton,"device":-1,"button_index":1)', _stick(5, 1)),
    "pick_up": (_key("E"), _button(0)),
    "decoy": (_key("G"), _button(1)),
    "sonar": (_key("Q"), _button(2)),
    "lamp": (_key("F"), _button(3)),
    "end_dive": (_key(_ENTER), _button(11)),
    "restart": (_key("R"), _button(4)),
    "pause": (_key(_ESCAPE), _key("P"), _button(6)),
    "help": (_key("H"), _button(12)),
    "debug": (_key(_F1 + 2),),
    "quick_save": (_key(_F1 + 4), _button(13)),
    "quick_load": (_key(_F1 + 8), _button(14)),
    "quit": (_key(_F1 + 9),),
}


def main_scene(sea: str) -> str:
    """`sea` is the path, from the project's root, of what `hecton scene` writes."""
    return (_SHIPPED / MAIN_SCENE).read_text("utf-8").replace('"res://SCENE"', _quoted(f"res://{sea}"))


def game_files(title: str) -> dict[str, str]:
    """All but the main scene, by path from the project's root."""
    paths = (path for path in sorted(_SHIPPED.rglob("*")) if path.is_file())
    files = {path.relative_to(_SHIPPED).as_posix(): path.read_text("utf-8") for path in paths}
    actions = (f'{name}={{"deadzone": 0.2, "events": [{", ".join(events)}]}}\n' for name, events in _ACTIONS.items())
    files["project.godot"] = files["project.godot"].replace('"TITLE"', _quoted(title)) + "".join(actions)
    del files[MAIN_SCENE]
    return files | {".gitignore": ".godot/\nbuild/\n"}
