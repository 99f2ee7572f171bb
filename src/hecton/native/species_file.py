"""The file that carries species and pacing to the native library."""

from typing import Any

from numpy.typing import NDArray

from hecton.ai.director.settings import Pacing
from hecton.ai.director.state import PacingRules
from hecton.ai.released import RULES_TAG, SPECIES_TAG
from hecton.data.container import Section, pack_container
from hecton.data.records import rows
from hecton.native.records import SPECIES_FORMAT


def pack_species(species: NDArray[Any], pacing: Pacing) -> bytes:
    rules = rows(PacingRules, **pacing.model_dump())
    return pack_container(
        "species",
        SPECIES_FORMAT,
        [Section("species", species.tobytes(), SPECIES_TAG), Section("pacing", rules.tobytes(), RULES_TAG)],
    )
