"""A kit's `[godot]` table, checked against the project: physics layers, groups and the team's own shaders."""

import re
from collections.abc import Mapping
from functools import cached_property

from hecton.assets.godot.text import Document, Link, numbers
from hecton.assets.materials import PageMaterial, texture_name
from hecton.assets.unity.text import Fields
from hecton.engines.finding import Project
from hecton.engines.references import own_id
from hecton.files import InputError, nearest, read_text
from hecton.forge.kit.mapping import GodotSettings, chosen, listed, shader_tables


class GodotMapper:
    def __init__(self, project: Project, settings: GodotSettings) -> None:
        self._project, self.settings = project, settings

    @cached_property
    def _named_layers(self) -> dict[str, int]:
        found = re.findall(r'(?m)^3d_physics/layer_(\d+)="(.*)"$', read_text(self._project.root / "project.godot"))
        return {re.sub(r"\\(.)", r"\1", name): int(number) for number, name in found}

    def layers(self, *keys: str) -> int | None:
        """The mask for an asset with this id, class and family, if the table has one."""
        if (wanted := chosen(self.settings.layers, *keys)) is None:
            return None
        layers: list[int | str] = listed(wanted)
        for name in (name for name in layers if isinstance(name, str) and name not in self._named_layers):
            raise InputError(
                f"[godot.layers]: project.godot names no 3D physics layer '{name}'; {nearest(name, self._named_layers)}"
            )
        return sum({1 << (self._named_layers[n] if isinstance(n, str) else n) - 1 for n in layers})

    def groups(self, *keys: str) -> list[str]:
        return listed(chosen(self.settings.groups, *keys) or [])

    def uses(self, texture: str) -> bool:
        return any(texture in table.textures for table in self.settings.materials.values())

    def material_file(self, material: PageMaterial, roles: list[str], links: Mapping[str, Link]) -> bytes | None:
        """The material on the team's shader, if they gave one. `roles` are the textures that its page has."""
        if not (tables := shader_tables(self.settings.materials, material, "Emission" in roles)):
            return None
        path = str(tables[0].shader).replace("\\", "/").removeprefix("res://")
        if not path.endswith(".gdshader") or not (self._project.root / path).is_file():
            raise InputError(
                f"[godot.materials]: the project has no shader '{path}'; give a .gdshader's path from its root"
            )
        identity = own_id(self._project.read(f"{path}.uid") or b"") or ""
        document = Document({**links, "own.gdshader": Link(identity, f"res://{path}")})
        text, values = read_text(self._project.root / path), Fields()
        for table in tables:
            for role, uniforms in table.textures.items():
                file = f"{texture_name(material.family, material.page, role)}.png"
                values |= {name: document.external("Texture2D", file) for name in listed(uniforms) if role in roles}
            values |= table.floats | {name: numbers("Color", colour) for name, colour in table.colours.items()}
        known = re.findall(r"uniform\s+(?:\w+p\s+)?\w+\s+(\w+)", text)
        for name in (name for name in values if name not in known and "#include" not in text):
            raise InputError(f"[godot.materials]: {path} has no uniform '{name}'; {nearest(name, known)}")
        fields = {"resource_name": material.name, "shader": document.external("Shader", "own.gdshader")}
        parameters = {f"shader_parameter/{name}": value for name, value in values.items()}
        return document.resource("ShaderMaterial", f"{material.name}.tres", fields | parameters)
