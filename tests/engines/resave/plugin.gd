@tool
extends EditorPlugin
## Opens each of Hecton's scenes in the editor and saves it unedited, saves each resource again, and quits.


func files_under(folder: String) -> Array[String]:
	var found: Array[String] = []
	for file in DirAccess.get_files_at(folder):
		found.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		found.append_array(files_under(folder.path_join(inner)))
	return found


func wait(frames: int) -> void:
	for frame in frames:
		await get_tree().process_frame


func _ready() -> void:
	while EditorInterface.get_resource_filesystem().is_scanning():
		await wait(1)
	await wait(30)
	for path in files_under("res://hecton"):
		if path.ends_with(".tscn"):
			EditorInterface.open_scene_from_path(path)
			await wait(5)
			EditorInterface.save_scene_as(path, false)
		elif path.ends_with(".tres"):
			ResourceSaver.save(load(path))
	get_tree().quit()
