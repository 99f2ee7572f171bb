"""An explanation in plain words, as UTF-8 in the caller's memory."""

from hecton.ai.cognition.creatures import CREATURES, index_of, is_alive, species_of
from hecton.ai.cognition.species import NAME_BYTES
from hecton.ai.director.state import GROUPS, RULES, STAGING, StagingFlags, is_awake, leader_of
from hecton.ai.explain import phrases as p
from hecton.ai.explain.findings import Explanation, Loss, Standing
from hecton.ai.intent_table import INTENTS, about_of
from hecton.ai.sense_table import SENSES, is_sense
from hecton.ai.state import TARGETS
from hecton.ai.vocabulary import SCHOOL_PARTY, TARGET_PARTY, is_creature, is_school, is_target
from hecton.data.arena import Arena
from hecton.data.records import I64, Record
from hecton.kernel import kernel
from hecton.kernel.arena import raw_view
from hecton.kernel.maths import clamp
from hecton.kernel.shapes import ScalarShape

_bytes_at = raw_view(ScalarShape("u8"))
_ZERO, _POINT = b"0."


class _Page(Record):
    address: I64
    room: I64
    size: I64
    """It goes on counting when the room is used up."""


@kernel
def _put(page: _Page, byte: int) -> None:
    if page.size < page.room:
        _bytes_at(page.address, 0, page.room)[page.size] = byte
    page.size += 1


@kernel
def _put_number(page: _Page, number: float) -> None:
    """To about two figures, and never less than whole."""
    places = 0 if number >= 10.0 else 1 if number >= 1.0 else 2
    digits, scale, count = int(clamp(number, 0.0, 1e15) * (1, 10, 100)[places] + 0.5), 1, 1
    while places and digits % 10 == 0:
        digits, places = digits // 10, places - 1
    while scale * 10 <= digits or count <= places:
        scale, count = scale * 10, count + 1
    while count:
        if count == places:
            _put(page, _POINT)
        _put(page, _ZERO + digits // scale % 10)
        scale, count = scale // 10, count - 1


@kernel
def _say(page: _Page, phrase: int, a: int, b: int, x: float, y: float, z: float) -> None:
    for place in range(p.STARTS[phrase], p.STARTS[phrase + 1]):
        byte = int(p.TEXT[place])
        if byte in (p.WORD_A, p.WORD_B):
            word = a if byte == p.WORD_A else b
            for letter in range(p.STARTS[word], p.STARTS[word + 1]):
                _put(page, int(p.TEXT[letter]))
        elif byte <= p.NUMBER_Z:
            _put_number(page, x if byte == p.NUMBER_X else y if byte == p.NUMBER_Y else z)
        else:
            _put(page, byte)


@kernel
def _say_words(page: _Page, phrase: int, a: int) -> None:
    _say(page, phrase, a, 0, 0.0, 0.0, 0.0)


@kernel
def _tell_intents(page: _Page, found: Explanation) -> None:
    """The present one first, and then by score."""
    told = 0
    _say_words(page, p.INTENTS_TITLE, 0)
    for _ in range(INTENTS):
        best, most = -1, -1.0
        for intent in range(INTENTS):
            rank = 1e9 if found.intents[intent].standing == Standing.CHOSEN else found.intents[intent].score
            if not told >> intent & 1 and found.intents[intent].standing != Standing.UNLISTED and rank > most:
                best, most = intent, rank
        if best < 0:
            return
        row, name, told = found.intents[best], int(p.INTENT_NAMES[best]), told | 1 << best
        _say(page, p.SCORE, name, 0, row.score, row.weight, 0.0)
        _say_words(page, int(p.STANDINGS[row.standing]), int(p.LACKS[about_of(best)]))
        if row.factor < 1.0 and row.standing != Standing.NO_SUBJECT and row.score < row.weight:
            _say(page, p.HELD_DOWN, name, int(p.INPUT_NAMES[row.input]), row.value, row.factor, 0.0)
        elif row.standing == Standing.OUTSCORED:
            _say_words(page, p.WEIGHT, name)
        _say_words(page, p.END, 0)


@kernel
def _tell_source(page: _Page, cause: int, party: int, distance_m: float, age_s: float) -> None:
    phrase, number = p.OF_NOBODY, party
    if is_target(party):
        phrase, number = p.OF_A_TARGET, party - TARGET_PARTY
    elif is_school(party):
        phrase, number = p.OF_A_SCHOOL, party - SCHOOL_PARTY
    elif is_creature(party) and is_sense(cause):
        phrase = p.OF_A_CREATURE
    _say(page, phrase, int(p.CAUSES[cause]), 0, float(number), 0.0, 0.0)
    _say(page, p.WHEN, 0, 0, distance_m, age_s, 0.0)


@kernel
def _tell_senses(page: _Page, found: Explanation) -> None:
    _say_words(page, p.SENSED_TITLE if found.sensed_count else p.SENSED_NOTHING, 0)
    for number in range(found.sensed_count):
        sensed = found.sensed[number]
        _tell_source(page, sensed.cause, sensed.party, sensed.distance_m, sensed.age_s)
        _say(page, p.FELT, 0, 0, sensed.confidence, sensed.appeal, sensed.dread)
    title = p.MISSED_TITLE
    for row in range(SENSES):
        missed = found.missed[row]
        if missed.loss != Loss.NONE:
            _say_words(page, title, 0)
            _tell_source(page, missed.sense, missed.party, missed.distance_m, missed.age_s)
            _say(page, int(p.LOSSES[missed.loss]), int(p.CAUSES[missed.sense]), 0, missed.reach_m, 0.0, 0.0)
            title = 0


@kernel
def _tell_creature(arena: Arena, page: _Page, found: Explanation, index: int) -> None:
    creature, species = CREATURES.read(arena)[index], species_of(arena, index)
    for place in range(NAME_BYTES):
        if species.name[place]:
            _put(page, int(species.name[place]))
    if not is_awake(arena, index):
        _say(page, p.ASLEEP if is_alive(arena, index) else p.DEAD, 0, 0, float(found.creature), 0.0, 0.0)
        return
    _say(page, p.DOING, int(p.INTENT_NAMES[creature.intent]), 0, float(found.creature), 0.0, 0.0)
    _say_words(
        page,
        p.BY_A_SENSE if is_sense(creature.cause) else int(p.OWN_CAUSES[creature.cause]),
        int(p.CAUSES[creature.cause]),
    )
    _say_words(page, int(p.ACTIONS[creature.action]), 0)
    _say_words(page, 0 if STAGING.read(arena)[index].flags & StagingFlags.ADMITTED else p.NOT_THINKING, 0)
    if found.target >= 0:
        hearing_m = TARGETS.read(arena)[found.target].hearing_m
        _say(page, p.PERMIT, 0, 0, float(found.target), found.gap_m, 0.0)
        _say(page, int(p.WITHHELD[found.permit]), 0, 0, found.permit_s, species.call_m, hearing_m)
    _tell_intents(page, found)
    _tell_senses(page, found)


@kernel
def tell(arena: Arena, found: Explanation, address: int, room: int) -> int:
    """Write up to `room` bytes, in lines, and return how many there are in all."""
    page, leader = _Page(), leader_of(arena, found.target)
    page.address, page.room = address, room
    if found.creature:
        _tell_creature(arena, page, found, index_of(arena, found.creature))
    if found.target < 0:
        _say_words(page, p.NO_TARGETS, 0)
    else:
        phrase = p.STAGING_HELD if found.is_held else int(p.REASONS[min(found.staging, len(p.REASONS) - 1)])
        tokens = GROUPS.read(arena)[leader].tokens if leader >= 0 else 0.0
        _say(page, p.STAGING, 0, 0, float(found.target), 0.0, 0.0)
        _say(page, phrase, 0, 0, found.attention, RULES.read(arena)[0].provocation, tokens)
    return page.size
