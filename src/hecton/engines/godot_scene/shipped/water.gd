@tool
extends Node3D
## The sea round whichever camera is current: depth colour, fog, caustics, light shafts, the surface and drifting specks.
##
## It is drawn over the finished picture of all that is opaque, so it works on your own materials too.

const VEIL := preload("water.gdshader")
const SPECKS := preload("specks.gdshader")
const SURROUND := preload("surround.gdshader")
const SUNLIGHT := Color(1.0, 0.95, 0.87)
const MOST_LAMPS := 6 ## The nearest lights, yours among them, glow in the water.
const EVERYWHERE := AABB(-Vector3.ONE * 1e5, Vector3.ONE * 2e5)

@export var surface_y := 0.0 ## The height of the water's surface.
@export var murk := 1.0 ## 1 gives 45 m of visibility, and 2 half of that.
@export var dusk := 1.0 ## 1 leaves half the daylight at 35 m down, and 2 at half that depth.
@export var far_m := 64.0 ## Nothing shows beyond this.
@export var toward_sun := Vector3.UP
@export_range(0, 96) var shaft_steps := 14 ## More give smoother light shafts.
@export_range(0.0, 1.0) var dapple := 1.0 ## How strong the caustics are.
@export var specks := 1500
@export var shadows := true
@export var shadow_reach_m := 36.0
@export var ground: Material ## Its sand is rippled across the current.
@export var current := Vector2(0, 1) ## The way that the water runs, in x and z.
@export_group("Biomes")
@export var biomes_m := 256.0 ## The side of the square that they cover.
@export_storage var biomes := "" ## In hexadecimal: the water's clarity and tint at 64 x 64 places, and then in caves.
@export_group("")
@export var waves: Texture2D
@export var caustics: TextureLayered

var environment := Environment.new() ## Change its glow, exposure and the like from a script.
@onready var _sun := DirectionalLight3D.new()
var _veil := ShaderMaterial.new()
var _surround := ShaderMaterial.new()
var _ambient := Vector3.ZERO
var _specks := ShaderMaterial.new()
var _lamps := {} # by instance id
var _biome := Vector4.ONE  # clarity and tint
@onready var _biomes := biomes.hex_decode()


## The share of each colour of daylight that reaches a height. The water's shader has the same formula.
func daylight(y: float) -> Color:
	var depth := maxf(surface_y - y, 0.0) * dusk
	var lost := depth * Vector3(0.015, 0.006, 0.004) + maxf(depth - 15.0, 0.0) * Vector3(0.1, 0.06, 0.046)
	return Color(exp(-lost.x), exp(-lost.y), exp(-lost.z))


func _ready() -> void:
	var is_hdr := RenderingServer.get_rendering_device() != null
	_surround.shader = SURROUND
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_64
	environment.sky.process_mode = Sky.PROCESS_MODE_QUALITY
	environment.sky.sky_material = _surround
	# Compatibility tones each surface as it draws it, so the water would tone the picture a second time.
	environment.tonemap_mode = Environment.TONE_MAPPER_ACES if is_hdr else Environment.TONE_MAPPER_LINEAR
	environment.tonemap_white = 6.0 if is_hdr else 1.0
	environment.glow_enabled = is_hdr
	environment.adjustment_enabled = is_hdr
	environment.glow_bloom = 0.02 # water scatters all light a little
	environment.glow_intensity = 0.9
	environment.glow_hdr_threshold = 0.8
	environment.ssao_enabled = shadows and ProjectSettings.get_setting("rendering/renderer/rendering_method") == "forward_plus" and is_hdr
	environment.ssao_ao_channel_affect = 1.0 # without it, direct light is not darkened
	environment.ssao_radius = 1.3
	environment.ssao_intensity = 4.0
	environment.ssao_power = 1.8
	var holder := WorldEnvironment.new()
	holder.environment = environment
	add_child(holder)

	_sun.basis = Basis.looking_at(-toward_sun, Vector3.FORWARD)
	# Compatibility adds a light with shadows in a second pass, after gamma, which makes it far brighter.
	_sun.light_energy = 2.4 if is_hdr else 0.55 if shadows else 1.9
	_sun.shadow_enabled = shadows
	_sun.shadow_blur = 1.5
	_sun.shadow_bias = 0.025 # the usual one lifts a coral's shadow off the ground
	_sun.shadow_normal_bias = 1.8
	_sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	_sun.directional_shadow_max_distance = shadow_reach_m
	_sun.light_specular = 0.3
	add_child(_sun)

	if ground: # through the server, so that the editor finds no change to save
		RenderingServer.material_set_param(ground.get_rid(), "current", current.normalized())
	_veil.shader = VEIL
	_veil.render_priority = Material.RENDER_PRIORITY_MIN
	_specks.shader = SPECKS
	_add_quads(_veil, 1)
	_add_quads(_specks, specks)
	get_tree().node_added.connect(_notice)
	for node in get_tree().root.find_children("*", "Light3D", true, false):
		_notice(node)


func _notice(node: Node) -> void:
	if node is OmniLight3D or node is SpotLight3D:
		_lamps[node.get_instance_id()] = true


func _show_lamps(eye: Vector3) -> void:
	var lit: Array[Light3D] = []
	for id: int in _lamps.keys():
		var lamp := instance_from_id(id) as Light3D
		if lamp == null or not lamp.is_inside_tree():
			_lamps.erase(id)
		elif lamp.is_visible_in_tree() and lamp.get_world_3d() == get_world_3d():
			lit.append(lamp)
	lit.sort_custom(func(a: Light3D, b: Light3D) -> bool: return a.global_position.distance_to(eye) < b.global_position.distance_to(eye))
	var places := PackedVector4Array()
	var aims := PackedVector4Array()
	var colours := PackedVector3Array()
	for lamp: Light3D in lit.slice(0, MOST_LAMPS):
		var at := lamp.global_position
		var aim := -lamp.global_basis.z.normalized()
		var colour := lamp.light_color.srgb_to_linear() * lamp.light_energy * lamp.light_volumetric_fog_energy
		places.append(Vector4(at.x, at.y, at.z, lamp.get_param(Light3D.PARAM_RANGE)))
		aims.append(Vector4(aim.x, aim.y, aim.z, cos(deg_to_rad(lamp.spot_angle)) if lamp is SpotLight3D else -1.0))
		colours.append(Vector3(colour.r, colour.g, colour.b))
	_veil.set_shader_parameter("lamps", places.size())
	_veil.set_shader_parameter("lamp_places", places)
	_veil.set_shader_parameter("lamp_aims", aims)
	_veil.set_shader_parameter("lamp_colours", colours)


func _add_quads(material: Material, count: int) -> void:
	var quads := MultiMeshInstance3D.new()
	quads.multimesh = MultiMesh.new()
	quads.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	quads.multimesh.mesh = QuadMesh.new()
	quads.multimesh.instance_count = count
	for index in count:
		quads.multimesh.set_instance_transform(index, Transform3D.IDENTITY)
	quads.material_override = material
	quads.custom_aabb = EVERYWHERE
	quads.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(quads)


## The clarity and tint of the water at a place. Where rock shuts out the sky, it is that of caves.
func biome_at(at: Vector3) -> Vector4:
	if _biomes.is_empty():
		return Vector4.ONE
	var cell := ((Vector2(at.x, at.z) / biomes_m + Vector2(0.5, 0.5)) * 63.0).round().clampf(0.0, 63.0)
	var is_roofed := true
	for way: Vector3 in [Vector3(1, 1, 0), Vector3(-1, 1, 0), Vector3(0, 1, 1), Vector3(0, 1, -1)]:
		var ray := PhysicsRayQueryParameters3D.create(to_global(at), to_global(at + 30.0 * way))
		is_roofed = is_roofed and get_world_3d().direct_space_state.intersect_ray(ray).get("collider") is StaticBody3D
	var first := 4 * (4096 if is_roofed else int(64.0 * cell.y + cell.x))
	return Vector4(_biomes[first], _biomes[first + 1], _biomes[first + 2], _biomes[first + 3]) / 128.0


func _physics_process(delta: float) -> void:
	var camera := preload("viewer.gd").camera_of(self)
	if camera:
		_biome = _biome.lerp(biome_at(to_local(camera.global_position)), minf(1.0, delta))


func _process(_delta: float) -> void:
	var camera := preload("viewer.gd").camera_of(self)
	if camera == null:
		return
	var light := daylight(camera.global_position.y) * minf(_biome.z * _biome.z + 0.1, 1.0)
	_sun.light_color = (SUNLIGHT.srgb_to_linear() * light).linear_to_srgb()
	var ambient := Vector3(light.r, light.g, light.b) * lerpf(0.75, 2.3, 1.0 - light.b)
	if ambient.distance_to(_ambient) > 0.01 * ambient.length(): # each change has the reflections filtered again
		_ambient = ambient
		_surround.set_shader_parameter("light", ambient)
	# The eye adapts to depth and to caves, though never wholly.
	var gloom := maxf(smoothstep(12.0, 58.0, (surface_y - camera.global_position.y) * dusk), 1.0 - smoothstep(0.2, 0.7, _biome.z))
	environment.ssao_light_affect = lerpf(0.65, 0.15, gloom) # a cave's rock is shut off from the sky, but not from a lamp
	if environment.tonemap_mode != Environment.TONE_MAPPER_LINEAR:
		environment.tonemap_exposure = lerpf(0.78, 2.5, gloom)
		environment.adjustment_saturation = lerpf(1.1, 1.0, gloom)
	for key: String in ["surface_y", "dusk", "far_m", "toward_sun", "shaft_steps", "dapple", "waves", "caustics"]:
		_veil.set_shader_parameter(key, get(key))
	_show_lamps(camera.global_position)
	_veil.set_shader_parameter("murk", murk / _biome.x)
	_veil.set_shader_parameter("biome_tint", Vector3(_biome.y, _biome.z, _biome.w))
	_specks.set_shader_parameter("surface_y", surface_y)
	_specks.set_shader_parameter("light", Vector3(light.r, light.g, light.b))
