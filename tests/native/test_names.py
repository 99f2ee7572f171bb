import inspect
from pathlib import Path

import pytest

import hecton
from hecton.ai.commands import CommandKind
from hecton.native.calls import CALLS

# Where Python has None, a tuple of doubles or a default, C spells the same thing out.
SPELT_OUT = {
    "stimulate": {"target": ["party"]},
    "wound": {"target": ["party"]},
    "force_intent": {"about": ["about", "forced"]},
    "set_water": {"surface_y": ["surface"]},
    "move_origin": {"origin": ["coarse", "fine"]},
}


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.name)
def test_c_takes_pythons_arguments_in_pythons_order(call):
    names = list(inspect.signature(getattr(hecton.World, call.name)).parameters)[1:]
    expected = [word for name in names for word in SPELT_OUT.get(call.name, {}).get(name, [name])]
    assert [parameter.name for parameter in call.parameters] == expected


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.name)
def test_defaults_are_pythons(call):
    python = inspect.signature(getattr(hecton.World, call.name)).parameters
    for parameter in call.parameters:
        if parameter.default is not None:
            assert parameter.default == python[parameter.name].default


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.name)
def test_the_manual_lists_each_commands_fields(call):
    manual = (Path(__file__).parents[2] / "docs" / "world.md").read_text(encoding="utf-8")
    listed = ", ".join(f"`{parameter.member}` {parameter.name}" for parameter in call.parameters)
    assert f"| `{call.command.name}` | {call.command.value} | `{call.name}` | {listed} |" in manual.splitlines()


def test_every_command_has_a_call_but_those_that_carry_a_species():
    assert set(CommandKind) - {call.command for call in CALLS} == {
        CommandKind.SPECIES_PART,
        CommandKind.ADOPT_SPECIES,
        CommandKind.ADOPT_PACING,
    }
