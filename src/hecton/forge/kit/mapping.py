"""A kit's `[unity]` and `[godot]` tables: how its assets take on a project's layers, tags, groups and shaders."""

from collections.abc import Collection, Mapping
from typing import Annotated, Self, TypeVar

from pydantic import Field, model_validator

from hecton.assets import rules
from hecton.assets.materials import PageMaterial
from hecton.files import InputError, Model, nearest
from hecton.files.models import keyed_by

_Name = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


_ROLES = keyed_by(("default", *rules.SLOTS, "glowing", "two_sided"), "surface role")


class MaterialMapping(Model):
    shader: str | None = None
    """A shader's or a Shader Graph's path in the project, or a shader's GUID."""
    textures: Annotated[dict[str, _Name | list[_Name]], keyed_by(rules.PAGE_TEXTURES, "texture")] = {}
    """The properties that take each of the forge's textures."""
    floats: dict[_Name, float] = {}
    colours: dict[_Name, tuple[float, float, float, float]] = {}
    keywords: list[_Name] = []


class UnitySettings(Model):
    motion: bool = True
    """Materials are on Hecton's shader, which moves them and has their tiling layers. If not, on URP Lit."""
    layers: dict[str, str] = {}
    tags: dict[str, str] = {}
    materials: Annotated[dict[str, MaterialMapping], _ROLES] = {}

    @model_validator(mode="after")
    def _has_a_shader(self) -> Self:
        if self.materials and not any(table.shader for table in self.materials.values()):
            raise ValueError("[unity.materials] names no shader; give one, such as in its `default` table")
        return self


class ShaderMapping(Model):
    shader: str | None = None
    """A `.gdshader`'s path in the project."""
    textures: Annotated[dict[str, _Name | list[_Name]], keyed_by(rules.PAGE_TEXTURES, "texture")] = {}
    """The uniforms that take each of the forge's textures."""
    floats: dict[_Name, float] = {}
    colours: dict[_Name, tuple[float, float, float, float]] = {}


_Layer = Annotated[int, Field(ge=1, le=32)] | str


class GodotSettings(Model):
    layers: dict[str, _Layer | list[_Layer]] = {}
    """Physics layers, by number or by the name that the project gives them."""
    groups: dict[str, str | list[str]] = {}
    materials: Annotated[dict[str, ShaderMapping], _ROLES] = {}


T = TypeVar("T")
_Table = TypeVar("_Table", MaterialMapping, ShaderMapping)


def listed(value: T | list[T]) -> list[T]:
    return value if isinstance(value, list) else [value]


def chosen(table: Mapping[str, T], *keys: str) -> T | None:
    """The value of the first key that the table has, or else its `default`."""
    folded = {key.casefold(): value for key, value in table.items()}
    return next((folded[key.casefold()] for key in (*keys, "default") if key.casefold() in folded), None)


def require_known(title: str, table: Mapping[str, object], ids: Collection[str], more: Collection[str] = ()) -> None:
    common = [*ids, *rules.CLASSES, *rules.FAMILIES, "default"]
    for key in table:
        if key.casefold() not in {valid.casefold() for valid in (*common, *more)}:
            raise InputError(f"[{title}]: '{key}' is no asset, class or family; {nearest(key, common)}")


def shader_tables(materials: Mapping[str, _Table], material: PageMaterial, glows: bool) -> list[_Table]:
    """Those that apply to a material, from the last that names a shader. Each adds to those before it."""
    names = ("default", material.slot, *["glowing"] * glows, *["two_sided"] * material.two_sided)
    if material.is_common and material.slot not in materials:  # a shader for pages could not draw it
        return []
    tables = [materials[name] for name in names if name in materials]
    return tables[max((number for number, table in enumerate(tables) if table.shader), default=len(tables)) :]
