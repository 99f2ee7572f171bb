@tool
class_name HectonMember
extends Node3D
## The base of every node that puts something into a Hecton world.

## The world that it belongs to. With none, it is the nearest one above this node, or else the only one in the tree.
@export var world: HectonSimulation

## Its number in the world's table of such things, or -1 while it is in no world.
var slot := -1

var _joined: HectonSimulation


## Every member of [param simulation] in its scene, in the order of the tree.
static func all_of(simulation: HectonSimulation) -> Array[HectonMember]:
	var found: Array[HectonMember] = []
	for node in scene_of(simulation).find_children("*", "Node3D", true, false):
		if node is HectonMember and node.find_world() == simulation:
			found.append(node)
	return found


## The root of the scene that is being edited or played.
static func scene_of(node: Node) -> Node:
	var edited := node.get_tree().edited_scene_root if node.is_inside_tree() else null
	while node != edited and node.get_parent() and node.get_parent() != node.get_window():
		node = node.get_parent()
	return node


## The world that it belongs to, or null.
func find_world() -> HectonSimulation:
	var above: Node = world if world else get_parent()
	while above and not above is HectonSimulation:
		above = above.get_parent()
	var worlds: Array = get_tree().get_nodes_in_group(HectonSimulation.GROUP) if is_inside_tree() else []
	return above if above else worlds[0] if worlds.size() == 1 else null


## Its place and turn in the world node's space.
func in_world() -> Transform3D:
	return (_joined if _joined else find_world()).global_transform.affine_inverse() * global_transform


# In _notification and not _ready, which a script that extends a member would hide.
func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	if what == NOTIFICATION_POST_ENTER_TREE and is_node_ready() or what == NOTIFICATION_READY:
		_join()
	elif what == NOTIFICATION_EXIT_TREE and _joined:
		_joined.started.disconnect(_place)
		_joined.loaded.disconnect(_restore)
		_joined.ticking.disconnect(_report)
		_leave()
		_joined.free_slot(_table(), slot)
		_joined = null
		slot = -1


func _get_configuration_warnings() -> PackedStringArray:
	return [] if find_world() or not get_tree().get_nodes_in_group(HectonSimulation.GROUP) else ["Set its world."]


func _join() -> void:
	_joined = find_world()
	if not _joined:
		push_error("%s belongs to no world. Add a HectonWorld to the scene, or set its `world`." % get_path())
		return
	slot = _joined.take_slot(_table(), self) if _table() else -1
	_joined.started.connect(_place)
	_joined.loaded.connect(_restore)
	_joined.ticking.connect(_report)
	_enter()
	if _joined.is_running():
		_place()


func _is_placed() -> bool:
	return _joined and _joined.is_running()


func _species_warnings(species: String) -> PackedStringArray:
	var known := find_world().species_names() if find_world() else PackedStringArray()
	return [] if species in known or known.is_empty() else ["Choose a species: %s." % ", ".join(known)]


func _suggest_species(property: Dictionary) -> void:
	if property.name == "species" and Engine.is_editor_hint() and find_world():
		property.hint = PROPERTY_HINT_ENUM_SUGGESTION
		property.hint_string = ",".join(find_world().species_names())


## The table in which it needs a number, if any.
func _table() -> StringName:
	return &""


## It has found its world, which may not be running.
func _enter() -> void:
	pass


## A new world has to be told of it.
func _place() -> void:
	pass


## A save has been loaded.
func _restore() -> void:
	pass


## A tick is about to run.
func _report() -> void:
	pass


func _leave() -> void:
	pass
