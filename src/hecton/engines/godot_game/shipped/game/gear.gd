class_name Gear
extends Node3D
## The lamp, sonar, cutter and decoys. All but the decoys share one battery, and each tells the creatures something.

signal pinged
signal threw

const REACH_M = 2.5
const NOISE_TICKS = 15
const PING_TICKS = 60
## What half a second of the cutter does to a creature.
const BURN = 0.03

## One charge runs the lamp this long, or the cutter for `cutter_s`, or the sonar for `pings`.
@export var lamp_s := 700.0
@export var cutter_s := 220.0
@export var pings := 60
@export var decoys := 2

var power := 1.0
var lamp_on := false
var cutting := false
var decoys_left := 2
var ticks_to_ping := 0

@onready var target: HectonTarget = $"../Target"
@onready var world: HectonWorld = target.find_world()
@onready var decoy := Decoy.new()


func _ready() -> void:
	decoy.world = world
	add_child(decoy)


func _process(_delta: float) -> void:
	$Lamp.visible = lamp_on and has_power()
	# Eyes that are used to daylight hardly notice it.
	$Lamp.light_energy = lerpf(0.5, 5.0, smoothstep(0.3, 1.0, (world.surface_y - global_position.y) / world.twilight_m))
	$Arc.visible = is_cutting()
	$Arc.light_energy = randf_range(0.4, 1.0)
	$Hand.position.z = -0.39 if is_cutting() else -0.36


func has_power() -> bool:
	return power > 0.0 and not target.sheltered


func is_cutting() -> bool:
	return cutting and has_power()


func ping() -> void:
	if has_power() and ticks_to_ping == 0:
		ticks_to_ping = PING_TICKS
		power -= 1.0 / pings
		target.give_off(Hecton.Sense.SONAR_PING)
		pinged.emit()


func throw_decoy() -> void:
	if decoys_left > 0 and decoy.ticks_left == 0:
		decoys_left -= 1
		decoy.launch(global_position, -global_basis.z)
		threw.emit()


func run(tick: int) -> void:
	ticks_to_ping = maxi(ticks_to_ping - 1, 0)
	var is_lit := lamp_on and has_power()
	target.lamp = 1.0 if is_lit else 0.4 if is_cutting() else 0.0
	if is_cutting() and tick % NOISE_TICKS == 0:
		target.give_off(Hecton.Sense.ACOUSTIC, 0.65)
		target.give_off(Hecton.Sense.TOOL_HEAT)
		_burn_creatures()
	power = maxf(power - (float(is_lit) / lamp_s + float(is_cutting()) / cutter_s) / Hecton.TICK_HZ, 0.0)
	target.power = power
	decoy.run()


func _burn_creatures() -> void:
	for creature in world.get_creatures():
		var view := creature.view()
		var way := creature.global_position - global_position
		var is_ahead := way.normalized().dot(-global_basis.z) > 0.6
		if is_ahead and way.length() < REACH_M + view.radius_m and not view.flags & Hecton.CreatureFlags.DEAD:
			creature.wound(BURN, target)
