"""How a scene's files refer to one another, and to the assets and scripts that are in the project."""

from pathlib import PurePosixPath

from hecton.assets.unity.meta import meta_file, path_guid
from hecton.assets.unity.objects import script
from hecton.assets.unity.text import MATERIAL_ID, MESH_ID, TEXTURE_ID, Fields, ref
from hecton.engines.changes import File
from hecton.engines.scenes import Named

_MAIN_OBJECTS = {".asset": (MESH_ID, 2), ".mat": (MATERIAL_ID, 2), ".png": (TEXTURE_ID, 3), ".shader": (4800000, 3)}
_MAIN_OBJECTS |= {".bytes": (4900000, 3), ".wav": (8300000, 3)}


class Links(Named[str]):
    """GUIDs, by the names of their files."""

    def stand_in(self, name: str) -> str:
        return path_guid("", name)

    def main(self, name: str) -> Fields:
        """A reference to what a file holds."""
        identifier, kind = _MAIN_OBJECTS[PurePosixPath(name).suffix]
        return ref(identifier, self[name], kind)

    def script(self, name: str, **fields: object) -> dict[str, Fields]:
        return script(name, self[f"{name}.cs"], fields)

    def file(self, path: str, data: bytes | None, importer: tuple[str, Fields] | None = None) -> File:
        """A file of a scene's, or with no data a folder. From here on it can be linked to."""
        identity = path_guid("", f"Assets/Hecton/{path}" if data is None else f"scene {path.replace('/', ' ')}")
        self[PurePosixPath(path).name] = identity
        return File(path, identity, data, meta_file(identity, path, importer))
