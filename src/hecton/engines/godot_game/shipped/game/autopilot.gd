class_name Autopilot
extends Node
## Plays recklessly: it sprints with the lamp on, pings often and ignores warnings. With no window, it runs flat out.

const USUAL_S = 240.0
const HASTE = 60
const REPLAN_TICKS = 90

var _route := PackedVector3Array()
var _is_planning := false
var _was_at := Vector3.INF
var _dodge := Vector3.ZERO
var _taken := {}
var _due := {}
var _is_busy := false

@onready var dive: Dive = get_parent()
@onready var diver := dive.diver


func _ready() -> void:
	diver.is_played = false
	diver.sprinting = true
	diver.gear.lamp_on = true
	dive.world.ticked.connect(_steer)
	if DisplayServer.get_name() == "headless" or dive.options.has("--shots"):
		Engine.physics_ticks_per_second *= HASTE
		Engine.max_physics_steps_per_frame = 8
		Engine.time_scale = HASTE
		OS.low_processor_usage_mode_sleep_usec = 1
		RenderingServer.render_loop_enabled = false
	if dive.options.has("--shots"):
		dive.noticed.connect(_on_noticed)
		_due = {"pod": 30, "reef": 330}


func _process(_delta: float) -> void:
	if _is_busy:
		return
	_is_busy = true
	for shot: String in _due.keys():
		if dive.tick >= _due[shot]:
			await _shoot(shot)
	if dive.ending or dive.tick >= float(dive.options.get("--autopilot", USUAL_S)) * Hecton.TICK_HZ:
		if dive.options.has("--shots"):
			await _shoot("end")
		var done := dive.jobs.filter(func(job: Job) -> bool: return job.stage >= Job.Stage.CARRIED).size()
		print(JSON.stringify({"seconds": float(dive.tick) / Hecton.TICK_HZ, "bites": dive.story.bites, "jobs": done, "ending": dive.ending}))
		dive.quit()
		return
	_is_busy = false


func _steer() -> void:
	var goal := dive.next_goal()
	var job := dive.job_in_reach()
	if diver.gear.power == 0.0 and not dive.air_is_low or diver.target.sheltered and diver.gear.power < 0.9:
		goal = dive.stations[0].global_position
	if dive.wreck and dive.wreck.is_flooding():  # no path leads through air
		goal = diver.position
	var has_arrived := diver.position.distance_to(goal) < 2.0
	diver.gear.cutting = has_arrived and job and job.stage == Job.Stage.FIXED
	dive.pick_up()
	if diver.gear.cutting and dive.options.has("--shots"):
		_plan_shot("door" if job.is_door else "cutting", 45)
	if dive.tick % (10 * Hecton.TICK_HZ) == 0:
		diver.gear.ping()
	if dive.tick % REPLAN_TICKS == 1:
		var is_stuck := not has_arrived and diver.position.distance_to(_was_at) < 1.0
		_dodge = Vector3(1.0, 0.7, 0.0).rotated(Vector3.UP, dive.tick) if is_stuck else Vector3.ZERO
		_was_at = diver.position
		_plan(goal)
	while _route and _route[0].distance_to(diver.position) < 1.0:
		_route.remove_at(0)
	var way := diver.position.direction_to(_route[0] if _route and not has_arrived else goal)
	diver.swim = Vector3.ZERO if has_arrived else way + 2.0 * _dodge
	diver.sprinting = not has_arrived and not dive.air_is_low
	_look((diver.facing() if way.is_zero_approx() else way) + Vector3.DOWN * (0.6 if diver.gear.cutting else 0.1))


## At any hunter that is close, or else along `way`.
func _look(way: Vector3) -> void:
	for creature in dive.world.get_creatures():
		if creature.intent in [Hecton.Intent.STALK, Hecton.Intent.ATTACK] and creature.position.distance_to(diver.position) < 14.0:
			way = creature.position - diver.position
	var turn := angle_difference(diver.eyes.rotation.y, atan2(-way.x, -way.z))
	diver.turn(-0.12 * Vector2(turn, asin(way.normalized().y) - diver.eyes.rotation.x))


func _plan(goal: Vector3) -> void:
	if not _is_planning:
		_is_planning = true
		_route = (await dive.world.find_path(diver.position, goal, 2.0 * diver.target.radius_m)).points
		_is_planning = false


func _on_noticed(_text: String, sound: String, _from: Variant, _is_danger: bool) -> void:
	if sound == "wind_up":
		_plan_shot("encounter", 15)


func _plan_shot(shot: String, in_ticks: int) -> void:
	if not _taken.has(shot) and not _due.has(shot):
		_due[shot] = dive.tick + in_ticks


func _shoot(shot: String) -> void:
	_due.erase(shot)
	_taken[shot] = true
	if DisplayServer.get_name() == "headless":
		push_error("--shots needs a window. Leave out --headless.")
		return
	Engine.time_scale = 0.0001
	RenderingServer.render_loop_enabled = true
	for frame in 3:
		await RenderingServer.frame_post_draw
	var folder := dive.path_option("--shots")
	DirAccess.make_dir_recursive_absolute(folder)
	get_viewport().get_texture().get_image().save_png(folder.path_join(shot + ".png"))
	print("%s.png: %d draw calls" % [shot, Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME)])
	RenderingServer.render_loop_enabled = false
	Engine.time_scale = HASTE
