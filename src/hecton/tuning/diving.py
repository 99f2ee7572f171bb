"""Measuring settings by diving. Every batch is noted in a journal, so a run that was killed repeats none of them."""

import contextlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from hecton.dive.session import Dive
from hecton.dive.setup import chart_of
from hecton.dive.styles import PERSON
from hecton.dive.sweep import Batch, run_batches
from hecton.files import Progress
from hecton.files.workers import Workers
from hecton.scenario.retuning import Setting
from hecton.scenario.stage import Stage
from hecton.tuning.goals import Goal

BATCH = 20
Values = Mapping[Setting, float]


class Sample(NamedTuple):
    """What some settings gave on some seeds."""

    measured: list[list[float]]
    """For each goal, each dive's value; empty if the files would refuse these settings together."""
    fault: str = ""
    """The first fairness violation, or the refusal."""


class Diver:
    def __init__(
        self, stage: Stage, goals: Sequence[Goal], quality: float, last_tick: int, workers: Workers, progress: Progress
    ) -> None:
        self._stage, self._goals, self._quality, self._last_tick = stage, goals, quality, last_tick
        self._workers, self._progress, self._chart = workers, progress, chart_of(stage)
        self._players = list(dict.fromkeys(goal.player for goal in goals))
        self._journal: Path | None = None
        self._known: dict[str, list[tuple[dict[str, float], str]]] = {}
        self.dives = 0
        """All that it was asked for, those from the journal too."""

    def refusal(self, values: Values) -> str:
        return self._stage.scenario.refusal_of(values)

    def saved(self, values: Values) -> bytes:
        stage = replace(self._stage, scenario=self._stage.scenario.with_values(values))
        return Dive.start(stage, PERSON, 0, self._quality, self._chart).to_bytes()

    def keep_journal(self, path: Path) -> None:
        """A line that a kill cut short is passed over."""
        self._journal = path
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with contextlib.suppress(ValueError, TypeError):
                key, dives = json.loads(line)
                self._known[key] = dives

    def _note(self, key: str, dives: list[tuple[dict[str, float], str]]) -> None:
        self._known[key] = dives
        if self._journal:
            with self._journal.open("a", encoding="utf-8") as file:
                file.write(f"\n{json.dumps([key, dives])}")

    def _keys(self, values: Values, seeds: range) -> dict[str, tuple[int, range]]:
        parts = [seeds[start : start + BATCH] for start in range(0, len(seeds), BATCH)]
        named = sorted(values.items())
        return {repr((named, one.name, part)): (n, part) for n, one in enumerate(self._players) for part in parts}

    def _sample(self, values: Values, seeds: range) -> Sample:
        dives: list[list[tuple[dict[str, float], str]]] = [[] for _ in self._players]
        for key, (player, _) in self._keys(values, seeds).items():
            dives[player] += self._known[key]
        self.dives += sum(map(len, dives))
        measured = [[one[goal.measure] for one, _ in dives[self._players.index(goal.player)]] for goal in self._goals]
        return Sample(measured, next((fault for own in dives for _, fault in own if fault), ""))

    def measure(self, wanted: Sequence[tuple[Values, range]], doing: str) -> list[Sample]:
        """Each set of values on its seeds, with every goal's bot."""
        refusals, batches = [self.refusal(values) for values, _ in wanted], {}
        for (values, seeds), refusal in zip(wanted, refusals, strict=True):
            missing = {key: job for key, job in self._keys(values, seeds).items() if key not in self._known}
            saved = self.saved(values) if missing and not refusal else b""
            for key, (player, part) in missing.items() if saved else ():
                batches[Batch(saved, self._players[player], part, self._last_tick)] = key
        done, total = 0, sum(len(batch.seeds) for batch in batches)
        for batch, results in run_batches(self._workers, list(batches)):
            faults = [
                f"{one.violations[0]['rule']} with {batch.player.name}, seed {one.seed}" if one.violations else ""
                for one in results
            ]
            self._note(batches[batch], [(one.measures, fault) for one, fault in zip(results, faults, strict=True)])
            done += len(results)
            self._progress(f"{doing}: dived {done} of {total}")
        return [Sample([], no) if no else self._sample(*one) for one, no in zip(wanted, refusals, strict=True)]
