@tool
class_name HectonDoor
extends HectonZone
## A box that creatures cannot pass while it is shut.

## Emitted when [member open] changes, by loading a save too.
signal toggled(is_open: bool)

@export var open := false:
	set(value):
		if value == open:
			return
		open = value
		if _is_placed() and not _restoring:
			_place()
		toggled.emit(open)

var _restoring := false


func _kind() -> String:
	return "doors"


func _place() -> void:
	var number := _number()
	if number >= 0:
		_joined.set_door(number, open)


func _restore() -> void:
	var number := _number()
	_restoring = true
	open = _joined.level.zones(_kind())[number].value >= 1.0 if number >= 0 else open
	_restoring = false
