"""A world's state in a file, and the dump that a fault asks for."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from hecton.ai import tick
from hecton.ai.integrity import world_is_sound
from hecton.ai.state import WORLD
from hecton.ai.telemetry import HEALTH
from hecton.ai.views import publish_views
from hecton.data.arena import Arena
from hecton.data.buffers import Buffer
from hecton.data.container import Container
from hecton.data.dumps import write_dump
from hecton.data.saves import Migration, load_arena

MIGRATIONS: tuple[Migration, ...] = ()
"""Grows by one whenever a release changes what a stored buffer means, or adds a truth buffer."""


def restore_world(
    file: Container,
    host_buffers: Iterable[Buffer[Any]] = (),
    host_is_sound: Callable[[Arena], bool] | None = None,
    fish: int = 0,
) -> Arena:
    """A checked arena from a save, or from the start of a capture. Its room for `fish` is chosen afresh."""

    def is_sound(arena: Arena) -> bool:
        return world_is_sound(arena) and (host_is_sound is None or host_is_sound(arena))

    arena = load_arena(file, [*tick.BUFFERS, *host_buffers], is_sound, migrations=MIGRATIONS, dimensions={"fish": fish})
    publish_views(arena)
    return arena


def dump_faults(arena: Arena, folder: Path) -> Path | None:
    """If a fault was raised since the last call, write the black boxes into `folder`."""
    health = arena.view(HEALTH)[0]
    if not health["faults"]:
        return None
    faults, health["faults"] = int(health["faults"]), 0
    return write_dump(folder, arena, faults, int(arena.view(WORLD)[0]["tick"]))
