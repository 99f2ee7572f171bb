"""The Director's settings, as a scenario gives them. Phase lengths start from Left 4 Dead's (Booth, 2009)."""

from typing import Self

from pydantic import Field, model_validator

from hecton.files import Model


class Pacing(Model):
    difficulty: float = Field(0.45, ge=0, le=1)
    """Lower gives earlier warnings, longer wind-ups and fewer hunters at once. `World.set_difficulty` changes it."""
    token_budget: float = Field(10, ge=0, le=10000)
    """The most tokens that the Director can hold for one group of targets."""
    tokens_per_minute: float = Field(1.5, ge=0, le=10000)
    peak_stress: float = Field(0.75, gt=0, le=1)
    """Buildup ends at this stress."""
    calm_stress: float = Field(0.35, gt=0, le=1)
    """Decay and relax end early below this stress."""
    peak_min_s: float = Field(3, ge=1, le=600)
    peak_max_s: float = Field(5, ge=1, le=600)
    decay_max_s: float = Field(30, ge=1, le=3600)
    relax_min_s: float = Field(30, ge=1, le=3600)
    relax_max_s: float = Field(45, ge=1, le=3600)
    stress_decay_s: float = Field(30, ge=1, le=3600)
    """From full stress to none, once nothing is engaged."""
    longest_encounter_s: float = Field(60, ge=5, le=3600)
    """An engagement that lasts this long is brought to its peak."""
    cooldown_s: float = Field(40, ge=0, le=3600)
    """Nothing is staged this soon after an encounter or another spawn."""
    provocation: float = Field(10, gt=0, le=10000)
    """Seconds of full noise, or their worth in lamplight, that draw a hunter."""
    spawn_near_m: float = Field(30, ge=5, le=1000)
    spawn_far_m: float = Field(70, ge=5, le=1000)
    focus_m: float = Field(96, ge=32, le=100000)
    """Creatures further than this from every focus think less often and share flow fields."""
    oxygen_weight: float = Field(0.7, ge=0, le=1)
    """The hardship, from 0 to 1, of having no oxygen. Give 0 in a game that has none."""
    power_weight: float = Field(0.2, ge=0, le=1)
    """The same, of having no power."""
    clarity_weight: float = Field(0.2, ge=0, le=1)
    """The same, of being unable to see."""
    route_weight: float = Field(0.3, ge=0, le=1)
    """The same, of being cut off."""
    lamp_weight: float = Field(0.25, ge=0, le=100)
    """The seconds of full noise that a second of full lamplight in the dark is worth."""
    low_oxygen: float = Field(0.25, ge=0, le=1)
    """Below this a target can collapse."""
    recovered_oxygen: float = Field(0.4, ge=0, le=1)
    """At this a collapse is over."""
    usual_radius_m: float = Field(0.4, ge=0.01, le=1000)
    """A target of this size gives off stimuli of strength 1."""
    warning_lead_s: float = Field(3.5, ge=3, le=12)
    """The least time from a creature's call being heard to its attack. Low difficulty adds up to 2 s."""
    least_wind_up_s: float = Field(0.8, ge=0.1, le=3)
    """The least time that a target gets to react, whatever the species says."""
    least_bite_gap_s: float = Field(3, ge=0, le=60)
    """Between two bites on one target, by any creatures."""
    hit_lag_s: float = Field(0.5, ge=0, le=1)
    """How late after a strike the host may confirm its hit."""
    group_m: float = Field(80, ge=1, le=100000)
    """Targets this near to one another are paced as one group. They part at a quarter more."""
    way_out_s: float = Field(60, ge=5, le=3600)
    """How long a way out holds off attacks, beyond the time that the swim takes."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        pairs = (
            "calm_stress peak_stress",
            "low_oxygen recovered_oxygen",
            "peak_min_s peak_max_s",
            "relax_min_s relax_max_s",
            "spawn_near_m spawn_far_m",
        )
        for low, high in map(str.split, pairs):
            if getattr(self, low) > getattr(self, high):
                raise ValueError(f"{low} is above {high}; lower it")
        return self
