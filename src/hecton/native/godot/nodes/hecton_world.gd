@tool
class_name HectonWorld
extends HectonSimulation
## Runs Hecton's creatures, schools and Director thirty times a second, and shows them.
##
## Give it a [HectonSpecies] for each kind of creature, and put a [HectonTarget] on the player. Place [HectonResident]
## and [HectonSchool] nodes where animals live. The Director brings in more hunters by itself.

## Emitted after each tick, once its events have been.
signal ticked
## Emitted for everything that happens in the world.
signal event_happened(event: Hecton.Event)
## Emitted when a creature has been given its node.
signal creature_appeared(creature: HectonCreature)
## Emitted just before a creature's node is freed.
signal creature_left(creature: HectonCreature)
## Emitted when the Director moves from building danger up to letting the player rest, and so on.
signal phase_changed(phase: Hecton.Pace)
## Emitted when a changed [member HectonSimulation.species_file] has been taken in.
signal species_reloaded

## After a stall, time beyond this many ticks is dropped, so that one slow frame causes no others.
const MOST_TICKS = 5
const _WATCH_S = 0.5

## Whether to tick with the physics frames. Turn it off to call [method step] yourself.
@export var auto_step := true
## In a debug build, whether to take in the species file whenever it changes.
@export var watch_species := true
## What to draw over each creature while the game runs. Why explains the one nearest the middle of the view.
@export_flags("Intents", "Paths", "Senses", "Memories", "Why") var debug_draw := 0

@export_group("Water")
## The height of the surface.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var surface_y := 0.0
## How far a creature can see in clear water.
@export_range(0.1, 200.0, 0.1, "or_greater", "suffix:m") var visibility_m := 45.0
## The depth at which half the daylight is left.
@export_range(0.1, 200.0, 0.1, "or_greater", "suffix:m") var twilight_m := 35.0

var _bodies := {}
var _biting := {}
## By id, of the creatures that are at least `_spines_from_m` long. They are read when first asked for in each tick.
var _spines := {}
var _spines_from_m := INF
var _looks := {}
var _schools: Array[HectonSchool] = []
var _paths: Array[HectonPath] = []
var _owed := 0.0
var _watched_s := 0.0
var _watched := PackedByteArray()
var _fish_task := -1
var _flocked := []
var _sketch: HectonSketch


## The node of the creature with that id, or null.
func get_creature(id: int) -> HectonCreature:
	return _bodies[id] if is_instance_valid(_bodies.get(id)) else null


## The node of every creature that is awake.
func get_creatures() -> Array[HectonCreature]:
	var found: Array[HectonCreature] = []
	found.assign(_bodies.values().filter(func(body: Variant) -> bool: return is_instance_valid(body)))
	return found


## A path for a ball of [param radius_m], planned over the next ticks: [code]await world.find_path(a, b)[/code].
func find_path(from: Vector3, to: Vector3, radius_m := 0.0) -> HectonPath:
	var path := HectonPath.new()
	path._ask(self, from, to, radius_m)
	if path.state == Hecton.PathState.PENDING:
		_paths.append(path)
		await path.finished
	return path


## Runs that many ticks, each with its signals.
func step(ticks := 1) -> Hecton.Status:
	if not _core:
		return super(ticks)
	for tick in ticks:
		ticking.emit()
		_await_fish()
		stream()
		_core.step(1)
		_catch_up()
	return Hecton.Status.OK


## As [method HectonSimulation.capture], after one more tick, which empties the queue of commands.
func capture() -> PackedByteArray:
	if not _core:
		return super()
	_await_fish()
	_core.step(1)
	state_hash()
	var bytes := super()
	_catch_up()
	return bytes


func _physics_process(delta: float) -> void:
	if _core and auto_step:
		_owed += delta * Hecton.TICK_HZ
		var ticks := floori(_owed + 1e-6)
		_owed -= ticks
		step(mini(ticks, MOST_TICKS))


func _process(delta: float) -> void:
	if not _core:
		return
	var ahead := Engine.get_physics_interpolation_fraction() * get_physics_process_delta_time() * Hecton.TICK_HZ
	_core.pose_creatures(clampf(_owed + ahead, 0.0, 1.0) if auto_step else 1.0)
	_show_fish(delta)
	if debug_draw and not _sketch:
		_sketch = HectonSketch.new()
		add_child(_sketch, false, INTERNAL_MODE_BACK)
	if _sketch:
		_sketch.draw_creatures(self, debug_draw)
	_watched_s += delta
	if watch_species and _watched_s > _WATCH_S and OS.is_debug_build():
		_watch_species()


func _exit_tree() -> void:
	_await_fish()
	_drop_paths()


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := super()
	var shown := HectonMember.all_of(self).filter(func(node: Node) -> bool: return node is HectonSpecies)
	for species in species_names():
		if not shown.any(func(look: HectonSpecies) -> bool: return look.species == species):
			warnings.append("The species '%s' has no scene. Add a HectonSpecies for it." % species)
	return warnings


func _adopt(core: Variant, species_bytes: PackedByteArray) -> void:
	_await_fish()
	for id: int in _bodies.keys():
		_remove(id)
	super(core, species_bytes)
	_watched = species_bytes
	_flocked = []
	_owed = 0.0
	_drop_paths()
	_follow()


## Or whoever awaits one would wait for ever.
func _drop_paths() -> void:
	for path: HectonPath in _paths.duplicate():
		_paths.erase(path)
		path._end(self, Hecton.PathState.IDLE)


func _begin() -> void:
	set_water(Vector3(0.0, surface_y, 0.0), visibility_m, twilight_m)


## Tells the nodes what a tick did. A handler may load a save, and then the rest is about a world that has gone.
func _catch_up() -> void:
	var core: Variant = _core
	var gone := _follow()
	for event in read_events():
		if core == _core:
			_announce(event)
	if core != _core:
		return
	for id in gone:
		_remove(id)
	for path: HectonPath in _paths.duplicate():
		if path.state == Hecton.PathState.PENDING:
			path._advance(self)
		if path.state != Hecton.PathState.PENDING:
			_paths.erase(path)
	ticked.emit()


## Returns the creatures that have left.
func _follow() -> PackedInt64Array:
	_spines_from_m = INF
	var gone := PackedInt64Array()
	for id: int in _core.follow():
		var bytes: PackedByteArray = _core.view(id)
		if bytes.is_empty():
			gone.append(absi(id))
			continue
		var view := Hecton.CreatureView.read(bytes)
		if view.flags & Hecton.CreatureFlags.CAN_BITE:
			_biting[id] = true
		else:
			_biting.erase(id)
		if not _bodies.has(id):
			_add(view)
		elif get_creature(id):
			get_creature(id)._show(view)
	return gone


func _spine_of(body: HectonCreature) -> PackedVector3Array:
	if body._length_m < _spines_from_m:
		_spines_from_m = body._length_m
		_spines.clear()
		for spine in read_spines(floori(100 * _spines_from_m)):
			_spines[spine.id] = spine.points
	return _spines.get(body.id, PackedVector3Array()).duplicate()


func _add(view: Hecton.CreatureView) -> void:
	var species := species_name(view.species)
	if not _looks.has(species):
		complain("has no scene for the species '%s', so it is invisible. Add a HectonSpecies for it." % species)
		_looks[species] = null
	var body: HectonCreature = _looks[species]._instantiate() if _looks[species] else HectonCreature.new()
	body.world = self
	body.id = view.id
	body.species = species
	body.name = "%s_%d" % [species, view.id]
	body.position = view.position
	body.physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	_bodies[view.id] = body
	_core.attach(view.id, body.get_instance_id())
	add_child(body)
	body._show(view)
	creature_appeared.emit(body)


func _remove(id: int) -> void:
	var body := get_creature(id)
	_bodies.erase(id)
	_biting.erase(id)
	if body:
		creature_left.emit(body)
		remove_child(body)
		body.queue_free()


func _announce(event: Hecton.Event) -> void:
	if event.kind == Hecton.EventKind.PHASE:
		phase_changed.emit(event.detail)
	if get_creature(event.creature):
		get_creature(event.creature)._hear(event)
	var party := slot_holder(&"targets", event.party - Hecton.TARGET_PARTY)
	party = party if party else slot_holder(&"schools", event.party - Hecton.SCHOOL_PARTY)
	if party:
		party._hear(event)
	event_happened.emit(event)


func _watch_species() -> void:
	_watched_s = 0.0
	var bytes := FileAccess.get_file_as_bytes(_species_path())
	if bytes and bytes != _watched:
		_watched = bytes
		if reload_species():
			species_reloaded.emit()


## Single fish flock on a worker while the frame is drawn, and are shown one frame later.
func _show_fish(delta: float) -> void:
	_await_fish()
	for batch: Array in _flocked:
		if is_instance_valid(batch[0]):
			batch[0]._show(batch[3], batch[4])
	_flocked = _schools.map(func(school: HectonSchool) -> Array: return [school, school.slot, school.model_scale])
	if _flocked.is_empty() or fish == 0:
		_flocked = []
		return
	var camera := get_viewport().get_camera_3d()
	if camera:
		var eye := global_transform.affine_inverse() * camera.global_transform
		_core.set_camera(eye.origin, -eye.basis.z)
	_fish_task = WorkerThreadPool.add_task(_flock.bind(_core, _flocked, delta), true, "Hecton's fish")


static func _flock(core: Variant, batches: Array, seconds: float) -> void:
	core.move_fish(seconds)
	for batch: Array in batches:
		batch.append_array([core.pose_fish(batch[1], batch[2]), core.fish_bounds(batch[1])])


func _await_fish() -> void:
	if _fish_task >= 0:
		WorkerThreadPool.wait_for_task_completion(_fish_task)
		_fish_task = -1
