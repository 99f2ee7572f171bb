@tool
class_name HectonCurrent
extends HectonZone
## Water that flows along this node's +Z, and carries creatures and scents. Bake again after changing it.
##
## To push the player with it, add [method HectonLevel.current_at] to their velocity.

@export_range(0.0, 5.0, 0.01, "or_greater", "suffix:m/s") var speed_m_s := 1.0


func _kind() -> String:
	return "currents"


func _place() -> void:
	_number()


func _record() -> Hecton.Zone:
	var zone := super()
	zone.velocity = in_world().basis.z.normalized() * speed_m_s
	return zone
