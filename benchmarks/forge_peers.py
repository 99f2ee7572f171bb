"""Blender's side of `benchmarks/forge.py`, run by a Python that has `bpy`."""

import sys
import time
from pathlib import Path

import numpy as np


def blender(folder, positions, faces, triangles, side, samples, reach):
    import bpy

    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.engine, scene.cycles.use_denoising, scene.world = "CYCLES", False, bpy.data.worlds.new("world")
    scene.world.light_settings.distance = reach
    data = bpy.data.meshes.new("source")
    data.from_pydata(positions.tolist(), [], faces.tolist())
    data.shade_smooth()
    source, low = bpy.data.objects.new("source", data), bpy.data.objects.new("low", data.copy())
    for item in (source, low):
        scene.collection.objects.link(item)
    wall, cpu = time.perf_counter(), time.process_time()
    bpy.context.view_layer.objects.active = low
    low.select_set(True)
    low.visible_diffuse = low.visible_shadow = False
    low.modifiers.new("decimate", "DECIMATE").ratio = triangles / len(faces)
    bpy.ops.object.modifier_apply(modifier="decimate")
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.smart_project(island_margin=6 / side, margin_method="FRACTION")
    bpy.ops.object.mode_set(mode="OBJECT")
    material = bpy.data.materials.new("baked")
    low.data.materials.append(material)
    source.select_set(True)
    for kind, count in (("NORMAL", 1), ("AO", samples)):
        node = material.node_tree.nodes.active = material.node_tree.nodes.new("ShaderNodeTexImage")
        image = node.image = bpy.data.images.new(kind, side, side, is_data=True)
        scene.cycles.samples = count
        bpy.ops.object.bake(type=kind, use_selected_to_active=True, cage_extrusion=0.01, margin=6)
        image.save(filepath=str(folder / f"blender_{kind}.png"))
    source.select_set(False)
    bpy.ops.export_scene.gltf(filepath=str(folder / "blender.glb"), use_selection=True, export_tangents=True)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    uv = np.array([loop.uv[:] for loop in low.data.uv_layers[0].data]).reshape(-1, 3, 2).mean(axis=1)
    x, y = (uv * side).astype(int).T
    occlusion = np.array(image.pixels[:]).reshape(side, side, 4)[y, x, 0]
    centres = [polygon.center[:] for polygon in low.data.polygons]
    np.savez(folder / "blender.npz", wall=wall, cpu=cpu, centres=centres, occlusion=occlusion)


if __name__ == "__main__":
    work = Path(sys.argv[1])
    task = np.load(work / "task.npz")
    blender(
        work, task["positions"], task["faces"], *(task[key].item() for key in ("triangles", "side", "samples", "reach"))
    )
