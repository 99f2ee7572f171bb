@tool
extends Node3D
## Keeps the ground's tiles loaded round the camera, with their collision and dressing. They are read on other threads.
##
## Tiles come in square groups. A group that is within [member reach_m] is drawn tile by tile, and one that is only within
## [member horizon_m] as one far mesh. Any two meshes meet with no crack.

## Emitted when a tile has its nodes, and before they are freed.
signal tile_loaded(tile: Vector2i, node: Node3D)
signal tile_dropping(tile: Vector2i, node: Node3D)

const SLACK_M := 8.0 ## How far anything moves before the tiles are chosen again.
const LOD_TILES := [0.4, 1.2] ## How many tiles away the ground takes its second and third level of detail.

@export_dir var folder := ""
@export var material: Material
## Tiles this near are solid and dressed.
@export var reach_m := 80.0
## How far the ground is drawn.
@export var horizon_m := 400.0
## Bodies that need solid ground round them, wherever the camera is.
@export var followed: Array[Node3D] = []
@export_flags_3d_physics var collision_layer := 1
@export_group("Grid")
@export var corner := Vector2.ZERO
@export var tile_m := 64.0
@export var group := 4

var _nodes := {}  # by file; null where there is no such file
var _waiting := {}
var _wanted := {}  # each file's tile or group
var _chosen_at: Array[Vector3] = []


func _process(_delta: float) -> void:
	var eyes: Array[Vector3] = []
	for body: Node3D in [preload("viewer.gd").camera_of(self)] + followed:
		if is_instance_valid(body) and body.is_inside_tree():
			eyes.append(to_local(body.global_position))
	var moved := 0.0 if eyes.size() == _chosen_at.size() else INF
	for index in mini(eyes.size(), _chosen_at.size()):
		moved = maxf(moved, eyes[index].distance_to(_chosen_at[index]))
	if moved > SLACK_M or _waiting:
		follow(eyes, moved > 0.5 * tile_m)


## Chooses the tiles for these places. With [param at_once] it waits for them, as after a jump.
func follow(eyes: Array[Vector3], at_once := false) -> void:
	_chosen_at = eyes
	_choose(eyes)
	for file: String in _wanted:
		if not (_nodes.has(file) or _waiting.has(file)):
			if ResourceLoader.exists(file) and ResourceLoader.load_threaded_request(file) == OK:
				_waiting[file] = true
			else:
				_nodes[file] = null
	for file: String in _waiting.keys():
		if at_once or ResourceLoader.load_threaded_get_status(file) != ResourceLoader.THREAD_LOAD_IN_PROGRESS:
			_waiting.erase(file)
			_add(file, ResourceLoader.load_threaded_get(file))
	# Nothing goes, and nothing new shows, until all that is wanted has come. So there is never a hole or a double.
	if _waiting.is_empty():
		for file: String in _nodes.keys():
			if not _wanted.has(file):
				_drop(file)
	for file: String in _nodes:
		if _nodes[file]:
			_adjust(_nodes[file], eyes)


func _apart(eyes: Array[Vector3], cell: Vector2i, side_m: float) -> float:
	var least := INF
	for eye in eyes:
		var off := (Vector2(eye.x, eye.z) - corner - (Vector2(cell) + Vector2(0.5, 0.5)) * side_m).abs()
		least = minf(least, Vector2(maxf(off.x - 0.5 * side_m, 0.0), maxf(off.y - 0.5 * side_m, 0.0)).length())
	return least


func _choose(eyes: Array[Vector3]) -> void:
	_wanted = {}
	var side_m := tile_m * group
	var most_m := maxf(horizon_m, reach_m + 2.0 * SLACK_M)
	for eye in eyes:
		var at := (Vector2(eye.x, eye.z) - corner) / side_m
		for x in range(floori(at.x - most_m / side_m), floori(at.x + most_m / side_m) + 1):
			for z in range(floori(at.y - most_m / side_m), floori(at.y + most_m / side_m) + 1):
				var apart := _apart(eyes, Vector2i(x, z), side_m)
				if apart < reach_m + 2.0 * SLACK_M:
					for member in group * group:
						@warning_ignore("integer_division")
						var tile := Vector2i(x, z) * group + Vector2i(member % group, member / group)
						_wanted["%s/tile_%d_%d.tres" % [folder, tile.x, tile.y]] = tile
				elif apart < horizon_m:
					_wanted["%s/far_%d_%d.tres" % [folder, x, z]] = Vector2i(x, z)


func _add(file: String, data: Resource) -> void:
	if not data:
		push_error("%s is damaged, so there is no ground there. Run `hecton scene` again." % file)
		_nodes[file] = null
	elif _wanted.has(file):
		var node := MeshInstance3D.new()
		node.name = file.get_file().get_basename()
		node.material_override = material
		node.visible = false
		node.set_meta("data", data)
		node.set_meta("tile", _wanted[file])
		add_child(node)
		_nodes[file] = node
		if data.has_meta("cells"):
			tile_loaded.emit(_wanted[file], node)


func _drop(file: String) -> void:
	var node: MeshInstance3D = _nodes[file]
	_nodes.erase(file)
	if node:
		if node.get_meta("data").has_meta("cells"):
			tile_dropping.emit(node.get_meta("tile"), node)
		_set_near(node, false)
		remove_child(node)
		node.queue_free()


func _adjust(node: MeshInstance3D, eyes: Array[Vector3]) -> void:
	var data: Resource = node.get_meta("data")
	var lods: Array = data.get_meta("lods")
	var apart := _apart(eyes, node.get_meta("tile"), tile_m)
	var level := int(apart > LOD_TILES[0] * tile_m) + int(apart > LOD_TILES[1] * tile_m)
	node.mesh = lods[mini(level, lods.size() - 1)] if lods else null
	node.visible = node.visible or _waiting.is_empty()
	_set_near(node, data.has_meta("cells") and apart < reach_m + SLACK_M)


func _set_near(node: MeshInstance3D, is_near: bool) -> void:
	var data: Resource = node.get_meta("data")
	var dressing := get_node_or_null("../Dressing")
	if dressing:
		dressing.set_deck(data, is_near)
	var body := node.get_node_or_null("Body")
	if body and not is_near:
		body.free()
	elif is_near and not body and data.has_meta("collision"):
		var shape := CollisionShape3D.new()
		shape.shape = data.get_meta("collision").create_trimesh_shape()
		var solid := StaticBody3D.new()
		solid.name = "Body"
		solid.collision_layer = collision_layer
		solid.add_child(shape)
		node.add_child(solid)
