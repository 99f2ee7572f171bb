"""A kit's `[unity]` table: how its assets take on a project's layers, tags and shaders."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from hecton.assets import rules
from hecton.files import Model
from hecton.files.models import keyed_by

_Name = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


class MaterialMapping(Model):
    shader: str | None = None
    """A shader's or a Shader Graph's path in the project, or a shader's GUID."""
    textures: Annotated[dict[str, _Name | list[_Name]], keyed_by(rules.TEXTURE_IMPORT, "texture")] = {}
    """The properties that take each of the forge's textures."""
    floats: dict[_Name, float] = {}
    colours: dict[_Name, tuple[float, float, float, float]] = {}
    keywords: list[_Name] = []


class UnitySettings(Model):
    motion: bool = False
    """Prefabs take the moving materials in place of the Lit ones."""
    layers: dict[str, str] = {}
    tags: dict[str, str] = {}
    materials: Annotated[
        dict[str, MaterialMapping], keyed_by(("default", *rules.SLOTS, "glowing", "two_sided"), "surface role")
    ] = {}

    @model_validator(mode="after")
    def _has_a_shader(self) -> Self:
        if self.materials and not any(table.shader for table in self.materials.values()):
            raise ValueError("[unity.materials] names no shader; give one, such as in its `default` table")
        return self
