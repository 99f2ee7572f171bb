@tool
class_name HectonSchool
extends HectonMember
## A school of fish that lives round this point, drawn as one [MultiMesh].

## Emitted when the school bursts apart. [param hunter] is null if something else frightened it.
signal scattered(hunter: HectonCreature)

const _FLOATS_EACH = 20

## One fish, facing +Z. The red of [code]INSTANCE_CUSTOM[/code] gives its shader a phase from 0 to 1.
@export var mesh: Mesh:
	set(value):
		mesh = value
		update_configuration_warnings()
		if _fish:
			_fish.multimesh.mesh = mesh
@export_range(1, 5000, 1, "or_greater") var fish := 400
## The school's radius.
@export_range(0.5, 30.0, 0.1, "or_greater", "suffix:m") var spread_m := 4.0
## Below this quality, it is left out.
@export_range(0.0, 1.0) var from_quality := 0.0
## Multiplies the size of the mesh.
@export_range(0.01, 10.0, 0.01, "or_greater") var model_scale := 1.0
## Further than this from the camera, the school is not drawn.
@export_range(1.0, 500.0, 1.0, "or_greater", "suffix:m") var visible_m := 70.0

var _fish: MultiMeshInstance3D


## The node that draws the fish, once the game runs.
func get_fish() -> MultiMeshInstance3D:
	return _fish


func _get_configuration_warnings() -> PackedStringArray:
	return super() + PackedStringArray([] if mesh else ["Give it the mesh of one fish."])


func _table() -> StringName:
	return &"schools"


func _enter() -> void:
	if not mesh:
		_joined.complain("has no mesh, so its fish are invisible. Set its `mesh`.", self)
	if not _fish:
		_fish = MultiMeshInstance3D.new()
		_fish.multimesh = MultiMesh.new()
		_fish.multimesh.transform_format = MultiMesh.TRANSFORM_3D
		_fish.multimesh.use_colors = true  # without them, the Compatibility renderer drops the mesh's own
		_fish.multimesh.use_custom_data = true
		_fish.multimesh.mesh = mesh
		_fish.top_level = true
		_fish.gi_mode = GeometryInstance3D.GI_MODE_DISABLED
		_fish.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
		add_child(_fish, false, INTERNAL_MODE_BACK)
	if _joined is HectonWorld:
		_joined._schools.append(self)


func _place() -> void:
	_joined.set_school(slot, in_world().origin, fish, spread_m, from_quality)


func _leave() -> void:
	if _joined is HectonWorld:
		_joined._schools.erase(self)
	if _joined.is_running():
		_joined.set_school(slot, Vector3.ZERO, 0.0, spread_m)


func _show(buffer: PackedFloat32Array, bounds: AABB) -> void:
	if not _joined:
		return
	@warning_ignore("integer_division")
	var count := buffer.size() / _FLOATS_EACH
	_fish.global_transform = _joined.global_transform
	_fish.visibility_range_end = visible_m + bounds.get_longest_axis_size() / 2.0
	_fish.multimesh.custom_aabb = bounds.grow(model_scale * (mesh.get_aabb().get_longest_axis_size() if mesh else 1.0))
	if _fish.multimesh.instance_count != count:
		_fish.multimesh.instance_count = count
	if count:
		_fish.multimesh.buffer = buffer


func _hear(event: Hecton.Event) -> void:
	if event.kind == Hecton.EventKind.SCATTER:
		scattered.emit(_joined.get_creature(event.creature))
