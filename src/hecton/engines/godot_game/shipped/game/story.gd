class_name Story
extends RefCounted
## Follows each creature's interest in the diver, so that a death can be explained.

const DREW_IT = {
	Hecton.Sense.ACOUSTIC: "It heard you",
	Hecton.Sense.VISUAL: "It saw you",
	Hecton.Sense.ELECTRICAL: "It felt your body close by",
	Hecton.Sense.PRESSURE: "It felt your wake",
	Hecton.Sense.BLOOD: "It smelled your blood",
	Hecton.Sense.LIGHT: "It saw your light",
	Hecton.Sense.TOOL_HEAT: "It felt the cutter's heat",
	Hecton.Sense.HULL_VIBRATION: "It felt the hull ring",
	Hecton.Sense.SONAR_PING: "It heard your sonar",
}

var bites := 0
## By creature: the tick and cause of its interest, the tick of each warning, and its latest wind-up.
var leads := {}

var _biter := 0
var _species := ""
var _world: HectonWorld
var _target: HectonTarget


func _init(world: HectonWorld, target: HectonTarget) -> void:
	_world = world
	_target = target
	world.event_happened.connect(_on_event)


func explain(cause: String, tick: int) -> String:
	if cause == "Out of air":
		return "You ran out of air.\nThe gauge warns while there is still enough to reach the nearest refill."
	if cause != "Bitten":
		return "The vent scalded you.\nKeep three metres from its mouth."
	var lead: Dictionary = leads[_biter]
	var lines := ["The %s killed you." % _species.replace("_", " ")]
	lines.append("%s, %d s before the end." % [DREW_IT.get(lead.cause, "You came too near it"), _seconds(tick - lead.tick)])
	if lead.warnings:
		lines.append("Warnings: %d, the first %d s before the end." % [lead.warnings.size(), _seconds(tick - lead.warnings[0])])
	lines.append("It gathered for %.1f s before it struck: time to sprint sideways." % lead.wind_up_s)
	lines.append("A decoy draws a hunter off, and the cutter drives one away.")
	return "\n".join(lines)


func _seconds(ticks: int) -> int:
	return roundi(float(ticks) / Hecton.TICK_HZ)


func _on_event(event: Hecton.Event) -> void:
	if event.party != _target.party():
		return
	var lead: Dictionary = leads.get_or_add(event.creature, {"tick": event.tick, "cause": -1, "warnings": [], "wind_up_s": 0.0})
	match event.kind:
		Hecton.EventKind.INTENT when lead.cause not in DREW_IT:
			lead.cause = event.cause
			lead.tick = event.tick
		Hecton.EventKind.CUE:
			lead.warnings.append(event.tick)
		Hecton.EventKind.WIND_UP:
			lead.wind_up_s = event.value
		Hecton.EventKind.DAMAGE:
			bites += 1
			_biter = event.creature
			_species = _world.get_creature(_biter).species if _world.get_creature(_biter) else "creature"
