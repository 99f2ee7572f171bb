# A tiny game: a diver swims north with a lamp, past a stalker and a school.
#
#   hecton export --into MyGame && cp game.gd MyGame
#   godot --headless --path MyGame --import
#   godot --headless --path MyGame -s game.gd && hecton inspect MyGame/game.hcap
extends SceneTree


func _init() -> void:
	var world := HectonSimulation.new()
	world.random_seed = 7
	world.quality = 0.5
	world.creatures = 32
	world.logged_commands = 16384
	var is_started := world.start()
	if is_started:
		play(world)
		print("hash ", world.state_hash())
		HectonData.write("res://game.hcap", world.capture())
	world.free()
	quit(0 if is_started else 1)


func play(world: HectonSimulation) -> void:
	var health := 1.0
	world.spawn(world.species_id("stalker"), Vector3(10, -5, -60))
	world.set_school(0, Vector3(-6, -5, -80), 400, 3)
	for tick in 90 * Hecton.TICK_HZ:
		var diver := Vector3(0, -3, -104 + tick / 64.0)
		world.set_target(0, diver, Vector3(0, 0, 1), 1.0)
		world.set_vitals(0, health)
		if tick % 15 == 0:
			world.stimulate(Hecton.Sense.ACOUSTIC, diver, 0.75, Hecton.TARGET_PARTY)

		for creature in world.read_creatures():
			var biting := creature.flags & Hecton.CreatureFlags.CAN_BITE and creature.subject == Hecton.TARGET_PARTY
			if biting and creature.position.distance_squared_to(diver) < 4:
				world.confirm_hit(creature.id, 0, 0.25)

		world.step()

		for event in world.read_events():
			if event.kind == Hecton.EventKind.CALL:
				print("tick %d: creature %d calls" % [event.tick, event.creature])
			elif event.kind == Hecton.EventKind.DAMAGE:
				health = maxf(0.0, health - 0.25)
				print("tick %d: creature %d bites" % [event.tick, event.creature])
