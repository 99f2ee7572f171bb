"""A kit's jobs, each with its atlas cell and the fingerprint of all that goes into it."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from hecton.assets import rules
from hecton.files import InputError, nearest, parse_quality, read_bytes, validate
from hecton.files.hashing import digest
from hecton.forge import asset_pipeline, clusters
from hecton.forge.job import Job
from hecton.forge.kit import atlas
from hecton.forge.kit.identity import Source, origin_of, spelling
from hecton.forge.kit.spec import MOST_ASSETS, AssetSpec, Kit, MeshSpec, PinnedKit
from hecton.forge.modelling import Order
from hecton.forge.recipe import Recipe
from hecton.forge.registry import describe, find_recipe, is_file, recipe_file
from hecton.kernel.sources import source_hash
from hecton.machine import BYTE_MAKERS

_MOST_TEXTURES = 256


class Planned(NamedTuple):
    """One asset's job, the hash of all that goes into it, the cell that it asked for, and what it is made from."""

    job: Job
    fingerprint: str
    home: tuple[str, int, int]
    made: Source


def read_textures(folder: Path | None) -> dict[str, bytes]:
    """A user's images, by the stem of their names."""
    if folder is None:
        return {}
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder of textures")
    paths = sorted(path for path in folder.iterdir() if path.suffix.casefold() in (".png", ".jpg", ".jpeg"))
    if len(paths) > _MOST_TEXTURES:
        raise InputError(f"{folder}: holds over {_MOST_TEXTURES} images; keep those that the recipes use")
    return {path.stem.casefold(): read_bytes(path) for path in paths}


def claim_of(spec: AssetSpec) -> tuple[atlas.Claim, dict[str, Any], Path]:
    """An asset's claim to a cell, all its parameters, and its recipe's file."""
    made = spec.made if isinstance(spec, MeshSpec) else None
    kind: type[Recipe[Any]] = type(made) if made else find_recipe(spec.recipe)
    parameters = made.parameters if made else validate(spec.parameters, kind.parameters_type, f"{spec.id}: parameters")
    try:
        recipe = made or kind(parameters, spec.seed_number)
        declared = recipe.declare()
        asset_class = declared.asset_class
    except Exception as error:
        raise InputError(f"{spec.id}: the recipe cannot declare it: {describe(error, recipe_file(kind))}") from error
    if asset_class not in rules.CLASSES:
        raise InputError(f"{spec.id}: there is no class '{asset_class}'; {nearest(asset_class, rules.CLASSES)}")
    if spec.cluster and (recipe.family not in clusters.FAMILIES or declared.open):
        raise InputError(f"{spec.id}: only rocks, plants and corals can be a cluster; remove the cluster key")
    across = spec.cells_across or declared.cells_wanted
    claim = atlas.Claim(
        spec.id,
        recipe.family,
        kind.name,
        spec.seed_number,
        across,
        declared.hero,
        asset_class,
        declared.layer,
        declared.tag,
    )
    return claim, parameters.model_dump(mode="json"), recipe_file(kind)


def require_distinct(kit: Kit) -> None:
    if not 1 <= len(kit.assets) <= MOST_ASSETS:
        raise InputError(f"a kit holds from 1 to {MOST_ASSETS:,} assets, not {len(kit.assets):,}")
    names: dict[str, str] = {}
    for spec in kit.assets:
        if (key := spelling(spec.id)) in names:
            raise InputError(f"assets '{names[key]}' and '{spec.id}' would share their files; give each its own id")
        names[key] = spec.id


def plan(kit: Kit, held: Mapping[str, atlas.Holding] | None = None) -> dict[str, Planned]:
    """Each asset's job and its fingerprint, by id, clear of the cells that are `held`. A bad kit is refused here."""
    require_distinct(kit)
    claims, textures, quality = (
        [claim_of(spec) for spec in kit.assets],
        read_textures(kit.textures),
        parse_quality(kit.quality),
    )
    cells = (
        kit.cells if isinstance(kit, PinnedKit) else atlas.assign_cells([claim for claim, _, _ in claims], held or {})
    )
    common = [
        *(source_hash(Path(file)) for file in (__file__, asset_pipeline.__file__)),
        *map(version, BYTE_MAKERS),
        {name: digest(data) for name, data in textures.items()},
    ]
    planned = {}
    for spec, (claim, parameters, file) in zip(kit.assets, claims, strict=True):
        order = Order(spec.id, quality, cells[spec.id], kit.namespace, kit.lightmaps, spec.cluster, kit.lights)
        text, own_file = file.read_bytes(), is_file(spec.recipe)
        recipe = file.name if own_file else spec.recipe.casefold()
        job = Job(
            order, recipe, spec.seed_number, parameters, len(kit.assets) == 1, text if own_file else None, textures
        )
        inputs = [
            asdict(order) | {"cluster": spec.cluster and spec.cluster.model_dump()},
            recipe,
            job.seed,
            parameters,
            job.embed_textures,
            digest(text),
            source_hash(file),
            common,
        ]
        if isinstance(spec, MeshSpec):
            job, inputs = replace(job, made=spec.made), [*inputs, spec.made.fingerprint()]
        fingerprint = digest(json.dumps(inputs, sort_keys=True).encode())
        planned[spec.id] = Planned(job, fingerprint, claim.home, origin_of(claim.recipe, claim.seed, parameters))
    return planned
