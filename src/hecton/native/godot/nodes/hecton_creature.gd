class_name HectonCreature
extends Node3D
## One creature. A [HectonWorld] makes it, moves it and frees it, and it plays the clips of its [AnimationPlayer].
##
## The clips are [code]idle[/code], [code]swim[/code], [code]threat[/code], [code]flee[/code], [code]bite[/code] and
## [code]death[/code]. For one that the model lacks, it plays [code]swim[/code].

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
const _IDLE_M_S = 0.3
## The part of the bite's clip that each action plays.
const _BITE_SHARES = {
	Hecton.Action.WIND_UP: Vector2(0.0, 0.4),
	Hecton.Action.STRIKE: Vector2(0.4, 0.6),
	Hecton.Action.RECOVERY: Vector2(0.6, 1.0),
}

## Turn it off to animate the model yourself, such as with an [AnimationTree].
@export var plays_clips := true

var world: HectonWorld
## What the world's commands and events know it by. It is never used for another.
var id := 0
## The name of its species.
var species := ""
var intent := Hecton.Intent.IGNORE

var _player: AnimationPlayer
var _clip := ""


## All that the world says of it at present, or null once it has left.
func view() -> Hecton.CreatureView:
	var bytes: PackedByteArray = world._core.view(id) if world else PackedByteArray()
	return Hecton.CreatureView.read(bytes) if bytes else null


## Hurts it. Wounds that add up to 1 kill.
func wound(amount: float, by: HectonTarget = null) -> void:
	world.wound(id, amount, by.in_world().origin if by else position, by.party() if by else 0)


func _show(now: Hecton.CreatureView) -> void:
	if _clip.is_empty():
		var players := find_children("*", "AnimationPlayer", true, false)
		_player = players[0] if players else null
	var clip: String = Hecton.INTENT_CLIPS[now.intent]
	if now.flags & Hecton.CreatureFlags.DEAD:
		clip = "death"
	elif now.action != Hecton.Action.NONE:
		clip = "bite"
	elif clip == "swim" and now.speed_m_s < _IDLE_M_S:
		clip = "idle"
	if plays_clips and _player:
		_play(clip, now.speed_m_s)
	_clip = clip
	if now.intent != intent:
		intent = now.intent
		intent_changed.emit(intent)


func _play(wanted: String, speed_m_s: float) -> void:
	var clip := wanted if _player.has_animation(wanted) else "swim"
	if world.ticked.is_connected(_keep_time):
		world.ticked.disconnect(_keep_time)
	if not _player.has_animation(clip):
		return
	_player.speed_scale = minf(1.8, 0.5 + 0.4 * speed_m_s) if clip == "swim" else 1.0
	if clip != _player.assigned_animation or _clip.is_empty():
		_player.play(clip, 0.0 if clip == "bite" else _BLEND_S)
	if clip == "bite":
		_player.speed_scale = 0.0
		world.ticked.connect(_keep_time)
	elif _clip.is_empty():  # so that neighbours do not swim in step
		_player.seek(_player.current_animation_length * fmod(id * 0.618034, 1.0))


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
