"""The last steps that the forge took on an asset, kept for when its data turns out corrupt."""

import json
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hecton.files import InputError

STEPS = 300
FORMAT = 1
STAGES = (
    "manifest", "shape", "source", "topology", "uvs", "bake", "materials",
    "lods", "colliders", "prefab", "gates", "save", "proof",
)  # fmt: skip


class CorruptDataError(ValueError):
    """Values that are not finite, or indices out of range. The black box is dumped."""


class BlackBox:
    """A ring of steps, and the time spent in each stage."""

    def __init__(self) -> None:
        self.steps: deque[dict[str, Any]] = deque(maxlen=STEPS)
        self.seconds: dict[str, float] = {}
        self.stage = STAGES[0]
        self._started = time.perf_counter()

    def note(self, step: str, **figures: float | str) -> None:
        """Records one step of the current stage."""
        self.steps.append(
            {"t": round(time.perf_counter() - self._started, 4), "stage": self.stage, "step": step, **figures}
        )

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        """Runs a stage."""
        self.stage, started = stage, time.perf_counter()
        self.note("begin")
        yield
        self.seconds[stage] = round(self.seconds.get(stage, 0.0) + time.perf_counter() - started, 3)
        self.note("end")

    def dump(self, asset_id: str, cause: str) -> bytes:
        """The steps as JSON, oldest first."""
        record = {"kind": "hecton-forge-blackbox", "format": FORMAT, "asset": asset_id, "cause": cause}
        return json.dumps({**record, "steps": list(self.steps)}, indent=1).encode()


def explain(dump: bytes, source: str) -> dict[str, Any]:
    """What `BlackBox.dump` wrote, in the shape of any other black box."""
    try:
        saved = json.loads(dump)
        if saved["format"] > FORMAT:
            raise InputError(f"{source}: format {saved['format']} needs a newer Hecton; this one reads up to {FORMAT}")
        facts = {key: saved[key] for key in ("format", "asset", "cause")}
        return {"kind": "forge black box", **facts, "records": [dict(step) for step in saved["steps"]]}
    except InputError:
        raise
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{source}: the forge's black box is damaged ({error})") from error
