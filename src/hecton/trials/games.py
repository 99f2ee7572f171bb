"""A whole game as plain data, which can be printed, sent to a worker, and made smaller."""

from dataclasses import asdict, dataclass
from typing import Any

from hecton.data.descriptions import member_names
from hecton.kernel.enums import Flags

Point = tuple[float, float, float]


class Manner(Flags):
    """How one player, and the host on its behalf, behaves."""

    NONE = 0
    WANDERS = 1
    FOLLOWS = 2
    """It keeps near the first player."""
    LOOKS_DOWN = 4
    TELEPORTS = 8
    HITS_LATE = 16
    """Hits on it are confirmed up to a second late."""
    HITS_FALSELY = 32
    """Every strike at it is confirmed, from wherever."""
    HITS_HARD = 64
    """A bite takes twice what the species says."""
    LEAVES = 128
    SHELTERS = 256
    PRICKS = 512
    """It wounds whatever winds up at it."""
    PINGS = 1024
    IS_OBSTACLE = 2048
    COLLAPSES = 4096
    """Now and then all its vitals fail, and its oxygen never comes back above 35%."""
    BLEEDS = 8192
    """It loses health to things that the world knows nothing of."""
    SAYS_NO_SPEED = 16384


class Whim(Flags):
    """What the host does to the whole world, every so often."""

    NONE = 0
    QUALITY = 1
    DIFFICULTY = 2
    ORIGIN = 4
    HOLDS = 8
    DIGS = 16
    TIME = 32


@dataclass(frozen=True)
class Player:
    start: Point
    radius_m: float
    speed_m_s: float
    view_m: float
    view_deg: float
    hearing_m: float
    lamp: float
    noise: float
    health: float
    manners: Manner
    key: int
    """Of its random draws, so that it does the same when other players are taken away."""


@dataclass(frozen=True)
class Game:
    seed: int
    ticks: int
    quality: float
    size_m: Point
    voxel_m: float
    depth_m: float
    """Of the level's top. Below 0 there is air in the level."""
    visibility_m: float
    whims: Whim
    pacing: dict[str, float]
    species: tuple[dict[str, Any], ...]
    """As a species file has them."""
    rocks: tuple[tuple[Point, Point], ...]
    """Boxes, each a low corner and a size."""
    sites: tuple[tuple[str, Point], ...]
    schools: tuple[Point, ...]
    residents: tuple[tuple[int, Point], ...]
    players: tuple[Player, ...]


def described(game: Game) -> dict[str, Any]:
    """For JSON, with flags by name."""
    players = [asdict(player) | {"manners": member_names(Manner, player.manners)} for player in game.players]
    return asdict(game) | {"whims": member_names(Whim, game.whims), "players": [*players]}
