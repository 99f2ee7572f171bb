"""The buffer contract: the slots that belong to the data layer, and what is in them."""

from typing import Any

from hecton.data.buffers import Buffer
from hecton.data.entities import COLD_ENTITIES, HOT_ENTITIES
from hecton.data.law import LayoutError
from hecton.data.maintenance import CONFIG, SWEEP, VAULT_BOX
from hecton.data.relocation import SHIFTS
from hecton.data.transforms import ALIASES, TRANSFORMS

RESERVED_SLOTS = range(16)
VAULT_BUFFERS: tuple[Buffer[Any], ...] = (VAULT_BOX, SHIFTS)
"""In every vault."""
ENTITY_BUFFERS: tuple[Buffer[Any], ...] = (CONFIG, HOT_ENTITIES, COLD_ENTITIES, SWEEP, TRANSFORMS, ALIASES)
"""The entity streams and their upkeep. The dimension `creatures` sizes them."""


def check_contract(buffers: list[Buffer[Any]]) -> None:
    labels: set[str] = set()
    for buffer in buffers:
        if buffer.slot in RESERVED_SLOTS and buffer not in (*VAULT_BUFFERS, *ENTITY_BUFFERS):
            raise LayoutError(f"buffer {buffer.label}: slot {buffer.slot} is the vault's; choose one from 16 up")
        if buffer.label in labels:
            raise LayoutError(f"two buffers are labelled {buffer.label}; rename one")
        if not 0 < len(buffer.label.encode()) <= 40 or len(buffer.owner.encode()) > 30:
            raise LayoutError(f"buffer {buffer.label}: a label takes 1 to 40 bytes, and an owner up to 30")
        for field in buffer.black_box:
            if field not in (buffer.type.dtype.names or ()):
                raise LayoutError(f"buffer {buffer.label}: its records have no field '{field}' for the black box")
        labels.add(buffer.label)
