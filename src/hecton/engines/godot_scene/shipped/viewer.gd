@tool
extends RefCounted


## The camera that looks at a node: the game's, or in the editor the first 3D view's.
static func camera_of(node: Node) -> Camera3D:
	if Engine.is_editor_hint():
		return Engine.get_singleton("EditorInterface").get_editor_viewport_3d().get_camera_3d()
	return node.get_viewport().get_camera_3d()
