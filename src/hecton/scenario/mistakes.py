"""What a scenario's animals cannot do, though it loads."""

import numpy as np

from hecton.ai.cognition.species_file import species_names
from hecton.ai.mistakes import den_mistake, lair_mistakes, species_mistakes
from hecton.ai.navigation import Level
from hecton.scenario.stage import Stage


def scenario_mistakes(stage: Stage) -> list[str]:
    """Of the species that live there or can be staged. Doors count as open."""
    settings, table = stage.settings, stage.scenario.species
    rows = {name.casefold(): row for row, name in enumerate(species_names(table).values())}
    residents = {
        number: rows[name]
        for number, each in enumerate(settings.creatures)
        if (name := each.species.casefold()) in rows
    }
    present = table[(table["tokens"] > 0) | np.isin(np.arange(len(table)), list(residents.values()))]

    def shut_in(level: Level) -> list[str]:
        return lair_mistakes(level, present) + [
            f"creatures[{number}], a {settings.creatures[number].species}: {mistake}"
            for number, row in residents.items()
            if (mistake := den_mistake(level, table[row], stage.locate(settings.creatures[number])))
        ]

    return species_mistakes(present, settings.director) + (shut_in(stage.level) and shut_in(stage.opened()))
