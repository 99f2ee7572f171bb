"""A self-contained request for one asset, which can run on any machine."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hecton.files import validate, write_atomic
from hecton.forge.modelling import Order
from hecton.forge.recipe import Recipe
from hecton.forge.registry import find_recipe


@dataclass(frozen=True)
class Job:
    """Everything that decides an asset's bytes."""

    order: Order
    recipe: str
    """A recipe's name, or the name of the file whose text is `recipe_source`."""
    seed: int
    parameters: Mapping[str, Any]
    embed_textures: bool
    recipe_source: bytes | None = None
    textures: Mapping[str, bytes] = field(default_factory=dict)
    made: Recipe[Any] | None = None

    @property
    def subject(self) -> dict[str, Any]:
        """What a report says of it."""
        asked = {"recipe": self.recipe, "seed": self.seed, "quality": self.order.quality, "parameters": self.parameters}
        return {"id": self.order.id, **asked}

    @property
    def title(self) -> str:
        return f"{self.order.id}:  recipe {self.recipe}, seed {self.seed}, quality {self.order.quality:g}"


def make_recipe(job: Job, scratch: Path) -> Recipe[Any]:
    """The job's recipe. A user's file is written to `scratch` first, as this may not be their machine."""
    if job.made is not None:
        return job.made
    name = job.recipe
    if job.recipe_source is not None:
        write_atomic(scratch / name, job.recipe_source)
        name = str(scratch / name)
    kind = find_recipe(name)
    return kind(validate(job.parameters, kind.parameters_type, job.order.id), job.seed, job.textures)
