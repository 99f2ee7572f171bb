"""The `.meta` file beside every asset, which holds its GUID and import settings."""

from pathlib import PurePosixPath

from hecton.assets import rules
from hecton.assets.materials import DETAIL
from hecton.assets.unity.text import CLIP_ID, CONTROLLER_ID, MATERIAL_ID, MESH_ID, Fields, Raw, guid, plain, vector
from hecton.models.images import LARGEST_IMAGE
from hecton.models.material import CLAMPED, Sampler

_MAIN_OBJECTS = {".asset": MESH_ID, ".mat": MATERIAL_ID, ".anim": CLIP_ID, ".controller": CONTROLLER_ID}
_SCRIPT = {"serializedVersion": 2, "defaultReferences": [], "executionOrder": 0, "icon": Raw("{instanceID: 0}")}
_IMPORTERS: dict[str, tuple[str, Fields]] = {
    "": ("DefaultImporter", {}),
    ".asmdef": ("AssemblyDefinitionImporter", {}),
    ".bytes": ("TextScriptImporter", {}),
    ".cs": ("MonoImporter", _SCRIPT),
    ".hlsl": ("ShaderIncludeImporter", {}),
    ".json": ("TextScriptImporter", {}),
    ".prefab": ("PrefabImporter", {}),
    ".unity": ("DefaultImporter", {}),
    ".shader": ("ShaderImporter", {"defaultTextures": [], "nonModifiableTextures": []}),
}
_WRAPS = {"repeat": 0, "clamp": 1, "mirror": 2}
_SHIPPED = (".asmdef", ".cs", ".hlsl", ".shader")
_CLOSING = {"userData": "", "assetBundleName": "", "assetBundleVariant": ""}


def path_guid(namespace: str, path: str) -> str:
    """The GUID of a file or folder under `Assets`. File names are unique, so a file's folder plays no part."""
    entry = PurePosixPath(path)
    # Kits with different namespaces share their folders, shaders and scripts, which must then agree.
    return guid("" if entry.suffix in _SHIPPED else namespace, entry.name) if entry.suffix else guid("", path)


def meta_file(identity: str, path: str, importer: tuple[str, Fields] | None = None) -> bytes:
    """The `.meta` for the file or folder at `path`. Its importer follows from its suffix, unless one is given."""
    entry = PurePosixPath(path)
    fields: Fields = {"fileFormatVersion": 2, "guid": Raw(identity)} | ({} if entry.suffix else {"folderAsset": "yes"})
    if entry.suffix in (".png", ".jpg"):
        repeating = Sampler() if entry.name.startswith("TEX_Common_") else None
        settings = importer[1] if importer else texture_importer(entry.stem.rpartition("_")[2], repeating)
        return plain(fields | {"TextureImporter": settings | _CLOSING})
    if entry.suffix in _MAIN_OBJECTS:
        importer = "NativeFormatImporter", {"mainObjectFileID": _MAIN_OBJECTS[entry.suffix]}
    name, settings = importer or _IMPORTERS[entry.suffix]
    return plain(fields | {name: {"externalObjects": {}, **settings, **_CLOSING}})


def _zeros(names: str) -> Fields:
    return dict.fromkeys(names.split(), 0)


def texture_importer(role: str, own: Sampler | None = None, has_alpha: bool = False) -> Fields:
    """Import settings for a texture role. An artist's `own` texture keeps its sampler and its size."""
    settings, sampler = rules.TEXTURE_IMPORT[role], own or (Sampler() if role == DETAIL else CLAMPED)
    largest = LARGEST_IMAGE if own else max(rules.ISLAND_GAP)
    is_plain = role in ("Emission", "Relief") or (role == "BaseColor" and not own)  # half the memory of BC7
    platform = {
        "serializedVersion": 4,
        "buildTarget": "DefaultTexturePlatform",
        "maxTextureSize": largest,
        "resizeAlgorithm": 0,
        "textureFormat": -1,
        "textureCompression": 0 if sampler.nearest else 1 if is_plain else 2,
        "compressionQuality": 50,
        **_zeros("crunchedCompression allowsAlphaSplitting overridden ignorePlatformSupport"),
        **_zeros("androidETC2FallbackOverride forceMaximumCompressionQuality_BC6H_BC7"),
    }
    return {
        "internalIDToNameTable": [],
        "externalObjects": {},
        "serializedVersion": 13,
        "mipmaps": {
            "mipMapMode": 0,
            "enableMipMap": 1,
            "sRGBTexture": settings["sRGBTexture"],
            **_zeros("linearTexture fadeOut borderMipMap mipMapsPreserveCoverage"),
            "alphaTestReferenceValue": 0.5,
            "mipMapFadeDistanceStart": 1,
            "mipMapFadeDistanceEnd": 3,
        },
        "bumpmap": {
            **_zeros("convertToNormalMap externalNormalMap"),
            "heightScale": 0.25,
            **_zeros("normalMapFilter flipGreenChannel"),
        },
        "isReadable": 0,
        "streamingMipmaps": 1,
        **_zeros("streamingMipmapsPriority vTOnly ignoreMipmapLimit grayScaleToAlpha"),
        "generateCubemap": 6,
        **_zeros("cubemapConvolution seamlessCubemap"),
        "textureFormat": 1,
        "maxTextureSize": largest,
        "textureSettings": {
            "serializedVersion": 2,
            "filterMode": 0 if sampler.nearest else 2,
            "aniso": 4,
            "mipBias": 0,
            "wrapU": _WRAPS[sampler.wrap_u],
            **dict.fromkeys(("wrapV", "wrapW"), _WRAPS[sampler.wrap_v]),
        },
        "nPOTScale": 0 if own else 1,
        "lightmap": 0,
        "compressionQuality": 50,
        "spriteMode": 0,
        "spriteExtrude": 1,
        "spriteMeshType": 1,
        "alignment": 0,
        "spritePivot": vector((0.5, 0.5)),
        "spritePixelsToUnits": 100,
        "spriteBorder": vector((0, 0, 0, 0)),
        "spriteGenerateFallbackPhysicsShape": 1,
        "alphaUsage": 1,
        "alphaIsTransparency": int(has_alpha),
        "spriteTessellationDetail": -1,
        "textureType": settings["textureType"],
        "textureShape": 1,
        "singleChannelComponent": 0,
        "flipbookRows": 1,
        "flipbookColumns": 1,
        **_zeros("maxTextureSizeSet compressionQualitySet textureFormatSet ignorePngGamma applyGammaDecoding"),
        "swizzle": 50462976,
        "cookieLightType": 0,
        "platformSettings": [platform],
        "spriteSheet": {
            "serializedVersion": 2,
            "sprites": [],
            "outline": [],
            "customData": "",
            "physicsShape": [],
            "bones": [],
            "spriteID": "",
            "internalID": 0,
            "vertices": [],
            "indices": "",
            "edges": [],
            "weights": [],
            "secondaryTextures": [],
            "spriteCustomMetadata": {"entries": []},
            "nameFileIdTable": {},
        },
        "mipmapLimitGroupName": "",
        "pSDRemoveMatte": 0,
    }
