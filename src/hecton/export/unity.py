"""The C# bindings and the libraries, laid out as a Unity package."""

import json
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from hecton import __version__
from hecton.assets.unity.text import Fields, Raw, guid, plain
from hecton.export.csharp import csharp_bindings
from hecton.export.targets import Target

PACKAGE = "com.hecton.world"
_WRITTEN = Path(__file__).with_name("package")
_CLOSING = {"userData": "", "assetBundleName": "", "assetBundleVariant": ""}
_SCRIPT = {"serializedVersion": 2, "defaultReferences": [], "executionOrder": 0, "icon": Raw("{instanceID: 0}")}
_IMPORTERS = {
    "": "DefaultImporter",
    ".cs": "MonoImporter",
    ".asmdef": "AssemblyDefinitionImporter",
    ".json": "PackageManifestImporter",
    ".bytes": "TextScriptImporter",
}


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


def _meta(path: str, target: Target | None) -> bytes:
    suffix = "" if path.endswith("/") else PurePosixPath(path).suffix
    fields: Fields = {"fileFormatVersion": 2, "guid": Raw(guid(PACKAGE, path))}
    if not suffix:
        fields["folderAsset"] = "yes"
    settings = _plugin(target) if target else _SCRIPT if suffix == ".cs" else {}
    fields["PluginImporter" if target else _IMPORTERS[suffix]] = {"externalObjects": {}, **settings, **_CLOSING}
    return plain(fields)


def unity_package(libraries: Mapping[Target, bytes], data: Mapping[str, bytes]) -> dict[str, bytes]:
    """Every file of the package, with its `.meta`, by its path within the package."""
    manifest = {
        "name": PACKAGE,
        "version": __version__,
        "displayName": "Hecton World",
        "description": "Hecton's Director, creatures, navigation and schools, as a native library with C# bindings.",
        "unity": "2022.3",
    }
    plugins = {f"Plugins/{target.name}/{target.library}": target for target in libraries}
    files = {
        "package.json": json.dumps(manifest, indent=2).encode() + b"\n",
        "Runtime/Bindings.cs": csharp_bindings().encode(),
        **{file.relative_to(_WRITTEN).as_posix(): file.read_bytes() for file in sorted(_WRITTEN.rglob("*.*"))},
        **{path: libraries[target] for path, target in plugins.items()},
        **{f"Data/{name}.bytes": content for name, content in data.items()},
    }
    folders = {f"{parent}/" for path in files for parent in PurePosixPath(path).parents[:-1]}
    return files | {f"{path.rstrip('/')}.meta": _meta(path, plugins.get(path)) for path in sorted({*files, *folders})}
