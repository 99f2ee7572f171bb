extends SceneTree
## Draws each picture that shots.json lists: assets on sand in Hecton's water, by day or in the deep by a diver's lamp.

const SHALLOW_M := 9.0
const DEEP_M := 85.0


func _vector(values: Array) -> Vector3:
	return Vector3(values[0], values[1], values[2])


func _image(file: String) -> Image:
	var image := Image.new()
	image.load_png_from_buffer(FileAccess.get_file_as_bytes("res://water/" + file))
	return image


func _mipped(image: Image) -> Image:
	image.generate_mipmaps()
	return image


func _water(shot: Dictionary) -> Node3D:
	var water: Node3D = load("res://water/water.gd").new()
	var film := _image("caustics.data")
	var frames: Array[Image] = []
	for top in range(0, film.get_height(), film.get_width()):
		frames.append(_mipped(film.get_region(Rect2i(0, top, film.get_width(), film.get_width()))))
	water.waves = ImageTexture.create_from_image(_mipped(_image("waves.data")))
	water.caustics = Texture2DArray.new()
	water.caustics.create_from_images(frames)
	water.surface_y = maxf(shot.top, shot.eye[1]) + (DEEP_M if shot.lamp else SHALLOW_M)
	water.dusk = 1.0 if shot.lamp else minf(1.0, 14.0 / (water.surface_y - shot.floor))
	water.toward_sun = Basis.from_euler(Vector3(-0.9, deg_to_rad(shot.sun), 0.0)).z
	water.dapple = 0.4
	water.shaft_steps = 30
	water.murk = shot.murk
	water.far_m = 64.0 / shot.murk
	water.shadow_reach_m = shot.reach
	return water


## Level for `radius_m` round the middle, and in low dunes beyond. It is banked up to each of `feet`, as a scene's ground is.
func _sand(radius_m: float, feet: Array) -> MeshInstance3D:
	var plane := PlaneMesh.new()
	plane.subdivide_width = 160
	plane.subdivide_depth = 160
	var arrays := plane.get_mesh_arrays()
	var dunes := FastNoiseLite.new()
	var tool := SurfaceTool.new()
	dunes.fractal_octaves = 2
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	tool.set_color(Color.BLACK)
	for at: Vector3 in arrays[Mesh.ARRAY_VERTEX]:
		at *= 12.0 + 140.0 * at.length_squared()
		var apart := INF
		for foot: Array in feet if at.length() < 12.0 else []:
			apart = minf(apart, Vector2(at.x - foot[0], at.z - foot[1]).length())
		at.y = dunes.get_noise_2d(7.0 * at.x, 7.0 * at.z) * 1.2 * smoothstep(radius_m, radius_m + 12.0, at.length())
		at.y += 0.45 * (1.0 - smoothstep(0.0, 2.0, apart))
		tool.add_vertex(at)
	for index: int in arrays[Mesh.ARRAY_INDEX]:
		tool.add_index(index)
	tool.generate_normals()
	var sand := MeshInstance3D.new()
	sand.mesh = tool.commit()
	sand.material_override = load("res://hecton/Common/_Shared/MAT_Common_Ground.tres").duplicate()
	sand.material_override.set_shader_parameter("colour", Color(0.66, 0.66, 0.66))
	sand.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return sand


func _initialize() -> void:
	await process_frame
	var view := SubViewport.new()
	var camera := Camera3D.new()
	var lamp := SpotLight3D.new()
	view.own_world_3d = true
	view.screen_space_aa = Viewport.SCREEN_SPACE_AA_SMAA
	camera.near = 0.03
	lamp.light_color = Color(1.0, 0.94, 0.84)
	lamp.spot_angle = 42.0
	lamp.spot_range = 45.0
	lamp.spot_attenuation = 0.6
	lamp.shadow_enabled = true
	lamp.shadow_bias = 0.08 # as in the starter game
	lamp.position = Vector3(0.4, 0.3, 0.3)
	camera.add_child(lamp)
	view.add_child(camera)
	root.add_child(view)
	for shot in JSON.parse_string(FileAccess.get_file_as_string("res://shots.json")):
		var stage := Node3D.new()
		view.render_target_update_mode = SubViewport.UPDATE_DISABLED
		view.add_child(stage)
		stage.add_child(_water(shot))
		for one in shot.assets:
			var asset: Node3D = load(one.scene).instantiate()
			stage.add_child(asset)
			asset.position = _vector(one.at)
			asset.rotation_degrees.y = one.turn
			for mouth: Array in one.smoke:
				var plume: Node3D = load("res://water/plume.gd").new()
				plume.smoke = true
				plume.position = _vector(mouth)
				asset.add_child(plume)
			var player := asset.get_node_or_null("AnimationPlayer") as AnimationPlayer
			if player != null and player.is_playing():
				player.seek(0.2 * player.current_animation_length, true)
				player.pause()
		view.size = Vector2i(shot.size[0], shot.size[1]) * 3 / 2 + Vector2i(4, 4)
		camera.fov = shot.fov
		camera.look_at_from_position(_vector(shot.eye), _vector(shot.target))
		var sand := _sand(Vector2(shot.eye[0], shot.eye[2]).length(), shot.feet)
		sand.position.y = shot.floor
		stage.add_child(sand)
		lamp.light_energy = 0.85 * pow(camera.position.distance_to(_vector(shot.target)), 0.6) * (1.0 if shot.lamp else 0.25)
		for frame in 2:
			await process_frame
		view.render_target_update_mode = SubViewport.UPDATE_ONCE
		await RenderingServer.frame_post_draw
		var picture := view.get_texture().get_image().get_region(Rect2i(Vector2i.ZERO, view.size).grow(-2)) # the rim is dark
		picture.resize(shot.size[0], shot.size[1], Image.INTERPOLATE_LANCZOS)
		picture.save_png(shot.file)
		stage.free()
	quit()
