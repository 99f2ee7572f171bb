@tool
extends Node3D
## Draws tens of thousands of corals, plants and stones in a few calls: one for each asset and level of detail.
##
## Each child is an asset, whose metadata has its four meshes; the last is its impostor, if it has one. Hide a child to hide that asset.

const LEVELS := 4
const GROUP := 7 ## Floats for each group of instances: its asset, first, count, radius and middle.
const ROW := 12 ## Floats for each instance.
const SLACK_M := 2.0 ## How far the camera may move before the instances are dealt out again.
const SMALLEST_RADII := 75.0 ## What is farther away than this many of its own radii is not drawn.

@export var stands: Resource
@export var lod_radii := Vector3(3, 9, 17) ## How many of its own radii away a thing takes LOD1, LOD2 and its card.
@export var far_m := 64.0

var _instances: PackedFloat32Array
var _groups: PackedFloat32Array
var _cells: PackedInt32Array
var _batches: Array[MultiMesh] = []
var _dealt_at := Vector3.INF


func _ready() -> void:
	_instances = (stands.get_meta("instances") as PackedByteArray).to_float32_array()
	_groups = (stands.get_meta("groups") as PackedByteArray).to_float32_array()
	_cells = (stands.get_meta("cells") as PackedByteArray).to_int32_array()
	for asset in get_children():
		var meshes: Array = asset.get_meta("meshes", [])
		for level in meshes.size():
			var batch := MultiMeshInstance3D.new()
			batch.multimesh = MultiMesh.new()
			batch.multimesh.transform_format = MultiMesh.TRANSFORM_3D
			batch.multimesh.mesh = meshes[level]
			batch.extra_cull_margin = 4.0
			if level == LEVELS - 1:
				batch.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
			asset.add_child(batch)
			_batches.append(batch.multimesh)


func _process(_delta: float) -> void:
	var camera := preload("viewer.gd").camera_of(self)
	if camera and to_local(camera.global_position).distance_to(_dealt_at) > SLACK_M:
		deal(to_local(camera.global_position))


## Chooses what to draw for an eye at this place.
func deal(eye: Vector3) -> void:
	_dealt_at = eye
	var rows: Array[PackedFloat32Array] = []
	rows.resize(_batches.size())
	var size: Vector2i = stands.get_meta("size")
	var cell_m: float = stands.get_meta("cell_m")
	var here: Vector2 = (Vector2(eye.x, eye.z) - stands.get_meta("corner")) / cell_m
	var reach := far_m / cell_m
	for x in range(maxi(0, floori(here.x - reach)), mini(size.x, ceili(here.x + reach))):
		var first := x * size.y + clampi(floori(here.y - reach), 0, size.y)
		var last := x * size.y + clampi(ceili(here.y + reach), 0, size.y)
		for at in range(_cells[first] * GROUP, _cells[last] * GROUP, GROUP):
			var apart := eye.distance_to(Vector3(_groups[at + 4], _groups[at + 5], _groups[at + 6]))
			var radii := (apart - 0.5 * cell_m) / _groups[at + 3]
			if apart < far_m + _groups[at + 3] and radii < SMALLEST_RADII:
				var level := int(radii > lod_radii.x) + int(radii > lod_radii.y) + int(radii > lod_radii.z)
				var start := int(_groups[at + 1]) * ROW
				var run := _instances.slice(start, start + int(_groups[at + 2]) * ROW)
				rows[int(_groups[at]) * LEVELS + level].append_array(run)
	for index in _batches.size():
		@warning_ignore("integer_division")
		_batches[index].instance_count = rows[index].size() / ROW
		if not rows[index].is_empty():
			_batches[index].buffer = rows[index]
