"""The rules that a recording is held to. Each takes the `Evidence`, and yields `Violation`s."""
