@tool
class_name HectonSimulation
extends HectonCalls
## Hecton's world with nothing added: the same calls as in C, and no tick until you call [method step].
##
## Most games use [HectonWorld], which steps by itself and shows its creatures.

## Emitted once [method start] has made a new world.
signal started
## Emitted once a save has taken the place of the running world.
signal loaded
## Emitted before each tick of a [HectonWorld], for what must be reported every time.
@warning_ignore("unused_signal")
signal ticking

const GROUP = &"hecton_worlds"
const _EXPORT_AGAIN = "Run `hecton export --into` on this project"
const _TOOL_BUTTON = 39  # Godot 4.3 has no name for this hint

## The level. With none, it is the one that [code]hecton export --into[/code] wrote.
@export_file("*.hlevel", "*.bytes") var level_file := "":
	set(path):
		level_file = path
		update_configuration_warnings()
## The species. With none, they are the ones that [code]hecton export --into[/code] wrote.
@export_file("*.hspecies", "*.bytes") var species_file := ""
## The same seed, quality and commands give the same game on every platform.
@export var random_seed := 1
## How much of the ecology is awake at the start. It changes cost, never difficulty.
@export_range(0.0, 1.0) var quality := 0.45
## Whether to call [method start] on entering the tree.
@export var auto_start := true
## In a tiled level, how far round each target [method stream] keeps tiles loaded. 0 leaves that to you.
@export_range(0, 1024, 1, "or_greater", "suffix:m") var tile_reach_m := 128

@export_group("Baking", "bake_")
## The side of the cubes that the level is cut into. Make it at most a fifth of the narrowest gap that matters.
@export_range(0.05, 8.0, 0.05, "or_greater", "suffix:m") var bake_voxel_m := 1.0
## The level's box. With no size, it is the box round the shapes, with a tenth of its longest side added above.
@export var bake_bounds := AABB()
## Static bodies on these layers become rock.
@export_flags_3d_physics var bake_mask := 1
@export_custom(_TOOL_BUTTON, "Bake level", PROPERTY_USAGE_EDITOR) var bake_now: Variant:
	get:
		return bake_level

## The running world's level.
var level := HectonLevel.new()

var _species := PackedByteArray()
var _species_ids := {}
var _first_save := PackedByteArray()
var _slots := {}
var _bad_tiles := {}


func _enter_tree() -> void:
	add_to_group(GROUP)
	if auto_start and not _core and not Engine.is_editor_hint():
		start()


## Whether there is a world to take commands.
func is_running() -> bool:
	return _core != null


## Makes a new world, in place of any that is running. Returns false, after an error that names the fix, if it cannot.
func start() -> bool:
	var core: Variant = _new_core()
	var level_bytes := _read(_level_path()) if core else PackedByteArray()
	var species_bytes := _read_species() if level_bytes else PackedByteArray()
	if species_bytes.is_empty():
		return false
	var status: Hecton.Status = core.create(_config(), level_bytes, species_bytes)
	if status in [Hecton.Status.CORRUPT_FILE, Hecton.Status.MISMATCHED_FILE]:
		var files := [_level_path(), _species_path(), Hecton.STATUS_TEXTS[status], _EXPORT_AGAIN]
		complain("cannot use %s with %s: %s. %s, or bake the level again." % files)
	if status in [Hecton.Status.CORRUPT_FILE, Hecton.Status.MISMATCHED_FILE] or _checked(status, "start"):
		return false
	level = HectonLevel.new(level_bytes)
	_adopt(core, species_bytes)
	_begin()
	started.emit()
	return true


## Runs that many thirtieths of a second.
func step(ticks := 1) -> Hecton.Status:
	return _checked(_core.step(ticks) if _core else Hecton.Status.NOT_A_WORLD, "step")


## Loads a tile of a tiled level on the next tick: from [param bytes], or else from its file beside the level's.
func load_tile(x: int, z: int, bytes := PackedByteArray()) -> Hecton.Status:
	var file := ".tiles/%d_%d.htile" % [x, z]
	file = file.join(_level_path().rsplit(".hlevel", true, 1))
	bytes = bytes if bytes else FileAccess.get_file_as_bytes(file)
	var status: Hecton.Status = _core.load_tile(bytes if bytes else PackedByteArray([0])) if _core else Hecton.Status.NOT_A_WORLD
	return _checked(status, "load_tile of %s" % file)


## Loads the tiles within [member tile_reach_m] of a target, and drops the others. A [HectonWorld] does so before each tick.
## A tile that is refused is named once, and the world goes on without it.
func stream() -> void:
	if not (_core and level.is_tiled and tile_reach_m):
		return
	for change in read_tile_changes(tile_reach_m):
		var tile := Vector2i(change.x, change.z)
		if not change.load:
			drop_tile(change.x, change.z)
			_bad_tiles.erase(_bad_tiles.find_key(Hecton.Status.TILES_FULL))
		elif not _bad_tiles.has(tile):
			var status := load_tile(change.x, change.z)
			if status not in [Hecton.Status.OK, Hecton.Status.FULL]:
				_bad_tiles[tile] = status


## The events since the last call. A [HectonWorld] reads them itself, and emits them as signals.
func read_events() -> Array[Hecton.Event]:
	return Hecton.Event.read_all(_given(_core.read_events() if _core else null, "read_events"))


## Why a creature does what it does and not something else, in plain words. With 0, only why no hunter is brought in.
func explain(creature := 0) -> String:
	return _given(_core.explain(creature) if _core else null, "explain").get_string_from_utf8().strip_edges()


## The waypoints ahead of a creature. There are none while it swims straight.
func read_path(creature: int) -> PackedVector3Array:
	return _points(_given(_core.read_path(creature) if _core else null, "read_path"))


## The answer to [method HectonCalls.request_path].
func read_requested_path(slot: int) -> HectonPath:
	var path := HectonPath.new()
	path.points = _points(_given(_core.read_requested_path(slot) if _core else null, "read_requested_path"))
	path.state = _core.number() if _core else Hecton.PathState.IDLE
	return path


## The names of the species in [member species_file].
func species_names() -> PackedStringArray:
	return (_species_ids if _core else HectonData.species_ids(FileAccess.get_file_as_bytes(_species_path()))).keys()


## The id that commands know a species by. It is 0, after an error, if there is no such species.
func species_id(species: String) -> int:
	if not _species_ids.has(species):
		complain("has no species '%s'. It has: %s." % [species, ", ".join(species_names())])
	return _species_ids.get(species, 0)


## The name of the species with that id.
func species_name(id: int) -> String:
	return _species_ids.find_key(id) if id in _species_ids.values() else "species %d" % id


## The range in metres at which a species just feels a stimulus of strength 1. It is 0 if it lacks that sense.
func sense_range(species: int, sense: Hecton.Sense) -> float:
	return _core.sense_range(_species, species, sense) if _core else 0.0


## Reads [member species_file] again, and retunes the living creatures on the next tick. A bad file changes nothing.
func reload_species() -> bool:
	var bytes := _read_species()
	if bytes.is_empty() or _checked(_core.reload_species(bytes) if _core else Hecton.Status.NOT_A_WORLD, "reload_species"):
		return false
	_species = bytes
	_species_ids.merge(HectonData.species_ids(bytes), true)
	return true


## A digest of all the state, as the 16 digits that C, C# and Python print.
func state_hash() -> String:
	var digest: int = _core.state_hash() if _core else 0
	_checked(_core.status() if _core else Hecton.Status.NOT_A_WORLD, "state_hash")
	return "%08x%08x" % [digest >> 32 & 0xFFFFFFFF, digest & 0xFFFFFFFF]


## All the state, for [method load_save]. Every later version of Hecton opens it.
func save() -> PackedByteArray:
	return _given(_core.save() if _core else null, "save")


## Goes on from a [method save]. If that fails, the running world stays as it is.
func load_save(bytes: PackedByteArray) -> bool:
	var core: Variant = _new_core()
	var species_bytes := _read_species() if core else PackedByteArray()
	if species_bytes.is_empty() or _checked(core.load(_config(), bytes), "load_save"):
		return false
	var level_bytes := _read(_level_path())
	if _checked(core.attach_level(level_bytes), "load_save"):
		return false
	level = HectonLevel.new(level_bytes)
	level.read_zones(bytes)
	_adopt(core, species_bytes)
	for change in read_tile_changes(0):  # those that the save had loaded come first
		if change.load:
			load_tile(change.x, change.z)
	loaded.emit()
	return true


## All that has happened since the start or the last load, for [code]hecton inspect[/code] to judge and replay.
## It needs [member HectonCalls.logged_commands].
func capture() -> PackedByteArray:
	if _core and _first_save.is_empty():
		complain("kept nothing to capture. Set logged_commands before it starts; a minute takes about 2,500.")
		return PackedByteArray()
	return _given(_core.capture(_first_save) if _core else null, "capture")


## The black boxes, for [code]hecton inspect[/code].
func dump() -> PackedByteArray:
	return _given(_core.dump() if _core else null, "dump")


## Bakes the static collision shapes and the [HectonZone] nodes of this node's scene, and sets [member level_file].
## The file is [param path], or else one that an earlier bake wrote, or else one beside the scene.
func bake_level(path := "") -> bool:
	var core: Variant = _new_core()
	var baker := HectonBaker.new(self)
	if path.is_empty():
		var is_own := level_file and HectonLevel.new(FileAccess.get_file_as_bytes(level_file)).baked_from
		path = level_file if is_own else "%s_%s.hlevel" % [baker.scene.scene_file_path.get_basename(), name]
		if not is_own and baker.scene.scene_file_path.is_empty():
			complain("has nowhere to put its level. Save the scene first.")
			return false
	if FileAccess.file_exists(path) and HectonLevel.new(FileAccess.get_file_as_bytes(path)).baked_from.is_empty():
		complain("did not bake %s, and leaves it alone. Move that file away." % path)
		return false
	var bytes := baker.bake(core) if core else PackedByteArray()
	var error := HectonData.write(path, bytes) if bytes else FAILED
	if bytes and error:
		complain("cannot write %s: %s." % [path, error_string(error)])
	if error:
		return false
	level_file = path
	if Engine.is_editor_hint():
		Engine.get_singleton(&"EditorInterface").mark_scene_as_unsaved()
	return true


## The lowest number in one of the world's tables that no other node or path holds.
func take_slot(table: StringName, holder: Object) -> int:
	var holders: Dictionary = _slots.get_or_add(table, {})
	var slot := 0
	while holders.has(slot):
		slot += 1
	holders[slot] = holder
	return slot


## Frees a number that [method take_slot] gave.
func free_slot(table: StringName, slot: int) -> void:
	_slots.get_or_add(table, {}).erase(slot)


## Who holds a number that [method take_slot] gave, or null.
func slot_holder(table: StringName, slot: int) -> Object:
	return _slots.get_or_add(table, {}).get(slot)


## Pushes an error that begins with a node's path: this node's, or [param about].
func complain(text: String, about: Node = self) -> void:
	push_error("%s %s" % [str(about.get_path()) if about.is_inside_tree() else "'%s'" % about.name, text])


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	if _library_fault():
		warnings.append("It " + _library_fault())
	for path: String in [_level_path(), _species_path()]:
		if not FileAccess.file_exists(path):
			warnings.append("%s is missing. %s." % [path, _EXPORT_AGAIN])
	var baked_from := HectonLevel.new(FileAccess.get_file_as_bytes(_level_path())).baked_from
	if baked_from and is_inside_tree() and baked_from != HectonBaker.new(self).digest():
		warnings.append("The scene has changed since its level was baked. Press Bake level.")
	return warnings


## Called for a new world, before any other node hears of it.
func _begin() -> void:
	pass


func _adopt(core: Variant, species_bytes: PackedByteArray) -> void:
	_core = core
	_bad_tiles = {}
	_species = species_bytes
	_species_ids = HectonData.species_ids(species_bytes)
	_first_save = save() if logged_commands else PackedByteArray()


func _config() -> PackedByteArray:
	var config := _sized_config()
	config.version = Hecton.API_VERSION
	config.seed = random_seed
	config.quality = quality
	return config.to_bytes()


func _level_path() -> String:
	return level_file if level_file else HectonData.exported("level.hlevel")


func _species_path() -> String:
	return species_file if species_file else HectonData.exported("species.hspecies")


func _read(path: String) -> PackedByteArray:
	var bytes := FileAccess.get_file_as_bytes(path)
	if bytes.is_empty() and OS.has_feature("editor"):
		complain("cannot read %s. %s, or choose another file." % [path, _EXPORT_AGAIN])
	elif bytes.is_empty():
		complain("cannot read %s. Add `*.bytes, *.hlevel` to the export preset's filter of non-resource files." % path)
	return bytes


func _read_species() -> PackedByteArray:
	var bytes := _read(_species_path())
	if bytes and HectonData.species_ids(bytes).is_empty():
		complain("cannot use %s, which is damaged or from another version of Hecton. %s." % [_species_path(), _EXPORT_AGAIN])
		return PackedByteArray()
	return bytes


func _library_fault() -> String:
	if not ClassDB.class_exists(&"HectonCore"):
		var processor := "arm64" if OS.has_feature("arm64") else "x64"
		return "has no library for this platform. %s with `--target %s-%s`." % [_EXPORT_AGAIN, OS.get_name().to_lower(), processor]
	if ClassDB.instantiate(&"HectonCore").bindings() != Hecton.BINDINGS:
		return "has a library from another version of Hecton. %s, and restart Godot." % _EXPORT_AGAIN
	return ""


func _new_core() -> Variant:
	if _library_fault():
		complain(_library_fault())
		return null
	return ClassDB.instantiate(&"HectonCore")


func _refuse(status: Hecton.Status, doing: String) -> void:
	if status == Hecton.Status.NOT_A_WORLD:
		complain("has no world yet for %s(). Call it once the node is in the tree, or after start() has succeeded." % doing)
	else:
		complain("refused %s(): %s." % [doing, Hecton.STATUS_TEXTS[status].replace("in the config", "on this node")])


static func _points(bytes: PackedByteArray) -> PackedVector3Array:
	var points := PackedVector3Array()
	for at in range(0, bytes.size(), 12):
		points.append(Vector3(bytes.decode_float(at), bytes.decode_float(at + 4), bytes.decode_float(at + 8)))
	return points
