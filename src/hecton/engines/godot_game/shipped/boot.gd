extends Label
## Starts the game. Godot imports a project only in its editor, so a fresh copy has that done first.

const MAIN = "res://game/main.tscn"
const IMPORTED = "res://.godot/global_script_class_cache.cfg"

var _import := Thread.new()


func _ready() -> void:
	if not OS.has_feature("editor") or FileAccess.file_exists(IMPORTED):
		get_tree().change_scene_to_file.call_deferred(MAIN)
		return
	text = "Importing the project. This happens once, and takes a minute or two."
	print(text)
	var here := PackedStringArray(["--path", ProjectSettings.globalize_path("res://")])
	_import.start(OS.execute.bind(OS.get_executable_path(), here + PackedStringArray(["--headless", "--import"]), []))
	while _import.is_alive():
		await get_tree().create_timer(0.2).timeout
	_import.wait_to_finish()
	if not FileAccess.file_exists(IMPORTED):
		text = "The import failed. Open the project in the editor to see why."
		push_error(text)
		get_tree().quit(1)
		return
	var again := here + PackedStringArray(["--"]) + OS.get_cmdline_user_args()
	if DisplayServer.get_name() == "headless":
		var printed := []
		var code := OS.execute(OS.get_executable_path(), PackedStringArray(["--headless"]) + again, printed, true)
		print(printed[0])
		get_tree().quit(code)
	else:
		OS.set_restart_on_exit(true, again)
		get_tree().quit()
