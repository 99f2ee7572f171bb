@tool
class_name HectonZone
extends HectonMember
## The base of the boxes that are baked into a level. The level knows each by its node's name.
##
## Shapes under a zone do not become rock, so put a door's own body there.

## The box, about this node. The level takes the box round it that is aligned with the world's axes.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var size := Vector3(2.0, 2.0, 2.0):
	set(value):
		size = value.abs()
		_outline()

var _sketch: HectonSketch


func _notification(what: int) -> void:
	if what == NOTIFICATION_READY and (Engine.is_editor_hint() or get_tree().debug_navigation_hint):
		_sketch = HectonSketch.new()
		add_child(_sketch, false, INTERNAL_MODE_BACK)
		_outline()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := super()
	var file := FileAccess.get_file_as_bytes(find_world()._level_path()) if find_world() else PackedByteArray()
	if file and not String(name) in HectonLevel.new(file).names(_kind()):
		warnings.append("It is not in the level. Press Bake level on the world.")
	return warnings


func _outline() -> void:
	if _sketch:
		_sketch.draw_box(AABB(-size / 2.0, size), _kind() == "currents")


## Its place in the level's list, or -1 after an error.
func _number() -> int:
	var known := _joined.level.names(_kind())
	if not String(name) in known:
		_joined.complain("is not among the level's %s, which are %s. Bake the level again, or rename it." % [_kind(), known], self)
	return known.find(String(name))


## One of Hecton.ZONE_KINDS.
func _kind() -> String:
	return ""


func _record() -> Hecton.Zone:
	var zone := Hecton.Zone.new()
	var box := in_world() * AABB(-size / 2.0, size)
	zone.low = box.position
	zone.high = box.end
	return zone
