"""What each node of a user's scene is for, by the naming habits of Hecton, Unity, Unreal and Godot."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from hecton.models.scene import Scene

MARKED = ("ANCHOR_", "SOCKET_", "COL_")
Shape = Literal["", "convex", "concave", "box", "sphere", "capsule"]
_UNREAL: dict[str, Shape] = {"UCX": "convex", "MCDCX": "convex", "UBX": "box", "USP": "sphere", "UCP": "capsule"}
_COPY = r"(?:[._]\d+| \(\d+\))?"
"""What editors add to a name that is used twice."""
_GODOT = re.compile(rf"(.*)[-_$](conv)?col(only)?{_COPY}", re.IGNORECASE)
_SKIPPED = re.compile(rf".*[-_$]noimp{_COPY}", re.IGNORECASE)
_LEVEL = re.compile(rf"(?:.*[-_ .])?LOD_?(\d){_COPY}", re.IGNORECASE)


@dataclass(frozen=True)
class Role:
    is_drawn: bool = True
    level: int | None = None
    """The artist's LOD that it belongs to. With none, it is in every one."""
    owner: int = -1
    """The marked node that its mesh gives a place or a shape to."""
    prefix: str = ""
    """That of `MARKED` which it stands for, if it is a marked node itself."""
    name: str = ""
    shape: Shape = ""


def _own_role(number: int, name: str, above: Role) -> Role:
    prefix = next((prefix for prefix in MARKED if name.upper().startswith(prefix)), "")
    head, _, tail = name.partition("_")
    if prefix:
        return Role(False, None, number, prefix, name[len(prefix) :])
    if head.upper() in _UNREAL and tail:
        return Role(False, None, number, "COL_", tail, _UNREAL[head.upper()])
    if _SKIPPED.fullmatch(name):
        return Role(False)
    found = _GODOT.fullmatch(name)
    level = _LEVEL.fullmatch(found[1] if found else name)
    role = replace(above, level=int(level[1])) if level else above
    if found:
        return Role(
            role.is_drawn and not found[3], role.level, number, "COL_", found[1], "convex" if found[2] else "concave"
        )
    return role


def roles_of(scene: Scene) -> list[Role]:
    """What is under a collider is part of it, or is skipped with it. What is under another marker is drawn."""
    roles, bones = list[Role](), {int(node) for piece in scene.pieces if piece.skin for node in piece.skin.nodes}
    for number, node in enumerate(scene.nodes):
        parent = roles[node.parent] if node.parent >= 0 else Role()
        is_marker, is_part = parent.prefix in ("ANCHOR_", "SOCKET_"), not parent.is_drawn or not node.name
        above = Role() if is_marker else Role(parent.is_drawn, parent.level, parent.owner if is_part else -1)
        roles.append(above if number in bones else _own_role(number, node.name, above))
    return roles
