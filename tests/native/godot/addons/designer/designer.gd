# Once the project is imported, does what a designer does in the editor.
@tool
extends EditorPlugin

var _idle_frames := 0


func _process(_delta: float) -> void:
	_idle_frames = 0 if EditorInterface.get_resource_filesystem().is_scanning() else _idle_frames + 1
	if _idle_frames == 20 and not EditorInterface.get_edited_scene_root():
		EditorInterface.open_scene_from_path("res://cave.tscn")
	elif _idle_frames == 30:
		set_process(false)
		_work.call_deferred()


func _work() -> void:
	var cave := EditorInterface.get_edited_scene_root()
	var navigation := cave.get_node("Navigation")
	var warnings := [cave.get_node("Hatch")._get_configuration_warnings()]
	navigation.bake_now.call()
	EditorInterface.save_scene_as("res://cave.tscn", false)
	warnings.append(navigation._get_configuration_warnings() + cave.get_node("Hatch")._get_configuration_warnings())
	cave.get_node("Boulder").position.y += 1
	warnings.append(navigation._get_configuration_warnings())
	var world: Node = load("res://hecton/World/Nodes/hecton_world.gd").new()
	cave.add_child(world)
	warnings.append(world._get_configuration_warnings())
	print("\nwarnings=", JSON.stringify(warnings))
	get_tree().quit()
