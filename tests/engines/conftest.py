import pytest

from tests.engines.games import Game


@pytest.fixture(autouse=True)
def _own_cache(monkeypatch, tmp_path_factory):
    monkeypatch.setattr("hecton.engines.finding.cache_dir", lambda: tmp_path_factory.getbasetemp() / "cache")


@pytest.fixture
def unity(tmp_path):
    return Game.with_stones(tmp_path, "unity")


@pytest.fixture
def godot(tmp_path):
    return Game.with_stones(tmp_path, "godot")
