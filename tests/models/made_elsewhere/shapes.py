"""Run by Blender's own Python: exports a cube as FBX, with two shape keys and a clip that raises one."""

import sys

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.mesh.primitive_cube_add(size=1)
cube = bpy.context.object
cube.data.materials.append(bpy.data.materials.new("Hide"))
cube.shape_key_add(name="Basis")
tall, wide = (cube.shape_key_add(name=name, from_mix=False) for name in ("Tall", "Wide"))
for up, out in zip(tall.data, wide.data, strict=True):
    up.co.z += 0.5 * (up.co.z > 0)
    out.co.x *= 3
wide.value = 0.25
for frame, value in ((1, 0.0), (25, 1.0)):
    tall.value = value
    tall.keyframe_insert("value", frame=frame)
bpy.context.scene.frame_end = 25
bpy.context.scene.frame_set(1)
bpy.ops.export_scene.fbx(filepath=sys.argv[-1], bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False)
