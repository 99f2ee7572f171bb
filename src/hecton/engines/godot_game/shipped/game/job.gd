class_name Job
extends RefCounted
## One thing to do at a marker of the scene: ore to cut and bring home, the wreck's door, or its salvage.

enum Stage { FIXED, FREE, CARRIED, DONE }

var title: String
var marker: Node3D
var is_door: bool
var cut_s: float
var left_s: float
var stage := Stage.FIXED:
	set(value):
		stage = value
		marker.visible = is_door or stage < Stage.CARRIED
		marker.process_mode = Node.PROCESS_MODE_INHERIT if marker.visible else Node.PROCESS_MODE_DISABLED


func _init(named: String, at: Node3D, door := false) -> void:
	title = named
	marker = at
	is_door = door
	cut_s = at.get_meta("cut_s", 0.0)
	left_s = cut_s
	stage = Stage.FIXED if cut_s > 0.0 else Stage.FREE


func is_in_reach(point: Vector3) -> bool:
	return marker.global_position.distance_to(point) <= Gear.REACH_M
