class_name Wreck
extends RefCounted
## A sealed, dry room that floods once its door is cut, and tells the whole reef so.

const SILT_S = 50.0

## Since the door was cut, or -1.
var open_ticks := -1

var _world: HectonWorld
var _inside: AABB
var _flood_s: float
var _hinge: Node3D


func _init(world: HectonWorld, room: Node3D, door: Node3D) -> void:
	_world = world
	_inside = AABB(room.get_meta("low"), room.get_meta("high") - room.get_meta("low"))
	_flood_s = room.get_meta("flood_s")
	_hinge = door.get_node_or_null(door.get_meta("hinge", NodePath()))


func breach() -> void:
	open_ticks = 0
	_world.set_door(0, true)
	_world.set_pressure(0, 2.0)
	_world.stimulate(Hecton.Sense.PRESSURE, _inside.get_center(), 2.0, 0)


func run() -> void:
	if _hinge:
		var limits: Vector2 = _hinge.get_meta("range_deg")
		var widest := limits.y if absf(limits.y) > absf(limits.x) else limits.x
		_hinge.basis = Basis(_hinge.get_meta("axis"), deg_to_rad(widest) * smoothstep(0.0, 60.0, open_ticks))
		# Its collider goes, or it would pin the diver under it as it falls.
		_hinge.process_mode = Node.PROCESS_MODE_INHERIT if open_ticks < 0 else Node.PROCESS_MODE_DISABLED
	if open_ticks < 0:
		return
	open_ticks += 1
	var seconds := float(open_ticks) / Hecton.TICK_HZ
	if open_ticks % Hecton.TICK_HZ == 0 and seconds < _flood_s + 1.0:
		_world.set_flood(0, minf(seconds / _flood_s, 1.0))
		_world.stimulate(Hecton.Sense.HULL_VIBRATION, _inside.get_center(), 0.6, 0)
		if seconds >= _flood_s:
			_world.set_pressure(0, 0.0)


func is_flooding() -> bool:
	return open_ticks >= 0 and open_ticks <= (_flood_s + 1.0) * Hecton.TICK_HZ


func holds(point: Vector3) -> bool:
	return _inside.has_point(point)


## How much the silt that it stirred up clouds the water at a point.
func murk_at(point: Vector3) -> float:
	var fresh := 0.0 if open_ticks < 0 else maxf(1.0 - open_ticks / SILT_S / Hecton.TICK_HZ, 0.0)
	return 0.7 * fresh * clampf(2.0 - point.distance_to(_inside.get_center()) / 16.0, 0.0, 1.0)
