"""Assembly definitions: which symbols a file is compiled with, whether it ships, and whose types it can see."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

import msgspec

from hecton.audit.preprocess import holds
from hecton.audit.reading import EDITOR_DEFINES
from hecton.audit.unity_project import UnityProject
from hecton.files import read_bytes, read_text

_IN_EDITOR = EDITOR_DEFINES | {"UNITY_INCLUDE_TESTS"}


class _VersionDefine(msgspec.Struct):
    name: str = ""
    expression: str = ""
    define: str = ""


class Definition(msgspec.Struct, rename="camel"):
    """An .asmdef file, or an .asmref, which has only a `reference`."""

    name: str = ""
    reference: str = ""
    references: list[str] | None = None
    include_platforms: list[str] | None = None
    define_constraints: list[str] | None = None
    version_defines: list[_VersionDefine] | None = None

    @property
    def editor_only(self) -> bool:
        constraints = {each.strip() for each in self.define_constraints or ()}
        return self.include_platforms == ["Editor"] or not constraints.isdisjoint(_IN_EDITOR)


@dataclass(frozen=True, eq=False)
class Assembly:
    identity: str  # empty where it is not known
    defines: frozenset[str]
    editor_only: bool = False
    unmet: str = ""  # the constraint that keeps Unity from compiling it
    name: str = ""  # empty without a definition
    guid: str = ""
    references: frozenset[str] = frozenset()
    absent: bool = False  # an .asmref adds to it, and its definition was not found

    def sees(self, other: Assembly) -> bool:
        """True unless a definition rules it out."""
        if not self.name or not other.identity or other.identity == self.identity:
            return True
        if other.name and not other.guid and any(each.startswith("guid:") for each in self.references):
            return True  # its .meta file is missing
        return not self.references.isdisjoint((other.name, other.guid))


def predefined(identity: str, project: UnityProject, defines: frozenset[str], editor_only: bool) -> Assembly:
    """Where Unity puts the code that no definition covers."""
    defines |= project.defines | (_IN_EDITOR if editor_only else frozenset())
    return Assembly(
        identity, defines | (_compiler_defines(project.root / "Assets") if project.root else set()), editor_only
    )


def defined(path: Path, definition: Definition, project: UnityProject, defines: frozenset[str]) -> Assembly:
    own = _compiler_defines(path.parent) or (_compiler_defines(project.root / "Assets") if project.root else set())
    defines |= project.defines | own
    for each in definition.version_defines or ():
        if each.name in project.versions and in_range(project.versions[each.name], each.expression):
            defines |= {each.define}
    constraints = definition.define_constraints or []
    editor_only = definition.editor_only or bool(_unmet(constraints, defines))
    defines |= _IN_EDITOR if editor_only else frozenset()
    references = frozenset(map(str.lower, definition.references or ()))
    name = (definition.name or path.stem).lower()
    return Assembly(str(path), defines, editor_only, _unmet(constraints, defines), name, guid_of(path), references)


def guid_of(definition: Path) -> str:
    """As another definition refers to it, in lower case."""
    meta = definition.with_name(f"{definition.name}.meta")
    guid = re.search(rb"guid: *(\w+)", read_bytes(meta)) if meta.is_file() else None
    return f"guid:{guid[1].decode().lower()}" if guid else ""


def _unmet(constraints: list[str], defines: frozenset[str]) -> str:
    for constraint in filter(str.strip, constraints):
        try:
            if not holds(constraint, set(defines)):
                return constraint
        except (IndexError, ValueError, RecursionError):
            return constraint
    return ""


def _compiler_defines(folder: Path) -> set[str]:
    response = folder / "csc.rsp"
    text = read_text(response, errors="replace") if response.is_file() else ""
    options = re.findall(r"(?i)(?<!\S)[-/]d(?:efine)?:(\S+)", re.sub(r"#.*", "", text))
    return set(re.findall(r"\w+", " ".join(options)))


def in_range(version: str, expression: str) -> bool:
    """Unity's notation: `1.2` is that or newer, `[1.2]` is exactly that, and `[1.2,2.0)` is an interval."""
    expression = expression.strip()
    if not expression or not version[:1].isdigit():
        return True  # of a package from Git or a folder, only the presence is known
    if expression[0] not in "[(":
        return _order(version) >= _order(expression)
    low, comma, high = (part.strip() for part in expression[1:-1].partition(","))
    have, high = _order(version), high if comma else low
    above = not low or have > _order(low) or (have == _order(low) and expression[0] == "[")
    return above and (not high or have < _order(high) or (have == _order(high) and expression[-1] == "]"))


def _order(version: str) -> tuple[list[int], bool, list[int]]:
    """A preview, such as 1.0.0-pre.3, comes before its release."""
    release, _, preview = version.partition("-")
    numbers = [int(each) for each in re.findall(r"\d+", release)[:3]]
    return [*numbers, 0, 0, 0][:3], not preview, [int(each) for each in re.findall(r"\d+", preview)]
