@tool
class_name HectonObstacle
extends HectonMember
## A moving ball that paths go round, such as a submarine.

@export_range(0.05, 20.0, 0.05, "or_greater", "suffix:m") var radius_m := 1.0


func _table() -> StringName:
	return &"obstacles"


func _report() -> void:
	_joined.set_obstacle(slot, in_world().origin, radius_m)


func _leave() -> void:
	if _joined.is_running():
		_joined.set_obstacle(slot, Vector3.ZERO, 0.0)
