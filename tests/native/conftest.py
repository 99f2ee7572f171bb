import numpy as np
import pytest

from hecton.ai.persistence import pack_world
from hecton.api.export import export
from hecton.dive.session import Dive
from hecton.scenario.description import load_scenario
from hecton.scenery.stages import assemble


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    export(out=folder, targets=["linux-x64"])
    return folder


@pytest.fixture(scope="session")
def recorded(tmp_path_factory):
    """A folder with a whole cautious dive's inputs, and the JIT's hash at each of its checkpoints."""
    folder, dive, ticks, hashes = (
        tmp_path_factory.mktemp("recorded"),
        Dive.start(assemble(load_scenario()), "cautious", 1, 0.45),
        [],
        [],
    )
    for minute in range(1, 21):
        dive.run(1800 * minute)
        ticks.append(dive.tick)
        hashes.append(dive.world.state_hash())
    recording = dive.recording()
    (folder / "start.hsave").write_bytes(pack_world(recording.start))
    recording.commands.tofile(folder / "commands.bin")
    np.array(ticks, "<u4").tofile(folder / "ticks.bin")
    assert len(set(hashes)) > 10
    return folder, hashes
