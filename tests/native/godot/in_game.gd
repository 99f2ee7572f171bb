# Uses the nodes as a game does. Each part prints `name=JSON`, after any errors that it caused.
extends SceneTree

const CLIPS = ["idle", "swim", "threat", "flee", "bite", "death"]


func _initialize() -> void:
	await process_frame
	for part in OS.get_cmdline_user_args():
		var found: Variant = await call(part)
		printerr(part, "=", JSON.stringify(found))
		await process_frame
		for node in root.get_children():
			node.free()
	quit()


func made(node: Node, parent: Node, properties := {}) -> Node:
	for key: String in properties:
		node.set(key, properties[key])
	parent.add_child(node)
	return node


func model() -> PackedScene:
	var body := Node3D.new()
	var player: AnimationPlayer = made(AnimationPlayer.new(), body, {"name": "Player"})
	var library := AnimationLibrary.new()
	for clip: String in CLIPS:
		var animation := Animation.new()
		animation.loop_mode = Animation.LOOP_NONE if clip in ["bite", "death"] else Animation.LOOP_LINEAR
		library.add_animation(clip, animation)
	player.add_animation_library("", library)
	player.owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	return scene


func reef(properties := {}) -> HectonWorld:
	var world: HectonWorld = made(HectonWorld.new(), root, properties.merged({"name": "Reef", "random_seed": 7}))
	for species in world.species_names():
		made(HectonSpecies.new(), world, {"species": species, "scene": model()})
	made(HectonResident.new(), world, {"species": "stalker", "position": Vector3(10, -5, -60)})
	return world


func hunt() -> Dictionary:
	var world := reef({"logged_commands": 20000, "position": Vector3(500, 20, 0)})
	var diver: HectonTarget = made(HectonTarget.new(), root, {"position": world.to_global(Vector3(0, -3, -90)), "lamp": 1.0})
	var school: HectonSchool = made(HectonSchool.new(), world, {"position": Vector3(-6, -5, -80), "mesh": BoxMesh.new()})
	var found := {"story": [], "clips": {}, "bite_shares": {}, "off_path_m": 0.0, "between_ticks": 0, "least_facing": 1.0}
	diver.cued.connect(func(_cue: int, _at: Vector3, _by: HectonCreature) -> void: found.story.append("cue"))
	diver.bitten.connect(func(_amount: float, by: HectonCreature) -> void: found.story.append("bitten by " + by.species))
	world.ticking.connect(func() -> void: if world.read_director().tick % 15 == 0: diver.give_off(Hecton.Sense.ACOUSTIC, 0.75))
	world.creature_appeared.connect(func(body: HectonCreature) -> void: body.wound_up.connect(func(_s: float) -> void: found.story.append("wind-up")))
	for frame in 60 * 120:
		await process_frame
		world._process(0.0)  # so that the pose is of this frame's tick
		for body in world.get_creatures():
			var view := body.view()
			var player: AnimationPlayer = body.get_child(0).get_node("Player")
			var doing: String = Hecton.Action.find_key(view.action) if view.action else Hecton.Intent.find_key(view.intent)
			found.clips.get_or_add(doing, {})[player.assigned_animation] = true
			if view.action:
				found.bite_shares.get_or_add(doing, []).append(player.current_animation_position)
			var nearest := Geometry3D.get_closest_point_to_segment(body.position, view.previous_position, view.position)
			found.off_path_m = maxf(found.off_path_m, nearest.distance_to(body.position))
			found.between_ticks += int(body.position != view.position and body.position != view.previous_position)
			found.least_facing = minf(found.least_facing, body.basis.z.dot(view.heading) * body.basis.determinant())
		if "bitten by stalker" in found.story:
			break
	found.fish = Array(school.get_fish().multimesh.buffer)
	found.school = var_to_str(world.read_schools()[0].centre)
	world.debug_draw = 15
	world._process(0.0)
	found.labels = world.find_children("*", "Label3D", true, false).map(func(label: Label3D) -> String: return label.text)
	var path := await world.find_path(Vector3(0, -3, -104), Vector3(24, -20, 60), 0.5)
	found.path_end = var_to_str(path.points[-1])
	HectonData.write("res://hunt.hcap", world.capture())
	var first := world.get_creatures()[0]
	first.died.connect(func() -> void: found.story.append("died"))
	first.wound(1.0, diver)
	world.step()
	found.last_clip = first.get_child(0).get_node("Player").assigned_animation
	world.creature_left.connect(func(_body: HectonCreature) -> void: found.story.append("left"))
	world.despawn(first.id)
	world.step()
	return found


func saves() -> Array:
	var world := reef({"auto_step": false})
	made(HectonTarget.new(), world, {"position": Vector3(0, -3, -70), "lamp": 1.0})
	world.step(200)
	var save := world.save()
	HectonData.write("res://reef.hsave", save)
	var hashes := [world.state_hash()]
	var bodies := world.get_creatures().size()
	world.step(200)
	hashes.append(world.state_hash())
	var refused := not world.load_save(save.slice(0, 999))
	hashes.append(world.state_hash())
	world.load_save(save)
	var restored := world.get_creatures().size() == bodies and bodies > 0
	world.step(200)
	return [hashes + [world.state_hash()], refused, restored]


func reloading() -> Array:
	DirAccess.copy_absolute(HectonData.exported("species.hspecies"), "res://live.hspecies")
	var world := reef({"species_file": "res://live.hspecies"})
	var radii := []
	for file: String in ["res://retuned.hspecies", "res://broken.hspecies"]:
		DirAccess.copy_absolute(file, "res://live.hspecies")
		await create_timer(1.5).timeout
		radii.append(world.get_creatures()[0].view().radius_m)
	return radii


func paths() -> Dictionary:
	var cave: Node3D = made(load("res://cave.tscn").instantiate(), root)
	var navigation: HectonNavigation = cave.get_node("Navigation")
	var hatch: HectonDoor = cave.get_node("Hatch")
	navigation.start()
	var ask := func() -> HectonPath: return navigation.find_path(Vector3(-6, 2, -7), Vector3(6, 2, -7), 0.4)
	var found := {"shut": Hecton.PathState.find_key(ask.call().state)}
	hatch.open = true
	found.open = Array(ask.call().points).map(func(point: Vector3) -> Array: return [point.x, point.y, point.z])
	var save := navigation.save()
	hatch.open = false
	navigation.step()
	navigation.load_save(save)
	found.restored = hatch.open and ask.call().is_found()
	found.current = [navigation.level.current_at(Vector3(4, 2, -2)).z, navigation.level.current_at(Vector3.ZERO).z]
	found.creatures = navigation.read_creatures().size()
	await process_frame
	navigation.bake_level("res://again.hlevel")
	return found


func grid() -> Array:
	var navigation: HectonNavigation = made(HectonNavigation.new(), root, {"auto_start": false})
	var tiles := MeshLibrary.new()
	var block := BoxShape3D.new()
	block.size = Vector3(2, 2, 2)
	tiles.create_item(0)
	tiles.set_item_shapes(0, [block, Transform3D()])
	var map: GridMap = made(GridMap.new(), navigation, {"mesh_library": tiles})
	for cell: Vector3i in [Vector3i(0, 0, 0), Vector3i(9, 0, 4)]:
		map.set_cell_item(cell, 0)
	navigation.bake_level("res://grid.hlevel")
	navigation.start()
	var ask := func() -> HectonPath: return navigation.find_path(Vector3(4, 2, 5), Vector3(16, 2, 5))
	var corners := [ask.call().points.size()]
	made(HectonObstacle.new(), navigation, {"position": Vector3(10, 2, 5), "radius_m": 2.0})
	return corners + [ask.call().points.size()]


func too_early() -> bool:
	var world := HectonWorld.new()
	world.name = "Early"
	world.spawn(1, Vector3.ZERO)
	var is_empty := world.read_creatures().is_empty() and world.save().is_empty() and world.step() != OK
	world.free()
	return is_empty


func stale() -> bool:
	var old: HectonWorld = made(HectonWorld.new(), root, {"name": "Old", "species_file": "res://stale.hspecies"})
	var torn: HectonWorld = made(HectonWorld.new(), root, {"name": "Torn", "level_file": "res://broken.hspecies"})
	var lost: HectonWorld = made(HectonWorld.new(), root, {"name": "Lost", "level_file": "res://lost.hlevel"})
	await physics_frame
	return old.is_running() or torn.is_running() or lost.is_running()


func mistakes() -> int:
	var world: HectonWorld = made(HectonWorld.new(), root, {"name": "Bare", "targets": 1})
	for count in 2:
		made(HectonResident.new(), world, {"species": "grazer", "position": Vector3(10, -5, -60)})
	made(HectonResident.new(), world, {"name": "Typo", "species": "stalkr"})
	made(HectonDoor.new(), world, {"name": "Gate"})
	world.spawn(-1, Vector3.ZERO)
	world.spawn(1, Vector3(NAN, 0, 0))
	world.set_target(1, Vector3.ZERO, Vector3.BACK)
	world.bake_level("res://cave.tscn")
	world.step(3)
	return world.get_creatures().size()


func no_library() -> bool:
	var world: HectonWorld = made(HectonWorld.new(), root, {"name": "Reef"})
	made(HectonTarget.new(), world)
	await create_timer(0.2).timeout
	return world.is_running()
