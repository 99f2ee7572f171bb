"""What the place itself does: vents scald and cloud the water, and the wreck floods once it is opened."""

from hecton.ai.commands import CommandKind
from hecton.ai.sense_table import Sense
from hecton.ai.state import now
from hecton.ai.vocabulary import NOBODY, TICK_HZ, TICK_S
from hecton.data.arena import Arena
from hecton.dive.state import BREACH, DIVER, VENTS, Happening, Harm, hurt, log, send
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import saturate
from hecton.kernel.vector import distance

SCALD_M = 3.0
SCALD_PER_S = 0.04
CLOUD_M = 16.0
TAINT_TICKS = 20 * TICK_HZ
SILT_S = 50.0
SURGE = 2.0
SCRAPE = 0.03


@kernel
def in_wreck(arena: Arena, point: Vec3) -> bool:
    breach = BREACH.read(arena)[0]
    low, high = breach.low, breach.high
    return low.x < point.x < high.x and low.y < point.y < high.y and low.z < point.z < high.z


@kernel
def _vents(arena: Arena, here: Vec3) -> float:
    """Returns how much they cloud the water here."""
    murk, count = 0.0, VENTS.entry(arena).count
    for number in range(count):
        vent = VENTS.read(arena)[number]
        murk = max(murk, 0.6 * saturate(1.0 - distance(here, vent) / CLOUD_M))
        if now(arena) % TICK_HZ == 0 and distance(here, vent) < SCALD_M:
            hurt(arena, Harm.SCALD, SCALD_PER_S)
        if now(arena) % (TAINT_TICKS * count) == TAINT_TICKS * number:
            send(arena, CommandKind.STIMULUS, NOBODY, Sense.CHEMICAL, vent, 0.3)
    return murk


@kernel
def _flood(arena: Arena, here: Vec3) -> float:
    """Returns how much the silt that it stirred up clouds the water here."""
    breach = BREACH.write(arena)[0]
    if breach.cut_tick == 0:
        return 0.0
    since, middle = now(arena) - breach.cut_tick, (breach.low + breach.high) * 0.5
    if since == 1:
        send(arena, CommandKind.PRESSURE, 0, 0, here, SURGE)
        send(arena, CommandKind.STIMULUS, NOBODY, Sense.PRESSURE, middle, 2.0)
        log(arena, Happening.PRESSURE, 0, SURGE)
        log(arena, Happening.FLOOD, 0, breach.fill)
    if breach.fill < 1.0 and since % TICK_HZ == 1:
        breach.fill = min(1.0, breach.fill + 1.0 / breach.flood_s)
        send(arena, CommandKind.FLOOD, 0, 0, here, breach.fill)
        send(arena, CommandKind.STIMULUS, NOBODY, Sense.HULL_VIBRATION, middle, 0.6)
        if breach.fill == 1.0:
            send(arena, CommandKind.PRESSURE, 0, 0, here, 0.0)
            log(arena, Happening.PRESSURE, 0, 0.0)
            log(arena, Happening.FLOOD, 0, 1.0)
    if not breach.scraped and in_wreck(arena, here):
        breach.scraped = 1
        hurt(arena, Harm.TORN_HULL, min(SCRAPE, 0.5 * DIVER.read(arena)[0].health))
    return 0.7 * saturate(1.0 - since * TICK_S / SILT_S) * saturate(2.0 - distance(here, middle) / CLOUD_M)


@kernel
def step_hazards(arena: Arena) -> None:
    diver = DIVER.write(arena)[0]
    diver.clarity = 1.0 - max(_vents(arena, diver.position), _flood(arena, diver.position))
