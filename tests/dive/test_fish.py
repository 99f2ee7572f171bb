import pytest

from hecton import InputError
from hecton.dive.shoals import fish_backend


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_single_fish_change_no_hash(first_20, backend, request):
    if backend == "gpu":
        request.getfixturevalue("device")
    plain, shown = first_20.variant("reckless", 2), first_20.variant("reckless", 2)
    shown.show_fish(fish_backend(backend))
    for dive in (plain, shown):
        dive.run(30 * 120 + 1)
    assert shown.state_hash() == plain.state_hash() and shown.allocations == 0
    assert shown.fish.summary()["backend"] == backend and shown.fish.summary()["count"] > 1000
    assert plain.fish.summary() == {"backend": "off", "count": 0, "dropped": 0}


def test_unknown_backend_gets_a_hint():
    with pytest.raises(InputError, match="gpu"):
        fish_backend("gpuu")
