class_name HectonSpine
extends SkeletonModifier3D
## Bends a long creature's skeleton along the way that its head has come, on top of whatever clip is playing.
##
## A [HectonCreature] adds one to its [Skeleton3D]. A bone is placed by how far behind the head it rests, so any rig works.

var _creature: HectonCreature
var _behind_m := PackedFloat32Array()


func _ready() -> void:
	var skeleton := get_skeleton()
	var to_body := _creature.global_transform.affine_inverse() * skeleton.global_transform
	for bone in skeleton.get_bone_count():
		_behind_m.append(maxf(0.0, -(to_body * skeleton.get_bone_global_rest(bone).origin).z))


func _process_modification_with_delta(_delta: float) -> void:
	var points := _creature.spine()
	if points.is_empty() or not _creature.is_visible_in_tree():
		return
	var skeleton := get_skeleton()
	var to_body := _creature.global_transform.affine_inverse() * skeleton.global_transform
	var from_body := to_body.affine_inverse()
	var head := points[0]
	for at in points.size():
		points[at] = (points[at] - head) * _creature.basis.orthonormalized()
	var poses: Array[Transform3D] = []
	for bone in _behind_m.size():
		poses.append(from_body * bend(points, _behind_m[bone]) * to_body * skeleton.get_bone_global_pose(bone))
	var bones := skeleton.get_parentless_bones()
	var next := 0
	while next < bones.size():  # parents first, since moving one moves its children
		skeleton.set_bone_global_pose(bones[next], poses[bones[next]])
		bones.append_array(skeleton.get_bone_children(bones[next]))
		next += 1


## What carries the part of a straight body that lies that far along -Z onto a spine that begins at the origin.
static func bend(points: PackedVector3Array, behind_m: float) -> Transform3D:
	var left_m := behind_m
	var place := Vector3.ZERO
	var back := Vector3.FORWARD
	for at in range(1, points.size()):
		var link := points[at] - points[at - 1]
		var size_m := link.length()
		if size_m < 1e-4:
			continue
		var step_m := minf(left_m, size_m)
		var onward := (points[mini(at + 1, points.size() - 1)] - points[at - 1]).normalized()
		back = back.lerp(onward, step_m / size_m).normalized()
		place += link * (step_m / size_m)
		left_m -= step_m
	var turn := Basis(Quaternion(Vector3.FORWARD, back))
	return Transform3D(turn, place + back * left_m + turn * Vector3.BACK * behind_m)
