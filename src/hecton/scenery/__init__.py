"""Forging a scenario's kit and baking its level."""

from pathlib import Path

BUILT_IN_KIT = Path(__file__).with_name("first_20_kit.toml")
