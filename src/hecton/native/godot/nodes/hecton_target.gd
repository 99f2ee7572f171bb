@tool
class_name HectonTarget
extends HectonMember
## Something that creatures can sense and attack. Put it under the player's camera; it looks along its -Z.
##
## It can be seen, and its [member lamp] shines, with no more said. Report its noise with [method give_off].

## Emitted when a strike lands. [param amount] is a share of full health, and is yours to take off.
signal bitten(amount: float, creature: HectonCreature)
## Emitted when it hears or sees a sign of a creature. Show every one: they are what makes an attack fair.
signal cued(cue: Hecton.Cue, seems_at: Vector3, creature: HectonCreature)
## Emitted when it is in trouble, and the Director offers a refuge.
signal way_out_opened(site: HectonSite)

const _VITALS_TICKS = 15

## The size of its body.
@export_range(0.05, 5.0, 0.01, "or_greater", "suffix:m") var radius_m := 0.4
## The fastest that it can get out of the way. Attacks leave it time to.
@export_range(0.1, 20.0, 0.1, "or_greater", "suffix:m/s") var speed_m_s := 1.5:
	set(value):
		speed_m_s = value
		if _is_placed():
			_place()
## How bright its lamp is.
@export_range(0.0, 1.0) var lamp := 0.0
## While it is sheltered, nothing can sense it.
@export var sheltered := false
## Whether to test strikes for contact. Turn it off to call [method HectonCalls.confirm_hit] from your own hitboxes.
@export var confirms_bites := true

@export_group("Perception")
@export_range(1.0, 200.0, 0.1, "or_greater", "suffix:m") var view_m := 35.0
@export_range(1.0, 360.0, 0.1, "degrees") var view_deg := 110.0
@export_range(1.0, 200.0, 0.1, "or_greater", "suffix:m") var hearing_m := 60.0

@export_group("Vitals")
## The Director eases off as the vitals fall.
@export_range(0.0, 1.0) var health := 1.0
@export_range(0.0, 1.0) var oxygen := 1.0
@export_range(0.0, 1.0) var power := 1.0
## How clear the water round it is.
@export_range(0.0, 1.0) var clarity := 1.0
## How sure its way back to air is.
@export_range(0.0, 1.0) var route := 1.0
## How far it can go on the air that it has.
@export_range(0.0, 1000.0, 1.0, "or_greater", "suffix:m") var reach_m := 1000.0

var _ticks_to_vitals := 0
var _told_health := 1.0


## What events and stimuli know it by.
func party() -> int:
	return Hecton.TARGET_PARTY + slot


## Makes a sound, a wake, blood or another stimulus where it is. A quiet swimmer is about 0.25, twice a second.
func give_off(sense: Hecton.Sense, strength := 1.0) -> void:
	if _joined:
		_joined.stimulate(sense, in_world().origin, strength, party())
	else:
		push_error("'%s' is in no world yet. Call give_off() once it is ready, in a scene with a HectonWorld." % name)


func _table() -> StringName:
	return &"targets"


func _place() -> void:
	_ticks_to_vitals = 0
	if _report_pose() == Hecton.Status.OK:
		_joined.set_speed(slot, speed_m_s)


func _report_pose() -> Hecton.Status:
	var pose := in_world()
	return _joined.set_target(slot, pose.origin, -pose.basis.z, lamp, radius_m, view_m, hearing_m, view_deg, sheltered)


func _report() -> void:
	if _report_pose() != Hecton.Status.OK:
		return
	_ticks_to_vitals -= 1
	if _ticks_to_vitals <= 0 or health < _told_health:
		_ticks_to_vitals = _VITALS_TICKS
		_told_health = health
		var shares := [health, oxygen, power, clarity, route].map(func(share: float) -> float: return clampf(share, 0.0, 1.0))
		_joined.set_vitals(slot, shares[0], shares[1], shares[2], shares[3], shares[4], maxf(reach_m, 0.0))
	if confirms_bites and not sheltered and _joined is HectonWorld:
		for id: int in _joined._biting:
			var biter := Hecton.CreatureView.read(_joined._core.view(id))
			var both_m := biter.radius_m + radius_m
			var gap_m := biter.position.distance_to(in_world().origin) - both_m
			if biter.subject == party() and gap_m < maxf(Hecton.LEAST_REACH_M, Hecton.REACH_SHARE * both_m):
				_joined.confirm_hit(id, slot, biter.damage)


func _leave() -> void:
	if _joined.is_running():
		_joined.remove_target(slot)


func _hear(event: Hecton.Event) -> void:
	match event.kind:
		Hecton.EventKind.DAMAGE:
			bitten.emit(event.value, _joined.get_creature(event.creature))
		Hecton.EventKind.CUE:
			cued.emit(event.detail, _joined.to_global(event.position), _joined.get_creature(event.creature))
		Hecton.EventKind.WAY_OUT:
			way_out_opened.emit(_joined.slot_holder(&"sites", event.detail))
