"""Every sentence of an explanation. They are held as bytes, so that the native library says what Python does.

`{a}` and `{b}` stand for other phrases, and `{x}`, `{y}` and `{z}` for numbers. A key to change is in brackets.
"""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from hecton.ai.cognition.species import Input
from hecton.ai.director.permits import Withheld
from hecton.ai.explain.findings import Loss, Standing
from hecton.ai.intent_table import About, Intent
from hecton.ai.sense_table import CAUSE_NAMES
from hecton.ai.vocabulary import Action, Cause, Reason

K = TypeVar("K", bound=int)
WORD_A, WORD_B, NUMBER_X, NUMBER_Y, NUMBER_Z = range(1, 6)
"""The bytes that stand for each."""
_texts = [b""]


def _phrase(text: str) -> int:
    _texts.append(text.format(**{name: chr(mark) for mark, name in enumerate("abxyz", WORD_A)}).encode())
    return len(_texts) - 1


def _table(texts: Mapping[K, str]) -> NDArray[np.int64]:
    """By number. What is left out says nothing."""
    found = {int(key): _phrase(text) for key, text in texts.items()}
    return np.array([found.get(number, 0) for number in range(max(found) + 1)], np.int64)


INTENT_NAMES, INPUT_NAMES = (_table({member: member.name.lower() for member in kind}) for kind in (Intent, Input))
CAUSES = _table(CAUSE_NAMES)
OWN_CAUSES = _table(
    {
        Cause.HINT: "the Director's hint",
        Cause.WOUND: "a wound",
        Cause.HUNGER: "hunger",
        Cause.FATIGUE: "fatigue",
        Cause.RESTRAINT: "the Director's call to ease off",
        Cause.HOME: "its home range",
        Cause.CALM: "having nothing better to do",
        Cause.FORCED: "the game's order [force_intent]",
        Cause.ALARM: "the flight of one of its kind",
        Cause.ALLY: "one of its pack on the hunt",
        Cause.HOUR: "the time of day",
        Cause.HIDEOUT: "a hiding place that it knows",
    }
)
DOING, BY_A_SENSE = _phrase(" {x} means to {a}, because of "), _phrase("what it sensed ({a})")
ACTIONS = _table(
    {
        Action.NONE: ".\n",
        Action.WIND_UP: ". It is winding up.\n",
        Action.STRIKE: ". It is striking.\n",
        Action.RECOVERY: ". It is recovering [recovery_s].\n",
    }
)
DEAD, ASLEEP = _phrase(" {x} is dead.\n"), _phrase(" {x} is dormant at this quality [from_quality].\n")
NOT_THINKING = _phrase(
    "It is not thinking, since nearer creatures fill the limit [quality, creatures]; it keeps to its round.\n"
)

INTENTS_TITLE, SCORE = _phrase("Intents:\n"), _phrase("  {a} scores {x} of {y}")
STANDINGS = _table(
    {
        Standing.CHOSEN: " and is chosen",
        Standing.NO_SUBJECT: ", but {a}",
        Standing.NO_PERMIT: ", but it has no permit",
        Standing.NO_BITE: ", but it has no bite [damage]",
        Standing.NOT_ITS_TURN: ", but it is not its turn in the pack",
        Standing.COMMITTED: ", but it keeps to what it is doing for now [commitment_s]",
        Standing.NEXT: " and will be chosen next",
    }
)
LACKS = _table(
    {
        About.QUARRY: "it has no quarry [senses_m, appeal]",
        About.MENACE: "it dreads nothing that it remembers [senses_m, dread]",
        About.ODDITY: "it has sensed nothing to look into [senses_m]",
        About.FOOD: "it knows of no food within three times its range [eats, territory_m]",
        About.TRAIL: "it is on no trail [search_s]",
        About.CARRION: "it has smelt no blood [eats, senses_m.blood]",
        About.TRICK: "it has met no trick that it knows [learning]",
    }
)
HELD_DOWN = _phrase("; {b} is {x}, which gives {y} [intents.{a}.curves.{b}]")
WEIGHT, END = _phrase(" [intents.{a}.weight]"), _phrase("\n")

SENSED_TITLE, SENSED_NOTHING = _phrase("Sensed:\n"), _phrase("Sensed: nothing that it still remembers [memory_s].\n")
OF_NOBODY, OF_A_TARGET, OF_A_CREATURE, OF_A_SCHOOL = map(
    _phrase, ("  {a}", "  {a} from target {x}", "  {a} from creature {x}", "  {a} from school {x}")
)
WHEN = _phrase(", {x} m off, {y} s ago: ")
FELT = _phrase("confidence {x}, appeal {y}, dread {z}\n")
MISSED_TITLE = _phrase("Just missed:\n")
LOSSES = _table(
    {
        Loss.NO_SENSE: "it has no such sense [senses_m.{a}]\n",
        Loss.TOO_FAR: "too far, since it reached {x} m [senses_m.{a}]\n",
        Loss.ROCK: "rock cut its reach to {x} m [senses_m.{a}]\n",
        Loss.DARK: "too dark, so it reached {x} m [senses_m.{a}, water.twilight_m]\n",
        Loss.MURK: "the water is too murky [water.visibility_m]\n",
        Loss.SCHOOL: "a school cut its reach to {x} m [senses_m.{a}]\n",
        Loss.GLARE: "daylight drowned it, so it reached {x} m [senses_m.{a}]\n",
        Loss.NOT_SPREAD: "the scent has spread only {x} m [senses_m.{a}]\n",
    }
)

NO_TARGETS = _phrase("There is no target in the world [set_target].\n")
PERMIT = _phrase("Permit to attack target {x}, {y} m off: ")
WITHHELD = _table(
    {
        Withheld.NONE: "granted.\n",
        Withheld.NO_TARGET: "none, since it does not have that target in mind [senses_m, appeal].\n",
        Withheld.HELD: "none, since the game is holding the Director [hold_director].\n",
        Withheld.UNARMED: "none, since it never attacks [damage, intents.attack].\n",
        Withheld.NOT_THINKING: "none, since it is not thinking [quality].\n",
        Withheld.SHELTERED: "none, since the target is sheltered or dead.\n",
        Withheld.SILENT: "none, since it has not called, which takes an intent such as stalk [intents].\n",
        Withheld.UNHEARD: "none: its call, which carries {y} m [call_m], was not heard by ears good for {z} m.\n",
        Withheld.WARNING_FRESH: "none for {x} s more, while its warning sinks in [director.warning_lead_s].\n",
        Withheld.LULL: "none during a lull [director.decay_max_s, director.relax_min_s].\n",
        Withheld.WAY_OUT: "none while the target has a way out open [director.way_out_s].\n",
        Withheld.UNSEEN: "none, since its bite could kill and the target has not yet seen it [damage].\n",
        Withheld.SPARED: "none for {x} s more, after the last attack on that target [director.least_bite_gap_s].\n",
        Withheld.ANOTHERS_TURN: "none, since another creature has it.\n",
        Withheld.DUE: "it is due at the Director's next decision, within a second.\n",
    }
)
STAGING = _phrase("A new hunter for target {x}: ")
STAGING_HELD = _phrase("none, since the game is holding the Director [hold_director].\n")
_STAGED = "one has just been brought in.\n"
REASONS = _table(
    {
        Reason.NOISE: _STAGED,
        Reason.LIGHT: _STAGED,
        Reason.DEPTH: _STAGED,
        Reason.QUIET: "none, since it has drawn {x} s of attention, and {y} are needed [director.provocation].\n",
        Reason.NO_TOKENS: "none, since no species costs {z} tokens or less [tokens, director.tokens_per_minute].\n",
        Reason.UNDER_PRESSURE: "none: it is hard pressed, or a bite would kill it [damage, director.oxygen_weight].\n",
        Reason.RECENT_ENCOUNTER: "none so soon after an encounter [director.cooldown_s].\n",
        Reason.STAGE_FULL: "none, since there are as many as are allowed [director.difficulty, creatures].\n",
        Reason.NO_HIDDEN_PLACE: "none, since no water in range is out of sight [director.spawn_far_m].\n",
        Reason.PACING: "none outside a buildup [director.relax_min_s].\n",
        Reason.SHELTERED: "none, since it is sheltered.\n",
    }
)

TEXT = np.frombuffer(b"".join(_texts), np.uint8).copy()
STARTS = np.cumsum([0, *map(len, _texts)])
