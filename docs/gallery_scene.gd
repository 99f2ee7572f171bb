extends SceneTree
## Draws a scene from each camera that shots.json lists, with the starter game's lamp.


func _vector(values: Array) -> Vector3:
	return Vector3(values[0], values[1], values[2])


func _initialize() -> void:
	var asked: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://shots.json"))
	var camera := Camera3D.new()
	var diver: Node = load("res://game/diver.tscn").instantiate()
	camera.add_child(diver.find_child("Lamp").duplicate())
	camera.get_child(0).show()
	diver.free()
	root.add_child(load("res://" + asked.scene).instantiate())
	root.add_child(camera)
	root.scaling_3d_scale = 1.5 # as diver.gd has it on a graphics card
	root.disable_3d = true
	await process_frame
	for shot: Dictionary in asked.shots:
		root.disable_3d = true
		camera.fov = shot.fov
		camera.look_at_from_position(_vector(shot.eye), _vector(shot.subject))
		camera.get_child(0).light_energy = lerpf(0.5, 5.0, smoothstep(0.3, 1.0, -camera.position.y / 35.0))  # as in gear.gd
		for frame in 150:  # for the fish to spread out, and the eye to pass into this water
			await physics_frame
		root.disable_3d = false
		await RenderingServer.frame_post_draw
		root.get_texture().get_image().save_png(shot.file)
		print("%s: %d draw calls" % [shot.file.get_file(), Performance.get_monitor(Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME)])
	quit()
