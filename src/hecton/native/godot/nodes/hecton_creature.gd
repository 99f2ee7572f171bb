class_name HectonCreature
extends Node3D
## One creature. A [HectonWorld] makes it, moves it and frees it, and it plays the clips of its [AnimationPlayer].
##
## By its effort, and in time with its tail, it plays [code]idle[/code], [code]swim[/code], [code]swim_fast[/code] or
## [code]flee[/code]. The other clips are [code]threat[/code], [code]bite[/code] and [code]death[/code]. For one that the
## model lacks, it plays [code]swim[/code]. Its origin is the centre of its head, and it faces +Z.

## Emitted when it means to do something else.
signal intent_changed(intent: Hecton.Intent)
## Emitted when it gives its warning call. Play a sound.
signal called
## Emitted when it begins an attack, which leaves that many seconds to get away.
signal wound_up(seconds: float)
## Emitted when it lunges.
signal struck
## Emitted when it is killed.
signal died

const _BLEND_S = 0.25
## Each clip, and the effort up to which it plays.
const _GAITS = {"idle": 0.1, "swim": 0.45, "swim_fast": 0.72, "flee": INF}
const _LONG_M = 6.0
## The part of the bite's clip that each action plays.
const _BITE_SHARES = {
	Hecton.Action.WIND_UP: Vector2(0.0, 0.4),
	Hecton.Action.STRIKE: Vector2(0.4, 0.6),
	Hecton.Action.RECOVERY: Vector2(0.6, 1.0),
}

## Turn it off to animate the model yourself, such as with an [AnimationTree].
@export var plays_clips := true
## Whether an eel, or a body of 6 m or more, has its [Skeleton3D] bent along its spine by a [HectonSpine].
@export var bends := true

var world: HectonWorld
## What the world's commands and events know it by. It is never used for another.
var id := 0
## The name of its species.
var species := ""
var intent := Hecton.Intent.IGNORE

var _player: AnimationPlayer
var _clip := ""
## A model that was put under it, whose origin need not be its head.
var _model: Node3D
var _length_m := 0.0


## All that the world says of it at present, or null once it has left.
func view() -> Hecton.CreatureView:
	var bytes: PackedByteArray = world._core.view(id) if world else PackedByteArray()
	return Hecton.CreatureView.read(bytes) if bytes else null


## Nine points in the world's space, from the centre of its head to the tip of its tail.
func spine() -> PackedVector3Array:
	return world._spine_of(self) if world else PackedVector3Array()


## Hurts it. Wounds that add up to 1 kill.
func wound(amount: float, by: HectonTarget = null) -> void:
	world.wound(id, amount, by.in_world().origin if by else position, by.party() if by else 0)


func _show(now: Hecton.CreatureView) -> void:
	if _clip.is_empty():
		_dress(now)
	var clip: String = Hecton.INTENT_CLIPS[now.intent]
	if now.flags & Hecton.CreatureFlags.DEAD:
		clip = "death"
	elif now.action != Hecton.Action.NONE:
		clip = "bite"
	elif clip != "threat":
		for gait: String in _GAITS:
			clip = gait
			if now.effort < _GAITS[gait]:
				break
	if plays_clips and _player:
		_play(clip, now)
	_clip = clip
	if now.intent != intent:
		intent = now.intent
		intent_changed.emit(intent)


func _dress(now: Hecton.CreatureView) -> void:
	var players := find_children("*", "AnimationPlayer", true, false)
	_player = players[0] if players else null
	_length_m = now.length_m
	if _model:
		var nose_z := now.radius_m
		for part: MeshInstance3D in find_children("*", "MeshInstance3D", true, false):
			nose_z = maxf(nose_z, (global_transform.affine_inverse() * part.global_transform * part.get_aabb()).end.z)
		_model.position.z -= nose_z - now.radius_m
	if bends and (now.length_m >= _LONG_M or now.swim == Hecton.Swim.EEL):
		for skeleton in find_children("*", "Skeleton3D", true, false):
			var bender := HectonSpine.new()
			bender._creature = self
			skeleton.add_child(bender)


func _play(wanted: String, now: Hecton.CreatureView) -> void:
	var clip := wanted if _player.has_animation(wanted) else "swim"
	if world.ticked.is_connected(_keep_time):
		world.ticked.disconnect(_keep_time)
	if not _player.has_animation(clip):
		return
	var seconds := _player.get_animation(clip).length
	_player.speed_scale = now.tail_hz * seconds if clip in _GAITS else 1.0
	if clip != _player.assigned_animation or _clip.is_empty():
		_player.play(clip, 0.0 if clip == "bite" else _BLEND_S * _player.speed_scale)
		if clip in _GAITS:
			_player.seek(now.tail_phase * seconds)
	if clip == "bite":
		_player.speed_scale = 0.0
		world.ticked.connect(_keep_time)


## The jaws follow the attack, however long the wind-up is.
func _keep_time() -> void:
	var now := view()
	if now and now.action in _BITE_SHARES:
		var shares: Vector2 = _BITE_SHARES[now.action]
		_player.seek(lerpf(shares.x, shares.y, minf(now.action_phase, 0.99)) * _player.current_animation_length, true)


func _hear(event: Hecton.Event) -> void:
	match event.kind:
		Hecton.EventKind.CALL:
			called.emit()
		Hecton.EventKind.WIND_UP:
			wound_up.emit(event.value)
		Hecton.EventKind.STRIKE:
			struck.emit()
		Hecton.EventKind.KILL:
			died.emit()
