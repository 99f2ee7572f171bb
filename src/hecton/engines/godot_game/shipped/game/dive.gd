class_name Dive
extends Node3D
## The game: leave the pod, cut ore, open the wreck, and come home.
##
## After `--` it takes `--autopilot SECONDS`, `--capture FILE` and `--shots DIR`.

## Something to say in a caption and a sound. `from` is where it seemed to be, or null.
signal noticed(text: String, sound: String, from: Variant, is_danger: bool)

const STATION_M = 3.0
const REFILL_S = 14.0
const RECHARGE_S = 25.0
const SAVE_FILE = "user://quick.save"
const SAVE_VERSION = 1
const CUES = {
	Hecton.Cue.ACOUSTIC: ["Something calls", "call", true],
	Hecton.Cue.SURGE: ["Something thrashes close by", "call", true],
	Hecton.Cue.SILHOUETTE: ["A shape moves", "silhouette", false],
	Hecton.Cue.SONAR: ["Sonar contact", "contact", false],
}

var options := {}
var tick := 0
## How the dive ended, once it has.
var ending := ""
var jobs: Array[Job] = []
## The pod, then the air stations.
var stations: Array[Node] = []
var sealed: Array[bool] = []
var air_is_low := false
var wreck: Wreck
var story: Story

var _vents: Array[Node] = []
var _cause := ""

@onready var sea: Node3D = $Sea
@onready var world: HectonWorld = $Sea/World
@onready var diver: Diver = $Diver


func _enter_tree() -> void:
	var words := OS.get_cmdline_user_args()
	for at in range(0, words.size(), 2):
		options[words[at]] = words[at + 1] if at + 1 < words.size() else ""
	if options.has("--capture"):  # before the world starts, which it does on entering the tree
		$Sea/World.logged_commands = 100 * maxi(int(options.get("--autopilot", "1800")), 600)


func _ready() -> void:
	if not world.is_running() or not _options_are_sound():
		process_mode = PROCESS_MODE_DISABLED
		diver.process_mode = PROCESS_MODE_DISABLED
		get_tree().quit(2)
		return
	_equip_diver()
	_find_places(sea.get_node("Places"))
	story = Story.new(world, diver.target)
	world.ticking.connect(_on_tick)
	world.event_happened.connect(_on_event)
	noticed.connect(_play_sound)
	diver.hurt.connect(_on_hurt)
	diver.target.cued.connect(_on_cue)
	diver.target.way_out_opened.connect(_on_way_out)
	diver.gear.pinged.connect(say.bind("", "ping"))
	diver.gear.threw.connect(say.bind("Decoy away", "decoy"))
	get_tree().auto_accept_quit = false
	if options.has("--autopilot") or options.has("--shots"):
		add_child(Autopilot.new())
	else:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST:
		quit()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("pause") and not ending:
		pause(not get_tree().paused)
	elif event.is_action_pressed("pick_up") and not get_tree().paused:
		pick_up()
	elif event.is_action_pressed("end_dive") and diver.target.sheltered and not ending:
		_come_home()
	elif event.is_action_pressed("quick_save") and not ending:
		save_game()
	elif event.is_action_pressed("quick_load"):
		load_game()
	elif event.is_action_pressed("debug"):
		world.debug_draw ^= HectonSketch.Layer.INTENTS | HectonSketch.Layer.PATHS | HectonSketch.Layer.MEMORIES
	elif event.is_action_pressed("restart") and ending:
		pause(false)
		get_tree().reload_current_scene()
	elif event.is_action_pressed("quit"):
		quit()


func say(text: String, sound := "chime", from: Variant = null, is_danger := false) -> void:
	noticed.emit(text, sound, from, is_danger)


func pause(paused: bool) -> void:
	get_tree().paused = paused
	if diver.is_played:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE if paused else Input.MOUSE_MODE_CAPTURED


## Writes any capture first.
func quit() -> void:
	var error := OK
	if options.has("--capture"):
		var bytes := world.capture()
		error = HectonData.write(path_option("--capture"), bytes) if bytes else FAILED
		if error:
			push_error("--capture %s: %s" % [options["--capture"], error_string(error)])
	var sounding: Array[WeakRef] = []
	for player in find_children("*", "", true, false):
		if (player is AudioStreamPlayer or player is AudioStreamPlayer3D) and player.has_stream_playback():
			sounding.append(weakref(player.get_stream_playback()))
			player.stop()
	get_tree().paused = true
	var deadline := Time.get_ticks_msec() + 5000
	while sounding.any(func(sound: WeakRef) -> bool: return sound.get_ref() != null) and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame  # for the mixer to let go of the sounds
	get_tree().quit(1 if error else 0)


## Godot moves into the project's folder, so a relative path is taken from the shell's.
func path_option(option: String) -> String:
	var path: String = options[option]
	return OS.get_environment("PWD").path_join(path) if path.is_relative_path() else path


func nearest_air() -> Vector3:
	var nearest: Vector3 = stations[0].global_position
	for number in stations.size():
		var there: Vector3 = stations[number].global_position
		if not sealed[number] and there.distance_to(diver.position) < nearest.distance_to(diver.position):
			nearest = there
	return nearest


## The first job that is left; or null, when it is time to go to the pod.
func next_job() -> Job:
	for job in jobs:
		if job.stage < Job.Stage.CARRIED and diver.carried < diver.cargo:
			return job
	return null


func next_goal() -> Vector3:
	if air_is_low:
		return nearest_air()
	return next_job().marker.global_position if next_job() else stations[0].global_position


func job_in_reach() -> Job:
	for job in jobs:
		if job.stage < Job.Stage.CARRIED and job.is_in_reach(diver.position):
			return job
	return null


func pick_up() -> void:
	var job := job_in_reach()
	if job and job.stage == Job.Stage.FREE and diver.carried < diver.cargo:
		job.stage = Job.Stage.CARRIED
		diver.carried += 1
		say("Picked up: " + job.title)


func save_game() -> void:
	var values := _saved().map(func(kept: Array) -> Variant: return kept[0].get(kept[1]))
	var error := HectonData.write(SAVE_FILE, var_to_bytes([SAVE_VERSION, values, world.save()]))
	say("Could not save: " + error_string(error) if error else "Saved")


func load_game() -> void:
	var bytes := FileAccess.get_file_as_bytes(SAVE_FILE)
	var stored: Variant = bytes_to_var(bytes) if bytes else null
	var saved := _saved()
	var fits: bool = stored is Array and stored[0] == SAVE_VERSION and stored[1].size() == saved.size()
	if not fits or not world.load_save(stored[2]):
		say("There is no save of this dive to load", "warning")
		return
	for at in saved.size():
		saved[at][0].set(saved[at][1], stored[1][at])
	ending = ""
	pause(false)
	say("Loaded")


## Each object and property that a save holds, beside the world.
func _saved() -> Array[Array]:
	var listed := {
		self: ["tick", "sealed", "air_is_low"],
		story: ["bites", "leads"],
		diver: ["position", "velocity", "air", "health", "carried", "bleeding_s"],
		diver.eyes: ["rotation"],
		diver.gear: ["power", "lamp_on", "decoys_left"],
		diver.gear.decoy: ["position", "velocity", "ticks_left"],
	}
	for job in jobs:
		listed[job] = ["left_s", "stage"]
	if wreck:
		listed[wreck] = ["open_ticks"]
	var saved: Array[Array] = []
	for holder: Object in listed:
		for property: String in listed[holder]:
			saved.append([holder, property])
	return saved


func _options_are_sound() -> bool:
	for option: String in options:
		var is_known: bool = option in ["--capture", "--shots"] and options[option]
		if not is_known and not (option == "--autopilot" and float(options[option]) > 0.0):
			push_error("Cannot use `%s %s`. Give --autopilot SECONDS, --capture FILE or --shots DIR." % [option, options[option]])
			return false
	return true


## The scenario's [diver] table is the scene's metadata.
func _equip_diver() -> void:
	for key in sea.get_meta_list():
		for part: Node in [diver, diver.gear, diver.target]:
			if key in part:
				part.set(key, sea.get_meta(key))
	diver.get_node("Body").shape.radius = diver.target.radius_m
	diver.gear.decoys_left = diver.gear.decoys
	if sea.has_meta("cutter"):
		var tool: Node3D = load(sea.get_meta("cutter")).instantiate()
		tool.process_mode = PROCESS_MODE_DISABLED  # so that it collides with nothing
		diver.gear.get_node("Hand").add_child(tool)


func _find_places(places: Node) -> void:
	stations = places.find_children("Pod", "", false) + places.find_children("Air*", "", false)
	for station in stations:
		var refuge := HectonSite.new()
		refuge.kind = Hecton.SiteKind.REFUGE
		station.add_child(refuge)
		sealed.append(station.get_meta("sealed", false))
	for ore in places.find_children("Resource*", "", false):
		jobs.append(Job.new(ore.get_meta("name"), ore))
	if places.has_node("Wreck"):
		wreck = Wreck.new(world, places.get_node("Wreck"), places.get_node("WreckDoor"))
		jobs.append(Job.new("the wreck's door", places.get_node("WreckDoor"), true))
		jobs.append(Job.new("the wreck's data core", places.get_node("Wreck/Salvage")))
	_vents = places.find_children("Vent*", "", false)
	diver.position = stations[0].global_position
	diver.target.sheltered = true
	diver.turn(Vector2(PI, 0.15))


func _on_tick() -> void:
	tick += 1
	diver.live(tick)
	diver.gear.run(tick)
	_cut()
	_feel_hazards()
	_breathe()
	diver.target.sheltered = diver.position.distance_to(stations[0].global_position) < STATION_M
	if diver.health <= 0.0 and not ending:
		_end(story.explain(_cause, tick))
	elif diver.target.sheltered:
		_visit_pod()


func _cut() -> void:
	var hiss: AudioStreamPlayer = sea.get_node("Sounds/cutter")
	if hiss.playing != diver.gear.is_cutting():
		hiss.playing = diver.gear.is_cutting()
	var job := job_in_reach()
	if not diver.gear.is_cutting() or not job or job.stage != Job.Stage.FIXED:
		return
	job.left_s -= 1.0 / Hecton.TICK_HZ
	if job.is_door and tick % Hecton.TICK_HZ == 0:
		diver.target.give_off(Hecton.Sense.HULL_VIBRATION, 0.7)
	if job.left_s <= 0.0 and job.is_door:
		job.stage = Job.Stage.DONE
		wreck.breach()
		say("The door gives way, and water floods the wreck", "hull")
	elif job.left_s <= 0.0:
		job.stage = Job.Stage.FREE
		say("Cut free: " + job.title)


func _feel_hazards() -> void:
	var murk := 0.0
	if wreck:
		wreck.run()
		murk = wreck.murk_at(diver.position)
	for vent: Node3D in _vents:
		var apart := vent.global_position.distance_to(diver.position)
		murk = maxf(murk, 0.6 * (1.0 - apart / 16.0))
		if apart < 3.0 and tick % Hecton.TICK_HZ == 0:
			diver.harm("Scalding water", 0.04)
		if tick % (20 * Hecton.TICK_HZ) == 1:
			world.stimulate(Hecton.Sense.CHEMICAL, vent.global_position, 0.3, 0)
	diver.target.clarity = 1.0 - murk


func _breathe() -> void:
	var apart := nearest_air().distance_to(diver.position)
	var confined := 0.35 if wreck and wreck.holds(diver.position) else 1.0
	diver.target.route = clampf(diver.reach_m() / (1.0 + apart) - 1.0, 0.0, 1.0) * confined
	if apart < STATION_M:
		diver.air = minf(diver.air + 1.0 / REFILL_S / Hecton.TICK_HZ, 1.0)
		air_is_low = air_is_low and diver.air < 0.95
	elif not air_is_low and diver.reach_m() < 50.0 + 1.7 * apart:
		air_is_low = true
		say("Air is low: turn back", "warning", null, true)


func _visit_pod() -> void:
	diver.gear.power = minf(diver.gear.power + 1.0 / RECHARGE_S / Hecton.TICK_HZ, 1.0)
	diver.gear.decoys_left = diver.gear.decoys
	diver.carried = 0
	for job in jobs:
		if job.stage == Job.Stage.CARRIED:
			job.stage = Job.Stage.DONE
			say("Delivered: " + job.title)
	if not next_job() and not ending:
		_come_home()


func _come_home() -> void:
	var done := jobs.filter(func(job: Job) -> bool: return job.stage == Job.Stage.DONE).size()
	_end("You are home.\n%d of %d jobs done, in %.0f minutes." % [done, jobs.size(), tick / 60.0 / Hecton.TICK_HZ])


func _end(how: String) -> void:
	ending = how
	pause(true)


func _on_hurt(cause: String) -> void:
	_cause = cause
	say(cause, "bite", null, true)


func _on_cue(cue: Hecton.Cue, seems_at: Vector3, _creature: HectonCreature) -> void:
	say(CUES[cue][0], CUES[cue][1], seems_at, CUES[cue][2])


func _on_event(event: Hecton.Event) -> void:
	if event.kind == Hecton.EventKind.WIND_UP and event.party == diver.target.party():
		say("It gathers to strike", "wind_up", event.position, true)


func _on_way_out(site: HectonSite) -> void:
	if site and site.get_parent() in stations:
		sealed[stations.find(site.get_parent())] = false
		say("An air cache opens", "chime", site.global_position)


func _play_sound(_text: String, sound: String, from: Variant, _is_danger: bool) -> void:
	var player: AudioStreamPlayer = sea.get_node("Sounds").get_node(sound)
	if from == null:
		player.play()
		return
	var placed := AudioStreamPlayer3D.new()
	placed.stream = player.stream
	placed.unit_size = 25.0
	placed.position = from
	placed.autoplay = true
	placed.finished.connect(placed.queue_free)
	sea.add_child(placed)
