"""What a command, or a call of the native library, is answered."""

from hecton.kernel.enums import Choice


class Status(Choice):
    OK = 0
    NOT_FINITE = 1
    UNKNOWN_ENUM = 2
    OUT_OF_RANGE = 3
    STALE_HANDLE = 4
    FULL = 5
    NULL_POINTER = 6
    MISALIGNED = 7
    SHORT_BUFFER = 8
    NOT_A_WORLD = 9
    CORRUPT_FILE = 10
    MISMATCHED_FILE = 11
    COMMANDS_QUEUED = 12
    LOG_TOO_SHORT = 13
    INTERNAL = 14
    CREATURES_FULL = 15
    TARGETS_FULL = 16
    SPECIES_FULL = 17
    SCHOOLS_FULL = 18
    SITES_FULL = 19
    OBSTACLES_FULL = 20
    HOST_PATHS_FULL = 21
    TILES_FULL = 22
    EDITS_FULL = 23
    DAMAGED_TILE = 24
    FOREIGN_TILE = 25
    LEVEL_NEEDED = 26


MEANINGS = {
    Status.OK: "done",
    Status.NOT_FINITE: "a number is not finite",
    Status.UNKNOWN_ENUM: "it names a kind that does not exist",
    Status.OUT_OF_RANGE: "an index or a value is out of range",
    Status.STALE_HANDLE: "that creature is gone, or never was",
    Status.FULL: "too many commands for one tick; step first",
    Status.NULL_POINTER: "a pointer is null",
    Status.MISALIGNED: "a pointer is not aligned",
    Status.SHORT_BUFFER: "the buffer is too short; the size that is needed has been stored",
    Status.NOT_A_WORLD: "that memory holds no world",
    Status.CORRUPT_FILE: "the file is damaged",
    Status.MISMATCHED_FILE: "the file is of another kind or another world, or from a newer Hecton",
    Status.COMMANDS_QUEUED: "commands are queued; step first",
    Status.LOG_TOO_SHORT: "the commands since that save are no longer all kept; raise logged_commands",
    Status.DAMAGED_TILE: "the tile is damaged",
    Status.FOREIGN_TILE: "the tile is of another level, another bake or another place",
    Status.LEVEL_NEEDED: "a save of a tiled level holds only the edits; attach its level first",
    Status.INTERNAL: "Hecton has a fault",
}
"""A full table's meaning comes from its row in `capacities`."""
