"""Reading glTF and GLB from any exporter."""

from dataclasses import replace
from itertools import count, takewhile

import numpy as np

from hecton.models.animation import AT_REST, Animation, Track, repeats
from hecton.models.gltf_data import DRACO, MESHOPT, GltfData, Json, extension
from hecton.models.gltf_materials import IMAGE_FORMATS, PREFIX, read_material
from hecton.models.scene import MOST_NODES, MOST_TRIANGLES, Node, Piece, Scene, Skin, Target
from hecton.models.transforms import Array, matrices

_INSTANCES, _VISIBILITY = "EXT_mesh_gpu_instancing", "KHR_node_visibility"
_UNDERSTOOD = {
    DRACO, *MESHOPT, *IMAGE_FORMATS, _INSTANCES, _VISIBILITY,
    "KHR_mesh_quantization", "KHR_texture_transform", "KHR_lights_punctual", "KHR_animation_pointer",
}  # fmt: skip
"""Besides those of materials, each of which is kept or listed among the scene's losses."""
_TRIANGLES, _STRIP = 4, 5


def _faces(order: Array, mode: int) -> Array:
    if mode == _TRIANGLES:
        return order[: len(order) // 3 * 3].reshape(-1, 3)
    steps = np.arange(max(0, len(order) - 2))
    strip, fan = [steps, steps + 1 + steps % 2, steps + 2 - steps % 2], [0 * steps, steps + 1, steps + 2]
    return order[np.column_stack(strip if mode == _STRIP else fan)]


def _numbered(columns: dict[str, Array], stem: str) -> list[Array]:
    return [columns[name] for name in takewhile(columns.__contains__, (f"{stem}_{n}" for n in count()))]


class _Reader:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.data = scene, GltfData(scene)
        self.tree, self.nodes = self.data.tree, self.data.tree.get("nodes", [])
        self.numbers: dict[int, int] = {}
        """Each glTF node's place in the scene's list."""
        self._primitives: dict[int, tuple[Piece, dict[str, Array]]] = {}
        self._triangles = 0
        for name in self.tree.get("extensionsRequired", ()):
            if name not in _UNDERSTOOD and not name.startswith(PREFIX):
                raise scene.refuse(f"needs the extension {name}, which Hecton does not know; export it without")

    def _has_mesh(self, roots: list[int]) -> bool:
        seen, waiting = set(roots), list(roots)
        for index in waiting:
            waiting += (fresh := set(self.nodes[index].get("children", ())) - seen)
            seen |= fresh
        return any("mesh" in self.nodes[index] for index in seen)

    def roots(self) -> list[int]:
        scene, listed = self.scene, self.tree.get("scenes")
        if not listed:
            children = {child for node in self.nodes for child in node.get("children", ())}
            return sorted(set(range(len(self.nodes))) - children)
        filled = [number for number, entry in enumerate(listed) if self._has_mesh(entry.get("nodes", []))]
        if scene.number is None:
            default = self.tree.get("scene", 0)
            scene.number = default if default in filled or not filled else filled[0]
        if scene.number >= len(listed):
            raise scene.refuse(f"has no scene {scene.number + 1}; it has {len(listed)}")
        given = [str(entry.get("name") or "") for entry in listed]
        names = [
            name if name and given.count(name) == 1 else f"{name or 'scene'} {n + 1}" for n, name in enumerate(given)
        ]
        scene.name, scene.others = names[scene.number], {n: names[n] for n in filled if n != scene.number}
        return list(listed[scene.number].get("nodes", []))

    def add_node(self, node: Node) -> int:
        if len(self.scene.nodes) >= MOST_NODES:
            raise self.scene.refuse(f"has over {MOST_NODES:,} nodes and instances, which is the limit")
        self.scene.nodes.append(node)
        return len(self.scene.nodes) - 1

    def rest(self, index: int) -> dict[str, Array]:
        return {part: np.array(self.nodes[index].get(part, usual), float) for part, usual in AT_REST.items()}

    def walk(self) -> set[int]:
        """Returns the nodes that are hidden."""
        waiting, hidden = [(index, -1) for index in self.roots()], set[int]()
        for index, parent in waiting:
            if index in self.numbers:
                raise self.scene.refuse(f"node {index} has two parents, or is its own ancestor; export it again")
            node, extras = self.nodes[index], self.nodes[index].get("extras")
            given = node.get("matrix")
            local = np.reshape(given, (4, 4)).T.astype(float) if given else matrices(**self.rest(index))
            name = str(node.get("name", f"Node{index}"))
            number = self.numbers[index] = self.add_node(
                Node(name, parent, local, extras if type(extras) is dict else {})
            )
            if parent in hidden or (extension(node, _VISIBILITY) or {}).get("visible") is False:
                hidden.add(number)
            waiting += [(child, number) for child in node.get("children", ())]
        return hidden

    def primitive(self, mesh: Json, primitive: Json) -> tuple[Piece, dict[str, Array]]:
        """Read once, however many nodes show it."""
        if id(primitive) not in self._primitives:
            columns, order = self.data.primitive(primitive)
            faces = _faces(order, primitive.get("mode", _TRIANGLES))
            normals, tangents, colours = (
                columns[name][faces] if name in columns else None for name in ("NORMAL", "TANGENT", "COLOR_0")
            )
            if colours is not None:
                colours = np.pad(colours, [(0, 0), (0, 0), (0, 4 - colours.shape[2])], constant_values=1)
            extras, positions, targets = mesh.get("extras"), columns["POSITION"].astype(float), []
            names = extras.get("targetNames", ()) if isinstance(extras, dict) else ()
            for slot, given in enumerate(primitive.get("targets", ())):
                moved, turned = (self.data.accessor(given[k]) if k in given else None for k in ("POSITION", "NORMAL"))
                name = str(names[slot]) if slot < len(names) else f"Target{slot}"
                changes = 0 * positions if moved is None else moved.astype(float)
                targets.append(Target(name, (0, slot), 0.0, changes, None if turned is None else turned[faces]))
            if extension(primitive, f"{PREFIX}variants"):
                self.scene.lose("variants", f"it has {PREFIX}variants, and a package has one set of materials")
            uvs = tuple(uv[faces] for uv in _numbered(columns, "TEXCOORD"))
            material = primitive.get("material", -1)
            piece = Piece(positions, faces, 0, material, uvs, normals, colours, None, tangents, tuple(targets))
            self._primitives[id(primitive)] = piece, columns
        return self._primitives[id(primitive)]

    def skin(self, index: int, columns: dict[str, Array]) -> Skin:
        entry = self.tree["skins"][index]
        nodes = np.array([self.numbers[joint] for joint in entry["joints"]])
        binds = np.tile(np.eye(4), (len(nodes), 1, 1))
        if "inverseBindMatrices" in entry:
            binds = self.data.accessor(entry["inverseBindMatrices"]).astype(float).reshape(-1, 4, 4).transpose(0, 2, 1)
        joints, weights = (np.hstack(_numbered(columns, stem)) for stem in ("JOINTS", "WEIGHTS"))
        return Skin(nodes, binds[: len(nodes)], joints.astype(np.int64), weights.astype(float))

    def instances(self, node: Json, number: int) -> list[int]:
        """The nodes that show a node's mesh: itself, or a child for each instance."""
        if (given := extension(node, _INSTANCES)) is None:
            return [number]
        columns = {name.lower(): self.data.accessor(index) for name, index in given["attributes"].items()}
        places = matrices(**{part: columns.get(part, [usual]) for part, usual in AT_REST.items()})
        return [self.add_node(Node("", number, place)) for place in places]

    def show(self, node: Json, number: int) -> None:
        mesh, shown = self.tree["meshes"][node["mesh"]], self.instances(node, number)
        weights = dict(enumerate(node.get("weights", mesh.get("weights", ()))))
        for primitive in mesh["primitives"]:
            if primitive.get("mode", _TRIANGLES) < _TRIANGLES:
                self.scene.lose("lines", "it has points or lines, and a package holds triangles")
            elif "POSITION" in primitive["attributes"]:
                piece, columns = self.primitive(mesh, primitive)
                self._triangles += len(piece.faces) * len(shown)
                if self._triangles > MOST_TRIANGLES:
                    raise self.scene.refuse(f"has over {MOST_TRIANGLES:,} triangles, the limit; reduce or split it")
                skin = self.skin(node["skin"], columns) if "skin" in node and "JOINTS_0" in columns else None
                targets = tuple(
                    replace(target, key=(number, slot), weight=float(weights.get(slot, 0.0)))
                    for slot, target in enumerate(piece.targets)
                )
                self.scene.pieces += [replace(piece, node=one, skin=skin, targets=targets) for one in shown]

    def animation(self, entry: Json, number: int) -> Animation:
        name, extras = str(entry.get("name") or f"Clip{number}"), entry.get("extras")
        loop = bool(extras["loop"]) if isinstance(extras, dict) and "loop" in extras else repeats(name)
        animation = Animation(name, loop, {}, {}, {})
        for channel in entry["channels"]:
            target, sampler = channel["target"], entry["samplers"][channel["sampler"]]
            if target["path"] == "pointer":
                self.scene.lose("pointers", f"clip '{name}' has KHR_animation_pointer, and clips move only shapes")
            elif target.get("node") in self.numbers:
                node, kind = self.numbers[target["node"]], sampler.get("interpolation", "LINEAR")
                times, values = (self.data.accessor(sampler[key]).astype(float) for key in ("input", "output"))
                values = values.reshape(len(times) * (3 if kind == "CUBICSPLINE" else 1), -1)
                if target["path"] == "weights":
                    for slot, column in enumerate(values.T):
                        animation.weights[node, slot] = Track(times[:, 0], column[:, None], kind)
                elif target["path"] in AT_REST:
                    animation.moves.setdefault(node, {})[target["path"]] = Track(times[:, 0], values, kind)
                    animation.rests[node] = self.rest(target["node"])
        return animation


def read_gltf(scene: Scene) -> None:
    reader, scene.one_sided = _Reader(scene), True
    hidden = reader.walk()
    for index, number in reader.numbers.items():
        if "mesh" in reader.nodes[index] and number not in hidden:
            reader.show(reader.nodes[index], number)
    used = {piece.materials for piece in scene.pieces}
    for number in range(len(reader.tree.get("materials", ())) * scene.with_materials):
        before = dict(scene.losses)
        scene.materials.append(read_material(reader.data, number))
        scene.losses = scene.losses if number in used else before
    for number, entry in enumerate(reader.tree.get("animations", ())):
        if (animation := reader.animation(entry, number)).moves or animation.weights:
            scene.animations.append(animation)
