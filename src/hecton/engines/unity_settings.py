"""A kit's `[unity]` table, held against the project's own layers, tags and shaders."""

import json
import re
from collections.abc import Collection
from functools import cached_property

from hecton.assets.materials import PageMaterial
from hecton.assets.unity.material import SHADER_ID, Shading
from hecton.engines.finding import Project
from hecton.engines.references import own_id
from hecton.files import InputError, nearest, read_text
from hecton.forge.kit.mapping import UnitySettings, chosen, listed, require_known, shader_tables

_TAG_MANAGER = "ProjectSettings/TagManager.asset"
_BUILT_IN_TAGS = ("Untagged", "Respawn", "Finish", "EditorOnly", "MainCamera", "Player", "GameController")
_BUILT_IN_LAYERS = ("Default", "TransparentFX", "Ignore Raycast", "", "Water", "UI")
_SHADER_GRAPH_ID = -6465566751694194690


def _unquoted(text: str) -> str:
    if text.startswith('"'):
        return str(json.loads(re.sub(r"\\x([0-9A-Fa-f]{2})", r"\\u00\1", text)))
    return text[1:-1].replace("''", "'") if text.startswith("'") else text


class Mapper:
    def __init__(self, project: Project, settings: UnitySettings) -> None:
        self._project, self.settings = project, settings

    @cached_property
    def _defined(self) -> tuple[list[str], list[str]]:
        """Layers by number, and tags. A project that Unity has not opened yet has only its built-in ones."""
        path = self._project.root / _TAG_MANAGER
        if not path.exists():
            return list(_BUILT_IN_LAYERS), list(_BUILT_IN_TAGS)
        try:
            text, lists = read_text(path) + "\n", []
            for key in ("layers", "tags"):
                if not (block := re.search(rf"^[ \t]+{key}:.*\n((?:[ \t]*(?:-.*)?\n)*)", text, re.MULTILINE)):
                    raise ValueError(key)
                lists.append([_unquoted(line.strip()[1:].strip()) for line in block[1].split("\n") if line.strip()])
        except ValueError:
            raise InputError(f"{path}: has no layers and tags as text; set Asset Serialization to Force Text") from None
        return lists[0][:32], [*_BUILT_IN_TAGS, *lists[1]]

    def layer_and_tag(self, asset_id: str, asset_class: str, family: str, layer: int, tag: str) -> tuple[int, str]:
        """In this project, for an asset whose recipe declares `layer` and `tag`."""
        layer_name = chosen(self.settings.layers, asset_id, *[str(layer)] * bool(layer), asset_class, family)
        tag = chosen(self.settings.tags, asset_id, *[tag] * (tag != "Untagged"), asset_class, family) or tag
        if (layer_name, layer, tag) == (None, 0, "Untagged"):
            return layer, tag
        layers, tags = self._defined
        where = f"{asset_id}: {self._project.root / _TAG_MANAGER} has no"
        if layer_name is not None:
            if not layer_name or layer_name not in layers:
                raise InputError(f"{where} layer '{layer_name}'; {nearest(layer_name, filter(None, layers))}")
            layer = layers.index(layer_name)
        elif layer and not "".join(layers[layer : layer + 1]):
            raise InputError(f"{where} layer {layer}; name it there, or map it in the kit's [unity.layers]")
        if tag not in tags:
            raise InputError(
                f"{where} tag '{tag}'; add it there, or map it in the kit's [unity.tags]; {nearest(tag, tags)}"
            )
        return layer, tag

    def check_keys(self, ids: Collection[str], declared_tags: Collection[str]) -> None:
        require_known("unity.layers", self.settings.layers, ids, list(map(str, range(1, 32))))
        require_known("unity.tags", self.settings.tags, ids, declared_tags)

    def shading(self, material: PageMaterial, glows: bool) -> Shading | None:
        """The team's shader for a material, if they gave one. Later tables add to earlier ones."""
        if not (tables := shader_tables(self.settings.materials, material, glows)):
            return None
        shader = str(tables[0].shader)
        maps = {key: role for table in tables for role, keys in table.textures.items() for key in listed(keys)}
        floats = {key: value for table in tables for key, value in table.floats.items()}
        colours = {key: value for table in tables for key, value in table.colours.items()}
        keywords = {keyword for table in tables for keyword in table.keywords}
        return Shading(self._shader(shader, [*maps, *floats, *colours]), maps, floats, colours, sorted(keywords))

    def _shader(self, shader: str, properties: list[str]) -> tuple[int, str]:
        if re.fullmatch("[0-9a-fA-F]{32}", shader):
            return SHADER_ID, shader.lower()
        shader = shader.replace("\\", "/")
        is_graph = shader.casefold().endswith(".shadergraph")
        identity = own_id(self._project.read(f"{shader}.meta") or b"")
        if identity is None or not (is_graph or shader.casefold().endswith(".shader")):
            raise InputError(
                f"[unity.materials]: the project has no shader '{shader}' with a .meta; "
                "give a .shader's or .shadergraph's path from its root, or the GUID of a package's shader"
            )
        words = set(re.findall(r"\w+", read_text(self._project.root / shader)))
        for name in properties:
            if name not in words:
                hint = nearest(name, [word for word in words if word.startswith("_")])
                raise InputError(f"[unity.materials]: {shader} has no property '{name}'; {hint}")
        return _SHADER_GRAPH_ID if is_graph else SHADER_ID, identity
