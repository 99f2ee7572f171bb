# The half of benchmarks/godot.py that runs in Godot. It prints JSON.
extends SceneTree

const ROUNDS = 200


func _initialize() -> void:
	await process_frame
	var world := HectonWorld.new()
	world.auto_step = false
	world.fish = 20000
	root.add_child(world)
	var model := PackedScene.new()
	var body := MeshInstance3D.new()
	body.mesh = BoxMesh.new()
	model.pack(body)
	body.free()
	for species in world.species_names():
		var look := HectonSpecies.new()
		look.species = species
		look.scene = model
		world.add_child(look)
	if OS.get_cmdline_user_args()[0] == "ticks":
		tick(world)
	else:
		await pose(world)
	world.free()
	quit()


## Answers each line of input with the microseconds of that many ticks, one call each. Python runs C's in between.
func tick(world: HectonWorld) -> void:
	var save := FileAccess.get_file_as_bytes("res://crowd.hsave")
	var bare := HectonSimulation.new()
	bare.fish = 0
	bare.load_save(save)
	world.fish = 0
	world.load_save(save)
	while true:
		var ticks := int(OS.read_string_from_stdin())
		if ticks == 0:
			break
		var times := []
		for one: HectonSimulation in [bare, world]:
			var began := Time.get_ticks_usec()
			for count in ticks:
				one.step()
			times.append(Time.get_ticks_usec() - began)
		printerr(times)
	bare.free()


## The main thread's time: posing, handing the fish over, and Godot's own work on the nodes that moved.
func pose(world: HectonWorld) -> void:
	world.load_save(FileAccess.get_file_as_bytes("res://crowd.hsave"))
	world.set_process(false)
	var schools: Array[HectonSchool] = []
	for view in world.read_schools():
		var school := HectonSchool.new()
		school.mesh = BoxMesh.new()
		school.fish = 2500
		school.spread_m = 8.0
		school.position = view.centre
		world.add_child(school)
		schools.append(school)
	var times := []
	for frame in ROUNDS:
		world.step()
		await create_timer(0.016).timeout
		var began := Time.get_ticks_usec()
		world._process(0.016)
		var posed := Time.get_ticks_usec()
		for creature in world.get_creatures():
			creature.get_child(0).force_update_transform()
		var updated := Time.get_ticks_usec()
		for creature in world.get_creatures():
			creature.get_child(0).force_update_transform()
		times.append([posed - began, updated - posed, Time.get_ticks_usec() - updated])
		world._await_fish()
	var fish := 0
	for school in schools:
		fish += school.get_fish().multimesh.instance_count
	printerr(JSON.stringify({"creatures": world.get_creatures().size(), "fish": fish, "times": times}))
