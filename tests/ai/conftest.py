import pytest

from tests.ai.tank import LISTENER


@pytest.fixture(scope="session")
def listener(tmp_path_factory):
    """A species file with one animal that senses everything and never moves."""
    path = tmp_path_factory.mktemp("species") / "listener.toml"
    path.write_text(LISTENER)
    return path
