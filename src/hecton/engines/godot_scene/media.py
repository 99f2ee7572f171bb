"""A scene's textures and sounds, with the settings by which Godot imports them."""

from hecton.assets.images import encode_png
from hecton.assets.scenery import Scenery
from hecton.scenery.sounds import wav

_LOOPS = ("sea", "cutter")
_LOSSLESS = {"compress/mode": 0, "mipmaps/generate": "true"}
Importer = tuple[str, str, dict[str, object]]
"""Its name, the type that it makes, and its parameters."""


def media_files(scenery: Scenery) -> dict[str, tuple[bytes, Importer]]:
    """By path in the scene's folder. The textures hold slopes and masks, which compression would ruin."""
    plain = {**_LOSSLESS, "process/fix_alpha_border": "false", "detect_3d/compress_to": 0}
    files: dict[str, tuple[bytes, Importer]] = {
        f"Textures/{name}.png": (encode_png(getattr(scenery, name)), ("texture", "CompressedTexture2D", plain))
        for name in ("waves",)
    }
    frames, slices = scenery.caustics[..., 0], {"slices/horizontal": 1, "slices/vertical": len(scenery.caustics)}
    layered: Importer = ("2d_array_texture", "CompressedTexture2DArray", {**_LOSSLESS, **slices})
    files["Textures/caustics.png"] = encode_png(frames.reshape(-1, frames.shape[2], 1)), layered
    for name, samples in scenery.sounds().items():
        looping = {"edit/loop_mode": 2 if name in _LOOPS else 1, "edit/loop_begin": 0, "edit/loop_end": -1}
        files[f"Sounds/{name}.wav"] = wav(samples), ("wav", "AudioStreamWAV", dict(looping))
    return files
