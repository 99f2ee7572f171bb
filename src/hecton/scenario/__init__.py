"""A scenario: its description in TOML, and the stage that it becomes. The dive, the scenery and the export share it."""
