"""The text formats of the Moving AI voxel benchmark: `.3dmap` levels and `.3dscen` queries."""

import io
import math
import re
import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from hecton.ai.navigation.features import Point
from hecton.ai.navigation.voxels import Shape, Voxels, check_voxel_size
from hecton.files import MIB, InputError, read_text

MAP_LIMIT = 512 * MIB
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]+")


@dataclass(frozen=True)
class Scenario:
    line: int
    start: Point
    goal: Point
    optimal: float | None
    """The published length, in voxels."""


def _shown(line: str) -> str:
    return repr(line.strip()[:60])


def _first_bad_voxel(path: Path, body: str, first_line: int, shape: Shape) -> InputError:
    for number, line in enumerate(io.StringIO(body), first_line):
        words = line.split()
        if words and (len(words) != 3 or not all(map(_WHOLE_NUMBER.fullmatch, words))):
            hint = "" if line.endswith("\n") else "; the file looks truncated"
            return InputError(f"{path}: line {number}: {_shown(line)} is not three whole numbers{hint}")
        if words and not all(len(w) < 19 and 0 <= int(w) < s for w, s in zip(words, shape, strict=True)):
            size = " x ".join(map(str, shape))
            return InputError(f"{path}: line {number}: voxel {_shown(line)} is outside the map, which is {size}")
    return InputError(f"{path}: the lines after the header are not each three whole numbers")


def read_voxel_map(path: Path, voxel_m: float = 1.0, tiled: bool = False) -> Voxels:
    """The voxel (x, y, z) is centred on (x, y, z) times `voxel_m`."""
    check_voxel_size(voxel_m)
    text = read_text(path, MAP_LIMIT)
    header, _, body = text.lstrip().partition("\n")
    number, words = text.count("\n", 0, len(text) - len(text.lstrip())) + 1, header.split()
    if len(words) != 4 or words[0].lower() != "voxel" or not all(w.isdecimal() and len(w) < 19 for w in words[1:]):
        raise InputError(f"{path}: line {number}: {_shown(header)} is not a header such as 'voxel 64 32 64'")
    shape = int(words[1]), int(words[2]), int(words[3])
    try:
        voxels = Voxels.water(shape, (-0.5 * voxel_m,) * 3, voxel_m, tiled)
    except InputError as error:
        raise InputError(f"{path}: line {number}: {error}") from None
    try:
        with warnings.catch_warnings(action="ignore"):  # a map may have no solid voxel
            cells = np.loadtxt(io.BytesIO(body.encode()), np.int32, comments=None, ndmin=2)
    except (ValueError, OverflowError):
        raise _first_bad_voxel(path, body, number + 1, shape) from None
    if cells.size and (cells.shape[1] != 3 or cells.min() < 0 or (cells.max(axis=0) >= shape).any()):
        raise _first_bad_voxel(path, body, number + 1, shape)
    for first in range(0, len(cells), MIB):
        voxels.add_cells(cells[first : first + MIB])
    return voxels


def read_scenarios(path: Path) -> list[Scenario]:
    lines = [(number, line) for number, line in enumerate(read_text(path).split("\n"), 1) if line.strip()]
    number, header = lines[0] if lines else (1, "")
    if header.lower().split() not in (["version", "1"], ["version", "1.0"]):
        raise InputError(f"{path}: line {number}: {_shown(header)} is not the header 'version 1'")
    names_its_map = len(lines) > 1 and not all(map(_WHOLE_NUMBER.match, lines[1][1].split()[1:3] or [""]))
    scenarios = []
    for number, line in lines[1 + names_its_map :]:
        try:
            values = [float(word) for word in line.split()]
        except ValueError:
            values = []
        if len(values) not in (6, 7, 8) or not all(map(math.isfinite, values)):
            raise InputError(f"{path}: line {number}: {_shown(line)} is not a start, a goal and a length, in numbers")
        start, goal = (values[0], values[1], values[2]), (values[3], values[4], values[5])
        scenarios.append(Scenario(number, start, goal, values[6] if len(values) > 6 else None))
    if not scenarios:
        raise InputError(f"{path}: has no scenarios after its header")
    return scenarios
