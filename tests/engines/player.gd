# Plays the starter game through its input actions, and prints what came of it as JSON.
extends SceneTree

var dive: Dive
var captions := []


func _initialize() -> void:
	dive = load("res://game/main.tscn").instantiate()
	root.add_child(dive)
	await wait(0.2)
	dive.noticed.connect(func(text: String, _sound: String, _from: Variant, _danger: bool) -> void: captions.append(text))
	var diver := dive.diver
	var found := {"starts_sheltered": diver.target.sheltered}
	dive.world.hold_director()

	var pod := diver.position
	await key(KEY_W, 4.0)
	found.swum_m = diver.position.z - pod.z
	var stick := InputEventJoypadMotion.new()
	stick.axis = JOY_AXIS_RIGHT_X
	for push: float in [1.0, 0.0]:
		stick = stick.duplicate()
		stick.axis_value = push
		Input.parse_input_event(stick)
		await wait(0.5)
	found.turned_rad = angle_difference(diver.eyes.rotation.y, PI)
	for code: Key in [KEY_F, KEY_Q, KEY_G, KEY_F5]:
		await key(code)
	found.gear = [diver.target.lamp, diver.gear.decoys_left, diver.gear.power < 1.0, diver.air < 1.0]

	var saved_at := diver.position
	for job in dive.jobs:
		diver.position = job.marker.global_position
		await key(KEY_X, job.cut_s + 0.2)
		await key(KEY_E)
		if diver.carried == diver.cargo:
			diver.position = pod
			await wait(0.2)
	await wait(2.0)
	found.wreck = wreck_state()
	diver.position = pod
	await wait(0.2)
	found.home = dive.ending

	await key(KEY_F9)
	found.loaded = [diver.position.distance_to(saved_at) < 0.5, dive.ending, dive.jobs[0].marker.visible, wreck_state()]
	dive.world.hold_director(false)
	diver.health = 0.9
	dive.world.event_happened.connect(func(event: Hecton.Event) -> void: if event.kind == Hecton.EventKind.DAMAGE: diver.health = 0.0)
	for second in 300:
		if not dive.ending:
			diver.gear.power = 1.0
			diver.air = 1.0
			await key(KEY_X, 1.0)
	found.death = dive.ending
	found.captions = captions
	print("found=", JSON.stringify(found))
	dive.quit()


func wreck_state() -> Array:
	var level := HectonLevel.new(FileAccess.get_file_as_bytes(HectonData.exported("level.hlevel")))
	level.read_zones(dive.world.save())
	return [level.zones("doors")[0].value, level.zones("floods")[0].value == 1.0]


func wait(seconds: float) -> void:
	await create_timer(seconds).timeout


func key(code: Key, seconds := 0.05) -> void:
	for is_down: bool in [true, false]:
		var event := InputEventKey.new()
		event.physical_keycode = code
		event.pressed = is_down
		Input.parse_input_event(event)
		await wait(seconds if is_down else 0.05)
