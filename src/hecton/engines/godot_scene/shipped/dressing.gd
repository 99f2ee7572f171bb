@tool
extends Node3D
## Draws tens of thousands of corals, plants and stones in a few calls: one for each asset and level of detail.
##
## Each child is an asset, whose metadata has its four meshes; the last is its impostor, if it has one. Hide a child to hide that asset.
## Near the camera, each large stand of an asset that has a [code]body[/code] gets an unseen copy of that scene, to collide with.

const LEVELS := 4
const GROUP := 7 ## Floats for each group of instances: its asset, first, count, radius and middle.
const ROW := 12 ## Floats for each instance.
const SLACK_M := 2.0 ## How far the camera may move before the instances are dealt out again.
const SMALLEST_RADII := 75.0 ## What is farther away than this many of its own radii is not drawn.
const TOUCH_M := 4.0 ## What is solid has its body from this near.

@export var stands: Resource
@export var lod_radii := Vector3(3, 9, 17) ## How many of its own radii away a thing takes LOD1, LOD2 and its card.
@export var far_m := 64.0
@export var solid_radius_m := 1.0 ## What is smaller stops nothing.

var _decks := {}  # each resource's instances, groups and cells
var _batches: Array[MultiMesh] = []
var _bodies := {}  # by pose
var _dealt_at := Vector3.INF


func _ready() -> void:
	set_deck(stands, true)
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


## Shows or hides more stands, such as those of one tile of the ground.
func set_deck(deck: Resource, is_shown: bool) -> void:
	if is_shown == _decks.has(deck):
		return
	_dealt_at = Vector3.INF
	if is_shown:
		var tables: Array = ["instances", "groups", "cells"].map(deck.get_meta)
		_decks[deck] = [tables[0].to_float32_array(), tables[1].to_float32_array(), tables[2].to_int32_array()]
	else:
		_decks.erase(deck)


func _process(_delta: float) -> void:
	var camera := preload("viewer.gd").camera_of(self)
	if camera and to_local(camera.global_position).distance_to(_dealt_at) > SLACK_M:
		deal(to_local(camera.global_position))


## Chooses what to draw for an eye at this place.
func deal(eye: Vector3) -> void:
	_dealt_at = eye
	var rows: Array[PackedFloat32Array] = []
	rows.resize(_batches.size())
	var near := {}
	for deck: Resource in _decks:
		_deal_from(deck, eye, rows, near)
	if not Engine.is_editor_hint():
		_embody(near)
	for index in _batches.size():
		@warning_ignore("integer_division")
		_batches[index].instance_count = rows[index].size() / ROW
		if not rows[index].is_empty():
			_batches[index].buffer = rows[index]


func _deal_from(deck: Resource, eye: Vector3, rows: Array[PackedFloat32Array], near: Dictionary) -> void:
	var instances: PackedFloat32Array = _decks[deck][0]
	var groups: PackedFloat32Array = _decks[deck][1]
	var cells: PackedInt32Array = _decks[deck][2]
	var size: Vector2i = deck.get_meta("size")
	var cell_m: float = deck.get_meta("cell_m")
	var here: Vector2 = (Vector2(eye.x, eye.z) - deck.get_meta("corner")) / cell_m
	var reach := far_m / cell_m
	for x in range(maxi(0, floori(here.x - reach)), mini(size.x, ceili(here.x + reach))):
		var first := x * size.y + clampi(floori(here.y - reach), 0, size.y)
		var last := x * size.y + clampi(ceili(here.y + reach), 0, size.y)
		for at in range(cells[first] * GROUP, cells[last] * GROUP, GROUP):
			var apart := eye.distance_to(Vector3(groups[at + 4], groups[at + 5], groups[at + 6]))
			var radii := (apart - 0.5 * cell_m) / groups[at + 3]
			if apart < far_m + groups[at + 3] and radii < SMALLEST_RADII:
				var level := int(radii > lod_radii.x) + int(radii > lod_radii.y) + int(radii > lod_radii.z)
				var start := int(groups[at + 1]) * ROW
				var run := instances.slice(start, start + int(groups[at + 2]) * ROW)
				rows[int(groups[at]) * LEVELS + level].append_array(run)
				if groups[at + 3] >= solid_radius_m and apart < groups[at + 3] + cell_m + TOUCH_M:
					for row in range(0, run.size(), ROW):
						near[_pose(run, row)] = get_child(int(groups[at]))


func _pose(run: PackedFloat32Array, row: int) -> Transform3D:
	var column := func(at: int) -> Vector3: return Vector3(run[row + at], run[row + at + 4], run[row + at + 8])
	return Transform3D(column.call(0), column.call(1), column.call(2), column.call(3))


## [param near] has the asset at each pose.
func _embody(near: Dictionary) -> void:
	for pose: Transform3D in _bodies.keys():
		if not near.has(pose):
			_bodies[pose].queue_free()
			_bodies.erase(pose)
	for pose: Transform3D in near:
		var asset: Node3D = near[pose]
		if asset.visible and asset.has_meta("body") and not _bodies.has(pose):
			var body: Node3D = asset.get_meta("body").instantiate()
			body.transform = pose
			body.hide()
			asset.add_child(body)
			_bodies[pose] = body
