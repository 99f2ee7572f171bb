@tool
class_name HectonBaker
extends RefCounted
## Turns a scene's static collision shapes into a level. See [method HectonSimulation.bake_level].
##
## Godot's own physics says which voxels a shape touches, so creatures avoid what the player bumps into.

## The grid is moved by this share of a voxel, so that a face between two voxels takes one of them.
const _NUDGE = 0.01

## The root of the scene that is baked.
var scene: Node

var _world: HectonSimulation
var _shapes: Array[Shape3D] = []
var _places: Array[Transform3D] = []
var _plan := Hecton.LevelPlan.new()
var _zones := PackedByteArray()
var _names := {}


func _init(world: HectonSimulation) -> void:
	_world = world
	scene = HectonMember.scene_of(world)
	_collect(scene)
	var members := HectonMember.all_of(world)
	members.sort_custom(func(a: Node, b: Node) -> bool: return String(a.name) < String(b.name))
	for kind: String in Hecton.ZONE_KINDS:
		_names[kind] = []
		for member in members:
			if member is HectonZone and member._kind() == kind:
				_names[kind].append(String(member.name))
				_zones.append_array(member._record().to_bytes())
		_plan.set(kind, _names[kind].size())


## Changes with anything that would change the level.
func digest() -> String:
	var parts := [_world.bake_voxel_m, _world.bake_bounds, _places, _zones, _names]
	for shape in _shapes:
		parts.append(PhysicsServer3D.shape_get_data(shape.get_rid()))
	return var_to_bytes(parts).hex_encode().md5_text()


## The level's file; or no bytes, after an error.
func bake(core: Variant) -> PackedByteArray:
	var fault := _lay_out()
	if fault:
		_world.complain("cannot bake: " + fault)
		return PackedByteArray()
	var names := JSON.stringify(_names.merged({"scene": digest()})).to_utf8_buffer()
	var bytes: PackedByteArray = core.bake_level(_plan.to_bytes(), _find_rock().to_byte_array(), _zones, names)
	_world._checked(core.status(), "bake_level")
	return bytes


func _collect(node: Node) -> void:
	if node is HectonZone or node is HectonCreature:
		return
	var is_static := node is StaticBody3D and not node is AnimatableBody3D
	var is_csg: bool = node.is_class("CSGShape3D") and node.is_root_shape() and node.use_collision
	if (is_static or is_csg or node.is_class("GridMap")) and node.collision_layer & _world.bake_mask:
		var place: Transform3D = _world.global_transform.affine_inverse() * node.global_transform
		if is_static:
			_add_body(node, place)
		elif is_csg and node.get_meshes():
			_add(node.get_meshes()[1].create_trimesh_shape(), place)
		elif not is_csg and node.mesh_library:
			_add_grid(node, place)
	for child in node.get_children(true):
		_collect(child)


func _add_body(body: StaticBody3D, place: Transform3D) -> void:
	for holder in body.get_shape_owners():
		for index in 0 if body.is_shape_owner_disabled(holder) else body.shape_owner_get_shape_count(holder):
			_add(body.shape_owner_get_shape(holder, index), place * body.shape_owner_get_transform(holder))


func _add_grid(grid: Node, place: Transform3D) -> void:
	for cell: Vector3i in grid.get_used_cells():
		var at := Transform3D(grid.get_cell_item_basis(cell) * grid.cell_scale, grid.map_to_local(cell))
		var listed: Array = grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for index in range(0, listed.size(), 2):
			_add(listed[index], place * at * listed[index + 1])


func _add(shape: Shape3D, place: Transform3D) -> void:
	if shape:
		_shapes.append(shape)
		_places.append(place)


## Sets the level's box, or says why it cannot.
func _lay_out() -> String:
	for kind: String in _names:
		for zone: String in _names[kind]:
			if _names[kind].count(zone) > 1:
				return "two of its %s are named '%s'. Rename one." % [kind, zone]
	var box := _world.bake_bounds.abs()
	if not box.has_volume():
		if _shapes.is_empty():
			return "the scene has no static collision shape on the layers of bake_mask. Add some, or set bake_bounds."
		for index in _shapes.size():
			var own := _places[index] * _shapes[index].get_debug_mesh().get_aabb()
			box = box.merge(own) if index else own
		box.size.y += 0.1 * box.get_longest_axis_size()
	var voxel_m := _world.bake_voxel_m
	var first := (box.position / voxel_m + Vector3.ONE * 1e-3).floor()
	var size := ((box.end / voxel_m - Vector3.ONE * 1e-3).ceil() - first).max(Vector3.ONE)
	if not (voxel_m > 0.0 and size.x * size.y * size.z <= Hecton.MAX_VOXELS):
		return "%s voxels are too many. Raise bake_voxel_m, or set bake_bounds." % size
	_plan.low = first * voxel_m
	_plan.voxel_m = voxel_m
	_plan.size_x = int(size.x)
	_plan.size_y = int(size.y)
	_plan.size_z = int(size.z)
	return ""


## Three numbers for each solid voxel. The shapes go into a space of their own, where nothing else can be hit.
func _find_rock() -> PackedInt32Array:
	var space := PhysicsServer3D.space_create()
	var bodies: Array[RID] = []
	var two_sided := {}
	for index in _shapes.size():
		var shape := _shapes[index]
		if shape is ConcavePolygonShape3D:  # or a voxel whose middle is behind a face would miss it
			if not two_sided.has(shape):
				two_sided[shape] = shape.duplicate()
				two_sided[shape].backface_collision = true
			shape = two_sided[shape]
		var body := PhysicsServer3D.body_create()
		PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
		PhysicsServer3D.body_add_shape(body, shape.get_rid())
		PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, _places[index])
		PhysicsServer3D.body_set_space(body, space)
		bodies.append(body)
	var rock := _search(PhysicsServer3D.space_get_direct_state(space))
	for made: RID in bodies + [space]:
		PhysicsServer3D.free_rid(made)
	return rock


## Halves each cube that touches a shape, down to single voxels.
func _search(space: PhysicsDirectSpaceState3D) -> PackedInt32Array:
	var size := Vector3i(_plan.size_x, _plan.size_y, _plan.size_z)
	var side := nearest_po2(size[size.max_axis_index()])
	var cubes: Array[Vector3i] = [Vector3i.ZERO]
	var query := PhysicsShapeQueryParameters3D.new()
	while true:
		var probe := BoxShape3D.new()
		probe.size = Vector3.ONE * side * _plan.voxel_m
		probe.margin = 0.001
		query.shape = probe
		var touching: Array[Vector3i] = []
		for cube in cubes:
			query.transform = Transform3D(Basis(), _plan.low + (Vector3(cube) + Vector3.ONE * (side / 2.0 + _NUDGE)) * _plan.voxel_m)
			if space.intersect_shape(query, 1):
				touching.append(cube)
		cubes = touching
		if side == 1:
			break
		side >>= 1
		cubes = []
		for cube in touching:
			for corner in 8:
				var part := cube + Vector3i(corner & 1, corner >> 1 & 1, corner >> 2) * side
				if part.x < size.x and part.y < size.y and part.z < size.z:
					cubes.append(part)
	var rock := PackedInt32Array()
	for cube in cubes:
		rock.append_array([cube.x, cube.y, cube.z])
	return rock
