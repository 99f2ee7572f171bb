"""A scene's textures, sounds and dressing, with the settings by which Unity imports them."""

import struct

from hecton.assets.images import encode_png
from hecton.assets.scenery import Scenery
from hecton.assets.unity.meta import texture_importer
from hecton.engines.changes import File
from hecton.engines.unity_scene.links import Links
from hecton.models.material import Sampler
from hecton.scenery.dealing import CELL_M, Deck
from hecton.scenery.sounds import wav

_ARRAY = 4
_SOUND = {
    "serializedVersion": 7,
    "defaultSettings": {
        "serializedVersion": 2,
        **dict.fromkeys(("loadType", "sampleRateSetting"), 0),
        "sampleRateOverride": 44100,
        "compressionFormat": 0,  # none, so that a loop has no gap
        "quality": 1,
        "conversionMode": 0,
        "preloadAudioData": 1,
    },
    "platformSettingOverrides": {},
    **dict.fromkeys(("forceToMono", "normalize", "loadInBackground", "ambisonic"), 0),
    "3D": 1,
}


def dressing_bytes(deck: Deck) -> bytes:
    """As `Dealer` reads it: six figures, and then three tables, each after its length."""
    tables = (struct.pack("<i", table.size) + table.tobytes() for table in (deck.cells, deck.groups, deck.instances))
    return struct.pack("<3i3f", len(deck.assets), *deck.size, *deck.corner, CELL_M) + b"".join(tables)


def media_files(home: str, scenery: Scenery, deck: Deck, links: Links) -> list[File]:
    """The textures hold slopes and light, which compression would ruin."""
    plain, frames = texture_importer("Mask", Sampler()), scenery.caustics[..., 0]
    plain["platformSettings"][0]["textureCompression"] = plain["streamingMipmaps"] = 0
    layered = plain | {"textureShape": _ARRAY, "flipbookRows": len(frames)}
    strip = encode_png(frames.reshape(-1, frames.shape[2], 1))
    return [
        links.file(f"{home}/Dressing.bytes", dressing_bytes(deck)),
        links.file(f"{home}/Textures", None),
        links.file(f"{home}/Textures/waves.png", encode_png(scenery.waves), ("TextureImporter", plain)),
        links.file(f"{home}/Textures/caustics.png", strip, ("TextureImporter", layered)),
        links.file(f"{home}/Sounds", None),
        *(
            links.file(f"{home}/Sounds/{name}.wav", wav(samples), ("AudioImporter", _SOUND))
            for name, samples in scenery.sounds().items()
        ),
    ]
