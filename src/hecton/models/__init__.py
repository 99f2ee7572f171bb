"""The one reader of 3D files. Levels, `pack`, `validate` and finished packages all see a file through `read_scene`."""
