"""The C# bindings and the libraries, laid out as a Unity package."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from hecton import __version__
from hecton.assets.unity.meta import meta_file
from hecton.assets.unity.text import Fields, Raw, guid
from hecton.native.csharp import csharp_bindings
from hecton.native.targets import TARGETS, Target

PACKAGE = "com.hecton.world"
_WRITTEN = Path(__file__).with_name("package")


def _platform(group: str, name: str, enabled: bool, settings: Fields) -> Fields:
    return {"first": {group: name}, "second": {"enabled": int(enabled), "settings": settings}}


def _plugin(target: Target) -> Fields:
    # Unity has no desktop player or editor for Linux on Arm, so that library is left for an embedded target to enable.
    desktop = target.name != "linux-arm64"
    editor = {"CPU": target.unity_cpu, "DefaultValueInitialized": Raw("true"), "OS": target.unity_os}
    return {
        "serializedVersion": 2,
        "iconMap": {},
        "executionOrder": {},
        "defineConstraints": [],
        "isPreloaded": 0,
        "isOverridable": 0,
        "isExplicitlyReferenced": 0,
        "validateReferences": 1,
        "platformData": [
            _platform("Any", "", False, {}),
            _platform("Editor", "Editor", desktop, editor),
            _platform("Standalone", target.unity_platform, desktop, {"CPU": target.unity_cpu if desktop else "None"}),
        ],
    }


def package_guid(path: str) -> str:
    """Of a file, or of a folder whose path ends in a slash."""
    return guid(PACKAGE, path)


def package_meta(path: str) -> bytes:
    target = next((target for target in TARGETS.values() if path == library_path(target)), None)
    special = ("PackageManifestImporter", dict[str, object]()) if path == "package.json" else None
    return meta_file(package_guid(path), path, ("PluginImporter", _plugin(target)) if target else special)


def library_path(target: Target) -> str:
    return f"Plugins/{target.name}/{target.library}"


def folders_of(files: Iterable[str]) -> list[str]:
    return sorted({f"{parent}/" for path in files for parent in PurePosixPath(path).parents[:-1]})


def written_files(folder: str) -> dict[str, bytes]:
    """The C# that is not generated: `Runtime` for every engine, and `Unity` or `Godot` for one."""
    files = sorted((_WRITTEN / folder).iterdir())
    return {f"{folder}/{file.name}": file.read_text("utf-8").encode() for file in files}


def common_files(
    libraries: Mapping[Target, bytes], data: Mapping[str, bytes], for_unity: bool = True
) -> dict[str, bytes]:
    """What any C# host needs. Unity can load a level's tiles by name only from a Resources folder."""
    tiles = "Resources/HectonTiles/" if for_unity else "level.tiles/"
    return {
        "Runtime/Bindings.cs": csharp_bindings().encode(),
        **written_files("Runtime"),
        **{library_path(target): content for target, content in libraries.items()},
        **{f"Data/{name.replace('level.tiles/', tiles)}.bytes": content for name, content in data.items()},
    }


def unity_package(libraries: Mapping[Target, bytes], data: Mapping[str, bytes]) -> dict[str, bytes]:
    """Every file of the package, with its `.meta`, by its path within the package."""
    manifest = {
        "name": PACKAGE,
        "version": __version__,
        "displayName": "Hecton World",
        "description": "Hecton's Director, creatures, navigation and schools, as a native library with C# bindings.",
        "unity": "2022.3",
    }
    files = {"package.json": json.dumps(manifest, indent=2).encode() + b"\n"}
    files |= common_files(libraries, data) | written_files("Unity")
    return files | {f"{path.rstrip('/')}.meta": package_meta(path) for path in (*files, *folders_of(files))}
