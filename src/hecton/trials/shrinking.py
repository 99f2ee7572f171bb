"""Making a failing game small, by taking things away for as long as it still fails (after Zeller's delta debugging)."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from hecton.ai.vocabulary import TICK_HZ
from hecton.review.rules.violations import Violation
from hecton.trials.games import Game
from hecton.trials.playing import try_game

MOST_TRIES = 400
_LISTS = ("players", "residents", "rocks", "sites", "schools")


def _smaller(game: Game) -> Iterator[Game]:
    """The boldest cuts come first."""
    for name in _LISTS:
        items = getattr(game, name)
        size = len(items)
        while size:
            for first in range(0, len(items), size):
                kept = items[:first] + items[first + size :]
                if kept or name != "players":
                    yield replace(game, **{name: kept})
            size //= 2
    if len(game.species) > 1 and all(species < len(game.species) for species, _ in game.residents):
        yield replace(game, species=game.species[:-1])
    yield from (replace(game, whims=game.whims & ~whim) for whim in game.whims)
    for key in sorted(game.pacing.keys() - {"relax_min_s", "relax_max_s"}):
        yield replace(game, pacing={name: value for name, value in game.pacing.items() if name != key})
    for number, player in enumerate(game.players):
        for manner in player.manners:
            politer = replace(player, manners=player.manners & ~manner)
            yield replace(game, players=(*game.players[:number], politer, *game.players[number + 1 :]))


def shrink(game: Game, rule: str) -> tuple[Game, Violation]:
    """The smallest game found that breaks the same rule, and how it does."""

    def breach(candidate: Game) -> Violation | None:
        return next((found for found in try_game(candidate).violations if found.rule == rule), None)

    worst, tries = breach(game), 0
    assert worst, f"game {game.seed} does not break {rule}"
    while tries < MOST_TRIES:
        for candidate in islice(_smaller(game), MOST_TRIES - tries):
            tries += 1
            if found := breach(candidate):
                game, worst = candidate, found
                break
        else:
            break
    for after_s in (1, 10, 70):  # some rules need to see what follows
        ended = replace(game, ticks=min(game.ticks, round((worst.t + after_s) * TICK_HZ)))
        if found := breach(ended):
            return ended, found
    return game, worst
