"""The sample game's records as each release stored them. `ai/released.py` has the rules."""

from hecton.ai.persistence import Host
from hecton.data.records import F32, U32, Record
from hecton.data.upgrades import Upgrade, upgrade_table
from hecton.dive.state import Kit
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


HOST = Host(BUFFERS, upgrade_table([Upgrade(Kit1, Kit, {"radius_m": 0.4})]), dive_is_sound)
