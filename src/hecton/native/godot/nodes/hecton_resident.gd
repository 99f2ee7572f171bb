@tool
class_name HectonResident
extends HectonMember
## The home of one creature, which is there from the start.

## Its name in [code]species.toml[/code].
@export var species := "":
	set(value):
		species = value
		update_configuration_warnings()
## Below this quality, it lies dormant.
@export_range(0.0, 1.0) var from_quality := 0.0

# The HectonCore that it is in, so that moving this node in the tree makes no second creature.
var _spawned_in := 0


func _validate_property(property: Dictionary) -> void:
	_suggest_species(property)


func _get_configuration_warnings() -> PackedStringArray:
	return super() + _species_warnings(species)


func _restore() -> void:
	_spawned_in = _joined._core.get_instance_id()


func _place() -> void:
	if _spawned_in == _joined._core.get_instance_id():
		return
	_restore()
	if species in _joined.species_names():
		_joined.spawn(_joined.species_id(species), in_world().origin, from_quality)
	else:
		_joined.complain("names no species: '%s'. Choose from %s." % [species, ", ".join(_joined.species_names())], self)
