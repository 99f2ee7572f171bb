@tool
class_name HectonSpecies
extends HectonMember
## Says which scene shows the creatures of one species.

## Its name in [code]species.toml[/code].
@export var species := "":
	set(value):
		species = value
		update_configuration_warnings()
## A model that faces +Z, such as a forged creature. It goes under a new [HectonCreature], unless its root is one.
@export var scene: PackedScene:
	set(value):
		scene = value
		update_configuration_warnings()
## Multiplies the size of a model that goes under a new [HectonCreature].
@export_range(0.01, 10.0, 0.01, "or_greater") var model_scale := 1.0


func _validate_property(property: Dictionary) -> void:
	_suggest_species(property)


func _get_configuration_warnings() -> PackedStringArray:
	return super() + _species_warnings(species) + PackedStringArray([] if scene else ["Give it a scene."])


func _enter() -> void:
	if _joined is HectonWorld:
		_joined._looks[species] = self if scene else null
	if not scene:
		_joined.complain("has no scene, so the species '%s' is invisible. Set its `scene`." % species, self)


func _leave() -> void:
	if _joined is HectonWorld:
		_joined._looks.erase(species)


func _instantiate() -> HectonCreature:
	var model := scene.instantiate()
	if model is HectonCreature:
		return model
	var body := HectonCreature.new()
	body.add_child(model)
	if model is Node3D:
		model.scale *= model_scale
		body._model = model
	return body
