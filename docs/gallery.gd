extends SceneTree
## Draws each picture that shots.json lists: assets on sand under water, by day or by a diver's lamp.


func _vector(values: Array) -> Vector3:
	return Vector3(values[0], values[1], values[2])


func _water() -> Environment:
	var water := Environment.new()
	water.background_mode = Environment.BG_SKY
	water.sky = Sky.new()
	water.sky.radiance_size = Sky.RADIANCE_SIZE_32
	var sky := ProceduralSkyMaterial.new()
	sky.sky_top_color = Color(0.3, 0.66, 0.78)
	sky.sky_horizon_color = Color(0.1, 0.36, 0.48)
	sky.ground_horizon_color = sky.sky_horizon_color
	sky.ground_bottom_color = Color(0.2, 0.3, 0.3)
	sky.sun_angle_max = 0.0
	water.sky.sky_material = sky
	water.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	water.ambient_light_color = Color(0.6, 0.76, 0.86)
	water.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	water.tonemap_white = 3.0
	water.fog_enabled = true
	water.fog_light_color = sky.sky_horizon_color
	water.fog_sky_affect = 0.3
	return water


func _sand() -> MeshInstance3D:
	var arrays := PlaneMesh.new().get_mesh_arrays()
	arrays[Mesh.ARRAY_COLOR] = PackedColorArray([Color.BLACK, Color.BLACK, Color.BLACK, Color.BLACK])
	var sand := MeshInstance3D.new()
	sand.mesh = ArrayMesh.new()
	sand.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	sand.material_override = load("res://hecton/Common/_Shared/MAT_Common_Ground.tres").duplicate()
	sand.material_override.set_shader_parameter("colour", Color(0.72, 0.74, 0.76))
	sand.scale = Vector3.ONE * 400.0
	sand.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return sand


func _initialize() -> void:
	await process_frame
	var view := SubViewport.new()
	var camera := Camera3D.new()
	var sun := DirectionalLight3D.new()
	var lamp := SpotLight3D.new()
	var sand := _sand()
	view.msaa_3d = Viewport.MSAA_4X
	camera.environment = _water()
	camera.near = 0.03
	sun.shadow_enabled = true
	sun.light_color = Color(1.0, 0.97, 0.9)
	sun.directional_shadow_mode = DirectionalLight3D.SHADOW_ORTHOGONAL
	lamp.light_color = Color(1.0, 0.94, 0.82)
	lamp.spot_angle = 34.0
	lamp.spot_range = 45.0
	lamp.spot_attenuation = 0.6
	lamp.position = Vector3(0.3, 0.2, 0.0)
	camera.add_child(lamp)
	for node in [camera, sun, sand]:
		view.add_child(node)
	root.add_child(view)
	for shot in JSON.parse_string(FileAccess.get_file_as_string("res://shots.json")):
		var stage := Node3D.new()
		view.add_child(stage)
		for one in shot.assets:
			var asset: Node3D = load(one.scene).instantiate()
			stage.add_child(asset)
			asset.position = _vector(one.at)
			asset.rotation_degrees.y = one.turn
			var player := asset.get_node_or_null("AnimationPlayer") as AnimationPlayer
			if player != null and player.is_playing():
				player.seek(0.2 * player.current_animation_length, true)
				player.pause()
		view.size = Vector2i(shot.size[0], shot.size[1])
		camera.fov = shot.fov
		camera.look_at_from_position(_vector(shot.eye), _vector(shot.target))
		sand.position.y = shot.floor
		sun.rotation_degrees = Vector3(-48.0, shot.sun, 0.0)
		sun.directional_shadow_max_distance = shot.reach
		sun.light_energy = 0.02 if shot.lamp else 0.42
		lamp.light_energy = 1.5 * pow(camera.position.distance_to(_vector(shot.target)), 0.5) if shot.lamp else 0.0
		camera.environment.ambient_light_energy = 0.06 if shot.lamp else 0.55
		camera.environment.background_energy_multiplier = 0.05 if shot.lamp else 1.0
		camera.environment.fog_light_energy = camera.environment.background_energy_multiplier
		camera.environment.fog_density = shot.fog
		await process_frame
		view.render_target_update_mode = SubViewport.UPDATE_ONCE
		await RenderingServer.frame_post_draw
		view.get_texture().get_image().save_png(shot.file)
		stage.free()
	quit()
