@tool
class_name HectonPath
extends RefCounted
## A way through the water, from [method HectonNavigation.find_path] or [method HectonWorld.find_path].

## Emitted once [member state] is no longer pending.
signal finished

const _MOST_LEGS = 256

## [code]FOUND[/code] and the rougher [code]SHED[/code] reach the goal, and [code]PARTIAL[/code] stops short of it.
var state := Hecton.PathState.PENDING
## The corners to swim through, in the world node's space. The start is not among them.
var points := PackedVector3Array()

var _slot := -1
var _legs := 0
var _goal: Vector3
var _radius_m: float


## Whether it reaches the goal.
func is_found() -> bool:
	return state in [Hecton.PathState.FOUND, Hecton.PathState.SHED, Hecton.PathState.ARRIVED]


func _ask(world: HectonSimulation, from: Vector3, to: Vector3, radius_m: float) -> void:
	_slot = world.take_slot(&"host_paths", self) if _slot < 0 else _slot
	_goal = to
	_radius_m = radius_m
	_legs += 1
	if world.request_path(_slot, from, to, radius_m):
		_end(world, Hecton.PathState.IDLE)


## After a tick. The planner gives a long path a leg at a time, so the next is asked for from where one ends.
func _advance(world: HectonSimulation) -> void:
	var leg := world.read_requested_path(_slot)
	if leg.state == Hecton.PathState.PENDING:
		return
	points.append_array(leg.points)
	if leg.state == Hecton.PathState.PARTIAL and leg.points and _legs < _MOST_LEGS:
		_ask(world, points[-1], _goal, _radius_m)
	else:
		_end(world, leg.state)


func _end(world: HectonSimulation, outcome: Hecton.PathState) -> void:
	world.free_slot(&"host_paths", _slot)
	state = outcome
	finished.emit()
