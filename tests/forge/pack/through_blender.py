"""Run by Blender's own Python: opens a GLB, says what arrived, and exports it again with the default settings."""

import json
import sys

import bpy

source, target, report = sys.argv[-3:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=source)
things, rate = bpy.context.scene.objects, bpy.context.scene.render.fps
found = {
    "clips": {action.name: (action.frame_range[1] - action.frame_range[0]) / rate for action in bpy.data.actions},
    "bones": [bone.name for thing in things if thing.type == "ARMATURE" for bone in thing.data.bones],
    "skinned": [thing.name for thing in things if any(step.type == "ARMATURE" for step in thing.modifiers)],
    "empties": [thing.name for thing in things if thing.type == "EMPTY"],
}
with open(report, "w") as stream:  # noqa: PTH123
    json.dump(found, stream)
bpy.ops.export_scene.gltf(filepath=target)
