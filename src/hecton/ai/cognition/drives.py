"""The seven drives, each held between 0 and 1, and the other inputs that intents are scored from."""

from hecton.ai.cognition.creatures import Creature, MindFlags
from hecton.ai.cognition.outlook import Outlook
from hecton.ai.cognition.species import DRIVES, HOST_INPUTS, Input, Species
from hecton.ai.intent_table import Course, IntentTrait, course_of, intent_is
from hecton.ai.state import SKY
from hecton.ai.vocabulary import is_creature
from hecton.data.arena import Arena
from hecton.kernel import Vec3, kernel
from hecton.kernel.maths import saturate
from hecton.kernel.vector import distance

REST_S = 40.0
HEAL_S = 300.0
CALM_S = 8.0
CURIOSITY_S = 45.0
SMARTING_S = 3.0
MEAL_SHARE, LONGEST_MEAL_S = 0.25, 60.0
"""From starving to fed takes this share of `hunger_s`."""
BORED, KEEN = 0.05, 0.6
"""Once its curiosity has fallen to the first, it has none until that is back at the second."""
WHOLE_PACK = 4


@kernel
def _follow(value: float, wanted: float, rise: float, fall: float) -> float:
    return min(wanted, value + rise) if wanted > value else max(wanted, value - fall)


@kernel
def sate(creature: Creature, species: Species, elapsed_s: float) -> None:
    eaten = elapsed_s / min(LONGEST_MEAL_S, MEAL_SHARE * species.hunger_s) + elapsed_s / species.hunger_s
    creature.drives[Input.HUNGER] = max(0.0, creature.drives[Input.HUNGER] - eaten)


@kernel
def update_drives(creature: Creature, species: Species, outlook: Outlook, speed_m_s: float, elapsed_s: float) -> None:
    drives, quarry = creature.drives, outlook.quarry
    effort = max(0.0, speed_m_s - species.cruise_m_s) / max(0.01, species.burst_m_s - species.cruise_m_s)
    intrusion = 0.0
    if quarry.weight > 0.05 and not is_creature(quarry.party):
        from_home_m = distance(quarry.position, creature.home) - (outlook.bodies_m - species.radius_m)
        intrusion = saturate(2.0 - 2.0 * from_home_m / species.territory_m)
    roused = 1.0 if quarry.weight > 0.1 else 0.0
    alarm = saturate(1.5 * outlook.menace.weight * (1.0 + drives[Input.INJURY]))
    spending = -1.5 if intent_is(creature.intent, IntentTrait.CURIOUS) else 1.0

    drives[Input.HUNGER] += elapsed_s / species.hunger_s
    drives[Input.FEAR] = _follow(drives[Input.FEAR], alarm, 2.0 * elapsed_s, elapsed_s / CALM_S)
    drives[Input.FATIGUE] += elapsed_s * (effort / species.stamina_s if effort > 0.1 else -1.0 / REST_S)
    drives[Input.THREAT] = _follow(drives[Input.THREAT], roused, elapsed_s / species.patience_s, elapsed_s / CALM_S)
    drives[Input.TERRITORY] = _follow(drives[Input.TERRITORY], intrusion, elapsed_s, elapsed_s / 3.0)
    drives[Input.CURIOSITY] += spending * elapsed_s / CURIOSITY_S
    drives[Input.INJURY] -= elapsed_s / HEAL_S
    creature.smarting = max(0.0, creature.smarting - species.poise * elapsed_s / SMARTING_S)
    for drive in range(DRIVES):
        drives[drive] = saturate(drives[drive])
    if not BORED < drives[Input.CURIOSITY] < KEEN:
        creature.flags = (
            creature.flags | MindFlags.BORED if drives[Input.CURIOSITY] <= BORED else creature.flags & ~MindFlags.BORED
        )

    stuck = course_of(creature.intent) == Course.BOLT and speed_m_s < 0.5 * species.cruise_m_s
    creature.cornered = _follow(creature.cornered, 1.0 if stuck else 0.0, elapsed_s / 2.0, elapsed_s / CALM_S)


@kernel
def fill_inputs(
    arena: Arena, creature: Creature, species: Species, outlook: Outlook, here: Vec3, restrained: bool
) -> None:
    inputs = outlook.inputs
    for drive in range(DRIVES):
        inputs[drive] = creature.drives[drive]
    for extra in range(HOST_INPUTS):
        inputs[Input.HOST_0 + extra] = creature.host_inputs[extra]
    if creature.flags & MindFlags.BORED:
        inputs[Input.CURIOSITY] = 0.0
    inputs[Input.NIGHT], inputs[Input.ALLIES] = SKY.read(arena)[0].night, min(1.0, creature.allies / WHOLE_PACK)
    inputs[Input.CARRION] = outlook.carrion.weight
    inputs[Input.QUARRY] = outlook.quarry.weight
    if outlook.quarry.weight > 0.0:
        gap_m = distance(here, outlook.quarry.position) - outlook.bodies_m
        inputs[Input.CLOSENESS] = saturate(1.0 - gap_m / (3.0 * species.standoff_m))
    inputs[Input.MENACE] = outlook.menace.weight
    inputs[Input.ODDITY] = outlook.oddity.weight
    inputs[Input.FOOD] = outlook.food.weight
    inputs[Input.AWAY] = saturate(distance(here, creature.home) / species.territory_m)
    inputs[Input.CORNERED] = creature.cornered
    inputs[Input.RESTRAINT] = 1.0 if restrained else 0.0
