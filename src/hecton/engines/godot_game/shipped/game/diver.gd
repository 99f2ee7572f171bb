class_name Diver
extends CharacterBody3D
## Swimming, breathing and being hurt. The player's hands, or the autopilot, set `swim` and `sprinting`.

signal hurt(cause: String)

const CARGO_DRAG = 0.08
const BLEED_S = 12
const MOUSE_RAD_PER_PIXEL = 0.0025
const STICK_RAD_S = 2.4

@export var swim_m_s := 1.5
@export var sprint_m_s := 2.7
## At rest, at the surface. Depth and sprinting use more.
@export var air_s := 480.0
## How many things can be carried.
@export var cargo := 2

var is_played := true
## Where it wants to go, of length up to 1.
var swim := Vector3.ZERO
var sprinting := false
var air := 1.0
var health := 1.0
var carried := 0
var bleeding_s := 0

@onready var eyes: Camera3D = $Eyes
@onready var target: HectonTarget = $Eyes/Target
@onready var gear: Gear = $Eyes/Gear
@onready var world: HectonWorld = target.find_world()


func _ready() -> void:
	target.bitten.connect(_on_bitten)
	get_viewport().size_changed.connect(_sharpen)
	_sharpen()


## A graphics card draws a small window at 1080 lines, which keeps thin corals from shimmering.
func _sharpen() -> void:
	if RenderingServer.get_video_adapter_type() == RenderingDevice.DEVICE_TYPE_DISCRETE_GPU:
		get_viewport().scaling_3d_scale = clampf(1080.0 / get_window().size.y, 1.0, 1.5)


func _unhandled_input(event: InputEvent) -> void:
	if not is_played:
		return
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		turn(event.screen_relative * MOUSE_RAD_PER_PIXEL)
	elif event.is_action_pressed("lamp"):
		gear.lamp_on = not gear.lamp_on
	elif event.is_action_pressed("sonar"):
		gear.ping()
	elif event.is_action_pressed("decoy"):
		gear.throw_decoy()


func _physics_process(delta: float) -> void:
	if is_played:
		var stroke := Input.get_vector("swim_left", "swim_right", "swim_forward", "swim_back")
		swim = eyes.global_basis * Vector3(stroke.x, 0.0, stroke.y) + Vector3.UP * Input.get_axis("sink", "rise")
		sprinting = Input.is_action_pressed("sprint")
		gear.cutting = Input.is_action_pressed("cut")
		turn(Input.get_vector("look_left", "look_right", "look_up", "look_down") * STICK_RAD_S * delta)
	var wanted := swim.limit_length() * (sprint_m_s if sprinting else swim_m_s) / drag()
	var drift := Vector3.ZERO if target.sheltered else 0.6 * world.level.current_at(position)
	velocity = velocity.lerp(wanted + drift, 1.0 - exp(-5.0 * delta))
	move_and_slide()
	var water := world.level.bounds.grow(-target.radius_m)
	position = position.clamp(water.position, water.end)
	position.y = minf(position.y, world.surface_y - target.radius_m)


## Right and down, in radians.
func turn(by: Vector2) -> void:
	eyes.rotation = Vector3(clampf(eyes.rotation.x - by.y, -1.5, 1.5), eyes.rotation.y - by.x, 0.0)


func facing() -> Vector3:
	return -eyes.global_basis.z


func depth_m() -> float:
	return maxf(world.surface_y - position.y, 0.0)


func drag() -> float:
	return 1.0 + CARGO_DRAG * carried


## How far a steady swim would go on the air that is left.
func reach_m() -> float:
	return air * air_s / (1.0 + depth_m() / 120.0) * swim_m_s / drag()


func harm(cause: String, amount: float) -> void:
	if health > 0.0:
		health = maxf(health - amount, 0.0)
		hurt.emit(cause)


## One thirtieth of a second of breathing, and of telling the creatures what they could notice.
func live(tick: int) -> void:
	air = maxf(air - (1.0 + depth_m() / 120.0) * (2.0 if sprinting else 1.0) / air_s / Hecton.TICK_HZ, 0.0)
	target.health = health
	target.oxygen = air
	target.reach_m = reach_m()
	if not is_equal_approx(target.speed_m_s, sprint_m_s / drag()):
		target.speed_m_s = sprint_m_s / drag()
	if tick % Hecton.TICK_HZ == 0:
		bleeding_s = maxi(bleeding_s - 1, 0)
		if air == 0.0:
			harm("Out of air", 0.1)
		if bleeding_s % 4 == 3 and not target.sheltered:
			target.give_off(Hecton.Sense.BLOOD, 0.6)
	if tick % Gear.NOISE_TICKS == 0 and not target.sheltered:
		var effort := velocity.length() / swim_m_s
		target.give_off(Hecton.Sense.ACOUSTIC, minf(0.05 + 0.2 * effort * effort, 1.0))
		if effort > 0.5:
			target.give_off(Hecton.Sense.PRESSURE, minf(0.5 * effort, 1.0))


func _on_bitten(amount: float, _by: HectonCreature) -> void:
	bleeding_s = BLEED_S
	harm("Bitten", amount)
