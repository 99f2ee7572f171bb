extends Node
## Makes an asset behave wherever it is put. Its bodies never push one that carries it, and copies do not move in step.


func _ready() -> void:
	var asset := get_parent()
	var bodies := asset.find_children("*", "PhysicsBody3D")
	if asset is PhysicsBody3D:
		bodies.append(asset)
	var carrier := asset.get_parent()
	while carrier != null:
		if carrier is PhysicsBody3D:
			for body in bodies:
				carrier.add_collision_exception_with(body)
		carrier = carrier.get_parent()
	var player := asset.get_node_or_null("AnimationPlayer") as AnimationPlayer
	if player != null and player.is_playing():
		player.seek(randf() * player.current_animation_length)
