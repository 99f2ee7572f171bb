"""An asset's Unity files, and the `.unitypackage` that carries a folder of them."""

import gzip
import io
import tarfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from hecton.assets.model import Asset, pascal_case
from hecton.assets.package import ASSET_ROOT, UNITY_FOLDER
from hecton.assets.unity.clip import clip_file, clip_file_name
from hecton.assets.unity.controller import controller_file, controller_file_name
from hecton.assets.unity.mesh import hull_mesh, render_mesh
from hecton.assets.unity.meta import meta_file, path_guid
from hecton.assets.unity.prefab import hull_file_name, prefab_file
from hecton.assets.unity.text import Fields

SHARED_FOLDER = "_Shared"


def asset_folder(family: str, asset_id: str) -> str:
    """An asset's folder in a Unity project."""
    return f"{ASSET_ROOT}/{family.title()}/{pascal_case(asset_id)}"


def shared_folder(family: str) -> str:
    """The folder of a family's materials and textures in a Unity project."""
    return f"{ASSET_ROOT}/{family.title()}/{SHARED_FOLDER}"


def asset_files(namespace: str, asset: Asset) -> dict[str, bytes]:
    """The meshes, hulls, clips, controller and prefab, by path in a Unity project."""
    files = {f"PF_{asset.stem}.prefab": prefab_file(namespace, asset)}
    for level, lod in enumerate(asset.lods):
        for mesh in lod.meshes:
            name = asset.mesh_name(level, mesh)
            files[f"{name}.asset"] = render_mesh(asset, name, mesh)
    for collider in asset.colliders:
        if collider.kind == "hull":
            name = hull_file_name(asset, collider)
            files[name] = hull_mesh(name.removesuffix(".asset"), collider)
    files |= {clip_file_name(asset, clip): clip_file(asset, clip) for clip in asset.clips}
    files |= {controller_file_name(asset): controller_file(namespace, asset)} if asset.clips else {}
    return {f"{asset_folder(asset.family, asset.id)}/{name}": data for name, data in files.items()}


def shipped_files() -> dict[str, bytes]:
    """The motion shader and the Editor's proof script, by path under Hecton's folder."""
    root = Path(__file__).with_name("shipped")
    return {file.relative_to(root).as_posix(): file.read_text("utf-8").encode() for file in sorted(root.glob("*/*"))}


def with_metas(
    namespace: str,
    files: Mapping[str, bytes],
    folders: Iterable[str] = (),
    importers: Mapping[str, tuple[str, Fields]] = {},
) -> dict[str, bytes]:
    """Project files with a `.meta` for each of them and for `folders`, by path in the output folder."""
    metas = {
        f"{path}.meta": meta_file(path_guid(namespace, path), path, importers.get(PurePosixPath(path).name))
        for path in (*files, *folders)
    }
    return {f"{UNITY_FOLDER}/{path}": data for path, data in {**files, **metas}.items()}


def write_unitypackage(stream: BinaryIO, locate: Callable[[str], Path], paths: Iterable[str]) -> None:
    """Packs the Unity files among `paths`, which are relative to the output folder."""
    metas = sorted(path for path in paths if path.startswith(f"{UNITY_FOLDER}/") and path.endswith(".meta"))
    # Unity finds no assets unless the name inside the gzip header is this one.
    with (
        gzip.GzipFile("archtemp.tar", "wb", compresslevel=1, fileobj=stream, mtime=0) as packed,
        tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT) as archive,
    ):
        for path in metas:
            meta, target = locate(path).read_bytes(), PurePosixPath(path.removesuffix(".meta"))
            identity = meta.partition(b"guid: ")[2][:32].decode(errors="replace")
            members = {"asset": locate(str(target)).read_bytes()} if target.suffix else {}
            members |= {"asset.meta": meta, "pathname": str(target.relative_to(UNITY_FOLDER)).encode()}
            folder = tarfile.TarInfo(identity)
            folder.type, folder.mode = tarfile.DIRTYPE, 0o755
            archive.addfile(folder)
            for name, data in members.items():
                entry = tarfile.TarInfo(f"{identity}/{name}")
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))
