"""The forge: recipes in, validated asset packages out. `docs/forge.md` is the manual."""

from hecton.forge.clusters import Cluster
from hecton.forge.kit.build import AssetResult, BuildResult, build
from hecton.forge.kit.spec import AssetSpec, Kit, load_kit
from hecton.forge.previews import Preview, preview

__all__ = ["AssetResult", "AssetSpec", "BuildResult", "Cluster", "Kit", "Preview", "build", "load_kit", "preview"]
