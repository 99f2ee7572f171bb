extends MultiMeshInstance3D
## A column of bubbles, or of a vent's smoke.

@export var smoke := false
@export var count := 48


func _ready() -> void:
	var material := ShaderMaterial.new()
	material.shader = preload("plume.gdshader")
	material.set_shader_parameter("smoke", smoke)
	material.set_shader_parameter("count", float(count))
	material_override = material
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = QuadMesh.new()
	multimesh.instance_count = count
	for index in count:
		multimesh.set_instance_transform(index, Transform3D.IDENTITY)
	custom_aabb = AABB(Vector3(-3, -1, -3), Vector3(8, 11, 6))
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	visibility_range_end = 45.0
