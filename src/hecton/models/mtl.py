"""Reading the materials of an OBJ."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from hecton.models.lines import Lines
from hecton.models.material import CLAMPED, Map, Material, Sampler
from hecton.models.plain_materials import finished, flipped
from hecton.models.scene import Scene

_MAPS = {
    "map_kd": "colour", "map_ke": "emission", "map_pr": "roughness", "map_pm": "metal", "map_d": "opacity",
    "norm": "normal", "map_kn": "normal", "map_bump": "bump", "bump": "bump", "disp": "bump", "map_ns": "gloss",
}  # fmt: skip
_OPTION = re.compile(r"-(\w+)((?:\s+(?:[-+]?[\d.]+(?:e[-+]?\d+)?|on|off|[rgbmlz])(?=\s))+)\s+", re.IGNORECASE)


def _map(scene: Scene, rest: str) -> tuple[Map | None, float]:
    """The map, and the strength that a bump map is given."""
    options: dict[str, list[str]] = {}
    while found := _OPTION.match(rest):
        options[found[1].lower()], rest = found[2].lower().split(), rest[found.end() :]
    across, down, *_ = map(float, [*options.get("s", ["1"]), "1"])
    left, top, *_ = map(float, [*options.get("o", ["0"]), "0"])
    image, sampler = scene.load_image(rest), CLAMPED if options.get("clamp") == ["on"] else Sampler()
    placed = image and Map(image, sampler=sampler, scale=(across, down), offset=flipped((across, down), (left, top)))
    return placed or None, float(options.get("bm", ["1"])[0])


def _material(scene: Scene, lines: Lines, numbers: list[int]) -> Material:
    figures: dict[str, Any] = {}
    maps: dict[str, Map] = {}
    said = {lines.raw[number].split()[0].decode(errors="replace").lower(): number for number in numbers[1:]}
    for keyword, number in sorted(said.items()):  # `Pr` follows `Ns`, and so overrides it
        words = lines.raw[number].partition(b"#")[0].split()[1:]
        try:
            if keyword in ("kd", "ke"):
                figures["colour" if keyword == "kd" else "emission"] = tuple(
                    np.resize([*map(float, words)], 3).tolist()
                )
            elif keyword in ("pr", "pm"):
                figures["roughness" if keyword == "pr" else "metal"] = float(words[0])
            elif keyword == "ns":
                figures["roughness"] = 1.0 - float(np.sqrt(np.clip(float(words[0]) / 1000, 0.0, 0.9)))
            elif keyword == "d":
                figures["opacity"] = float(words[-1])
            elif keyword == "tr" and float(words[0]) < 1:  # some exporters write opacity here, and mostly as 1
                figures.setdefault("opacity", 1.0 - float(words[0]))
            elif keyword in _MAPS and words:
                found, strength = _map(scene, lines.rest(number))
                maps |= {_MAPS[keyword]: found} if found else {}
                figures |= {"normal_strength": strength} if _MAPS[keyword] in ("bump", "normal") else {}
        except (ValueError, IndexError):
            raise scene.refuse(
                f"{lines.path.name}: line {number + 1}: {lines.text(number)[:60]!r} needs numbers, such as 0.5"
            ) from None
    if shine := maps.pop("gloss", None):  # Blender, which writes most of these, puts roughness there
        maps.setdefault("roughness", shine)
    return finished(scene, Material(lines.rest(numbers[0]), maps=maps, **figures))


def read_mtl(scene: Scene, file: Path, wanted: set[bytes]) -> dict[bytes, Material]:
    """By the bytes of their names, which match the OBJ's whatever encoding the two were saved in."""
    lines, blocks, block = Lines(file), dict[bytes, list[int]](), list[int]()
    for number, line in enumerate(lines.raw):
        if words := line.split(None, 1):
            if words[0].lower() == b"newmtl":
                block = blocks[b"".join(words[1:]).strip()] = []
            block.append(number)
    return {name: _material(scene, lines, numbers) for name, numbers in blocks.items() if name in wanted}
