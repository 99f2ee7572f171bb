@tool
class_name HectonFlood
extends HectonZone
## A room that creatures can use only below its waterline.

## From 0, dry, to 1.
@export_range(0.0, 1.0) var fill := 1.0:
	set(value):
		fill = clampf(value, 0.0, 1.0)
		if _is_placed() and not _restoring:
			_place()

var _restoring := false


func _kind() -> String:
	return "floods"


func _place() -> void:
	var number := _number()
	if number >= 0:
		_joined.set_flood(number, fill)


func _restore() -> void:
	var number := _number()
	_restoring = true
	fill = _joined.level.zones(_kind())[number].value if number >= 0 else fill
	_restoring = false
