@tool
class_name HectonSite
extends HectonMember
## A lair that hunters come from, a place where grazers feed, or a refuge for a target in trouble.

@export var kind := Hecton.SiteKind.LAIR:
	set(value):
		kind = value
		if _is_placed():
			_place()


func _table() -> StringName:
	return &"sites"


func _place() -> void:
	_joined.set_site(slot, kind, in_world().origin)


func _leave() -> void:
	if _joined.is_running():
		_joined.set_site(slot, Hecton.SiteKind.NONE, Vector3.ZERO)
