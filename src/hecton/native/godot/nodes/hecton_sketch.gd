@tool
class_name HectonSketch
extends MeshInstance3D
## Lines and words for debugging. See [member HectonWorld.debug_draw].

enum Layer { INTENTS = 1, PATHS = 2, SENSES = 4, MEMORIES = 8, WHY = 16 }

const _SEGMENTS = 32

var _points := PackedVector3Array()
var _colours := PackedColorArray()
var _why: Label
var _labels: Array[Label3D] = []


func _init() -> void:
	var ink := StandardMaterial3D.new()
	ink.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	ink.vertex_color_use_as_albedo = true
	ink.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	ink.disable_fog = true
	material_override = ink
	mesh = ArrayMesh.new()
	cast_shadow = SHADOW_CASTING_SETTING_OFF


## Draws what each creature is doing and why, in place of what was drawn before.
func draw_creatures(world: HectonWorld, shown: int) -> void:
	var labelled := 0
	for creature in world.get_creatures():
		var view := creature.view() if shown else null
		if not view:
			continue
		var at := creature.position
		if shown & Layer.INTENTS:
			_line(at, at + view.desired_velocity, Color.WHITE)
			_label(labelled, at + Vector3.UP * (view.radius_m + 0.5), "%s: %s" % [creature.species, _doing(view)])
			labelled += 1
		if shown & Layer.PATHS:
			var last := at
			for point in world.read_path(view.id):
				_line(last, point, Color.GREEN)
				last = point
		if shown & Layer.SENSES:
			for sense: Hecton.Sense in Hecton.Sense.values():
				_ring(at, world.sense_range(view.species, sense), Color.from_hsv(sense * 0.1, 0.7, 1.0, 0.4))
		if shown & Layer.MEMORIES:
			for memory in world.read_memories(view.id):
				var colour := Color(Color.ORANGE, minf(memory.strength, 1.0))
				_line(at, memory.position, colour)
				_ring(memory.position, maxf(memory.error_m, 0.1), colour)
	_explain(world, shown & Layer.WHY != 0)
	for at in _labels.size():
		_labels[at].visible = at < labelled
	_finish()


## Draws a box, and if asked an arrow along its +Z, in place of what was drawn before.
func draw_box(box: AABB, arrow: bool) -> void:
	for corner in 8:
		for axis: int in [1, 2, 4]:
			if not corner & axis:
				_line(box.get_endpoint(corner), box.get_endpoint(corner | axis), Color.CYAN)
	if arrow:
		var tip := Vector3.BACK * box.size.z / 2.0
		for tail: Vector3 in [-tip, 0.6 * tip + Vector3.LEFT * 0.2 * tip.z, 0.6 * tip + Vector3.RIGHT * 0.2 * tip.z]:
			_line(tail, tip, Color.CYAN)
	_finish()


func _explain(world: HectonWorld, is_shown: bool) -> void:
	if not _why:
		if not is_shown:
			return
		_why = Label.new()
		_why.position = Vector2(12, 12)
		_why.add_theme_constant_override("outline_size", 4)
		_why.add_theme_font_size_override("font_size", 13)
		add_child(_why)
	_why.visible = is_shown
	if not is_shown:
		return
	var camera := get_viewport().get_camera_3d()
	var eye := camera.global_transform if camera else global_transform
	var chosen: HectonCreature
	var best := -INF
	for creature in world.get_creatures():
		var offset := creature.global_position - eye.origin
		var centrality := -eye.basis.z.dot(offset.normalized()) - 0.002 * offset.length()
		if centrality > best and creature.view():
			chosen = creature
			best = centrality
	_why.text = world.explain(chosen.id if chosen else 0)
	if chosen:
		_ring(chosen.position, chosen.view().radius_m + 0.5, Color.YELLOW)


static func _doing(view: Hecton.CreatureView) -> String:
	var cause: Variant = Hecton.Sense.merged(Hecton.Cause).find_key(view.cause)
	var action := ", %s" % Hecton.Action.find_key(view.action) if view.action else ""
	return ("%s (%s)%s" % [Hecton.Intent.find_key(view.intent), cause, action]).to_lower()


func _line(from: Vector3, to: Vector3, colour: Color) -> void:
	_points.append_array([from, to])
	_colours.append_array([colour, colour])


func _ring(centre: Vector3, radius: float, colour: Color) -> void:
	for segment in _SEGMENTS if radius > 0.0 else 0:
		var spoke := Vector3.RIGHT.rotated(Vector3.UP, TAU * segment / _SEGMENTS) * radius
		_line(centre + spoke, centre + spoke.rotated(Vector3.UP, TAU / _SEGMENTS), colour)


func _label(index: int, at: Vector3, text: String) -> void:
	if index == _labels.size():
		var label := Label3D.new()
		label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		label.fixed_size = true
		label.pixel_size = 0.001
		label.no_depth_test = true
		add_child(label)
		_labels.append(label)
	_labels[index].position = at
	_labels[index].text = text


func _finish() -> void:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = _points
	arrays[Mesh.ARRAY_COLOR] = _colours
	mesh.clear_surfaces()
	if _points:
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	_points = []
	_colours = []
