"""The sample game's records as each release stored them. `ai/released.py` has the rules."""

from hecton.ai.persistence import Host
from hecton.data.records import F32, U32, Double3, Record
from hecton.data.upgrades import Upgrade, upgrade_table
from hecton.dive.bots import Plan
from hecton.dive.state import Kit
from hecton.dive.styles import Style
from hecton.dive.tick import BUFFERS, dive_is_sound


class Kit1(Record):
    air_s: F32
    swim_m_s: F32
    sprint_m_s: F32
    lamp_s: F32
    cutter_s: F32
    pings: F32
    decoys: U32
    cargo: U32


class Style1(Record):
    throttle: F32
    lamp_below: F32
    ping_s: F32
    air_margin: F32
    quit_health: F32
    reaction_s: F32
    habits: U32
    _pad0: U32


class Plan1(Record):
    waypoint: Double3
    destination: U32
    plan_tick: U32
    hushed: U32
    _pad0: U32


_UPGRADES = [
    Upgrade(Kit1, Kit, {"radius_m": 0.4}),
    Upgrade(Style1, Style, {"attention": 1, "nerve": 1, "memory": 1}),
    Upgrade(Plan1, Plan, {"wants_air": 0}),
]
HOST = Host(BUFFERS, upgrade_table(_UPGRADES), dive_is_sound)
