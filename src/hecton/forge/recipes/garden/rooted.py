"""A thing that grows from one spot, in a current."""

from typing import NamedTuple, TypeVar

from pydantic import Field

from hecton.forge import toolkit as tk
from hecton.forge.toolkit import Array

ANY_PHASE = (0, 6.3)
"""The range to draw a wave's start from, in radians."""


class Grid(NamedTuple):
    """How finely a stem or a sheet is meshed."""

    rows: int
    sides: int


class RootedParameters(tk.Parameters):
    size: float
    age: float = Field(0.5, ge=0.0, le=1.0)
    """From a sparse young growth to a full old one."""
    damage: float = Field(0.3, ge=0.0, le=1.0)
    """How much of it is torn, broken or grazed."""
    current: float = Field(0.4, ge=0.0, le=1.0)
    """The strength of the current that it grew in."""
    current_deg: float = Field(0.0, ge=-360.0, le=360.0)
    """Where the current flows, from +X toward +Z."""


P = TypeVar("P", bound=RootedParameters)


class Rooted(tk.Recipe[P]):
    """It is modelled one unit in size, and scaled last."""

    @property
    def flow(self) -> Array:
        """The current's direction times its strength."""
        return tk.around(self.parameters.current_deg, self.parameters.current)

    def root(self, radius: float) -> tk.Collider:
        """The trigger at the root."""
        return tk.Collider.sphere("Root", (0, 0, 0), radius * self.parameters.size, trigger=True)
