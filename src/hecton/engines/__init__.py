"""Writing into a team's Unity or Godot project, among their own edits. `docs/engines.md` is the manual."""
