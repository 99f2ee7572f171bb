extends Control
## Gauges, compass, sonar and captions. Every warning is a caption with its direction, so none depends on hearing.

const INK = Color(0.85, 0.96, 1.0)
const DANGER = Color(1.0, 0.52, 0.42)
const GOAL = Color(1.0, 0.82, 0.35)
const SHADE = Color(0.0, 0.05, 0.08, 0.72)
const CAPTION_TICKS = 120
const SONAR_M = 70.0
const SIDES = ["ahead", "ahead right", "right", "behind right", "behind", "behind left", "left", "ahead left"]
const KEYS = """W A S D, Space, C  swim      Shift  sprint      F  lamp      Q  sonar      G  decoy
Left button  cut      E  pick up      F5, F9  save, load      Esc  pause      H  hide this"""

var _notices: Array[Dictionary] = []
var _shows_keys := true
var _plate := StyleBoxFlat.new()

@onready var dive: Dive = owner
@onready var font := get_theme_default_font()


func _ready() -> void:
	_plate.set_corner_radius_all(6)
	dive.noticed.connect(_on_noticed)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("help"):
		_shows_keys = not _shows_keys


func _process(_delta: float) -> void:
	_notices = _notices.filter(func(notice: Dictionary) -> bool: return _freshness(notice) > 0.0)
	if RenderingServer.render_loop_enabled:
		queue_redraw()


func _draw() -> void:
	if dive.stations.is_empty():
		return
	if dive.ending or get_tree().paused:
		draw_rect(Rect2(Vector2.ZERO, size), Color(SHADE, 0.75))
		var parts := (dive.ending + "\n\nR  dive again      F9  load      F10  quit" if dive.ending else "Paused\n" + KEYS).split("\n", true, 1)
		_write(parts[0], Vector2(size.x / 2.0, size.y * 0.36), 34, INK, false)
		_write(parts[1], Vector2(size.x / 2.0, size.y * 0.36 + 50.0), 20, INK, false)
		return
	_draw_gauges()
	_draw_compass()
	_draw_sonar()
	_draw_captions()
	_draw_prompt()


func _on_noticed(text: String, sound: String, from: Variant, is_danger: bool) -> void:
	_notices.append({"text": text, "sound": sound, "from": from, "is_danger": is_danger, "tick": dive.tick})


## From 1, when it is new, to 0.
func _freshness(notice: Dictionary) -> float:
	return 1.0 - float(dive.tick - notice.tick) / CAPTION_TICKS if dive.tick >= notice.tick else 0.0


## Radians to the right of straight ahead.
func _bearing(point: Vector3) -> float:
	var way := point - dive.diver.position
	return angle_difference(atan2(-way.x, -way.z), dive.diver.eyes.rotation.y)


## Centred on `at`, and on a dark plate, since the sand can be as bright as the letters.
func _write(text: String, at: Vector2, points := 16, colour := INK, has_plate := true) -> void:
	if has_plate:
		var extent := font.get_multiline_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1.0, points)
		_plate.bg_color = Color(SHADE, SHADE.a * colour.a)
		draw_style_box(_plate, Rect2(at - Vector2(extent.x / 2.0, font.get_ascent(points)), extent).grow_individual(8.0, 0.0, 8.0, 0.0))
	draw_multiline_string(font, at - Vector2(500.0, 0.0), text, HORIZONTAL_ALIGNMENT_CENTER, 1000.0, points, -1, colour)


func _dial(at: Vector2, radius: float, share: float, colour: Color) -> void:
	draw_arc(at, radius, 0.0, TAU, 48, Color(colour, 0.2), 4.0, true)
	draw_arc(at, radius, -PI / 2.0, -PI / 2.0 + TAU * share, 48, colour, 4.0, true)


func _draw_gauges() -> void:
	var diver := dive.diver
	var gauges := {"AIR": diver.air, "POWER": diver.gear.power, "HEALTH": diver.health}
	var at := Vector2(64.0, size.y - 84.0)
	for gauge: String in gauges:
		var colour := DANGER if gauges[gauge] < 0.25 or gauge == "AIR" and dive.air_is_low else INK
		draw_circle(at, 34.0, SHADE)
		_dial(at, 34.0, gauges[gauge], colour)
		_write("%d" % ceili(100.0 * gauges[gauge] - 0.5), at + Vector2(0.0, 4.0), 20, colour, false)
		_write(gauge, at + Vector2(0.0, 18.0), 10, colour, false)
		at.x += 82.0
	var stock := [diver.depth_m(), diver.gear.decoys_left, diver.carried, diver.cargo]
	_write("%d m deep     Decoys %d     Cargo %d/%d" % stock, Vector2(146.0, size.y - 24.0), 14)


func _draw_compass() -> void:
	var middle := size.x / 2.0
	draw_line(Vector2(middle - 240.0, 36.0), Vector2(middle + 240.0, 36.0), Color(INK, 0.35), 2.0)
	var marks := {"Pod": dive.stations[0].global_position}
	if dive.air_is_low or dive.next_job():
		marks["Air" if dive.air_is_low else dive.next_job().title] = dive.next_goal()
	for mark: String in marks:
		var at := Vector2(middle + 240.0 * clampf(_bearing(marks[mark]) / (PI / 2.0), -1.0, 1.0), 36.0)
		var colour := INK if mark == "Pod" else GOAL
		draw_circle(at, 4.0, colour)
		_write("%s  %d m" % [mark, dive.diver.position.distance_to(marks[mark])], at + Vector2(0.0, -12.0 if mark == "Pod" else 23.0), 14, colour)


func _draw_sonar() -> void:
	var at := size - Vector2(90.0, 90.0)
	draw_circle(at, 66.0, SHADE)
	for ring: float in [33.0, 66.0]:
		draw_arc(at, ring, 0.0, TAU, 48, Color(INK, 0.3), 1.0, true)
	draw_colored_polygon([at + Vector2(0.0, -6.0), at + Vector2(4.0, 4.0), at + Vector2(-4.0, 4.0)], INK)
	for notice in _notices:
		var fresh := _freshness(notice)
		if notice.sound == "ping" and fresh > 0.75:
			draw_arc(at, 66.0 * 4.0 * (1.0 - fresh), 0.0, TAU, 48, INK, 2.0, true)
		elif notice.sound == "contact":
			var share := minf(dive.diver.position.distance_to(notice.from) / SONAR_M, 1.0)
			draw_circle(at + Vector2.UP.rotated(_bearing(notice.from)) * 66.0 * share, 4.0, Color(GOAL, fresh))


func _draw_captions() -> void:
	var said := {}
	var danger := {}
	for notice in _notices:
		if notice.text:
			said.erase(notice.text)
			said[notice.text] = notice
		if notice.is_danger and notice.from != null:
			danger = notice
		if notice.sound == "bite":
			draw_rect(Rect2(Vector2.ZERO, size), Color(DANGER, 0.3 * pow(_freshness(notice), 6.0)))
	var at := Vector2(size.x / 2.0, size.y - 70.0 - 29.0 * mini(said.size(), 4))
	for notice: Dictionary in said.values().slice(-4):
		var side: String = "" if notice.from == null else ", " + SIDES[posmod(roundi(_bearing(notice.from) / (TAU / 8.0)), 8)]
		_write(notice.text + side, at, 19, Color(DANGER if notice.is_danger else INK, minf(4.0 * _freshness(notice), 1.0)))
		at.y += 29.0
	if danger:
		draw_set_transform(size / 2.0, _bearing(danger.from))
		draw_colored_polygon([Vector2(0.0, -124.0), Vector2(14.0, -104.0), Vector2(0.0, -110.0), Vector2(-14.0, -104.0)], Color(DANGER, _freshness(danger)))
		draw_set_transform(Vector2.ZERO)


func _draw_prompt() -> void:
	var job := dive.job_in_reach()
	var under := size / 2.0 + Vector2(0.0, 56.0)
	draw_circle(size / 2.0, 2.0, Color(INK, 0.7))
	if job and job.stage == Job.Stage.FIXED:
		_dial(size / 2.0, 22.0, 1.0 - job.left_s / job.cut_s, GOAL)
		_write(("Cutting %s" if dive.diver.gear.is_cutting() else "Hold the left button to cut %s") % job.title, under)
	elif job:
		_write("E  pick up " + job.title if dive.diver.carried < dive.diver.cargo else "Your hands are full", under)
	if _shows_keys and dive.diver.is_played:
		_write(KEYS, Vector2(size.x / 2.0, size.y - 42.0), 14, INK)
