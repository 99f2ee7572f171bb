class_name Decoy
extends CharacterBody3D
## Noise and light somewhere else.

const SECONDS = 25
const THROW_M_S = 9.0

var world: HectonWorld
var ticks_left := 0


func _ready() -> void:
	top_level = true
	collision_layer = 0
	var shape := CollisionShape3D.new()
	shape.shape = SphereShape3D.new()
	shape.shape.radius = 0.1
	var glow := StandardMaterial3D.new()
	glow.emission_enabled = true
	glow.emission = Color(1.0, 0.3, 0.15)
	glow.emission_energy_multiplier = 6.0
	var flare := MeshInstance3D.new()
	flare.mesh = SphereMesh.new()
	flare.scale = Vector3.ONE * 0.16
	flare.material_override = glow
	var light := OmniLight3D.new()
	light.light_color = glow.emission
	light.light_energy = 3.0
	light.omni_range = 10.0
	for part: Node in [shape, flare, light]:
		add_child(part)


func _physics_process(delta: float) -> void:
	visible = ticks_left > 0
	if visible:
		velocity = Vector3.ZERO if move_and_collide(velocity * delta) else velocity * exp(-0.6 * delta)


func launch(from: Vector3, way: Vector3) -> void:
	position = from
	velocity = way * THROW_M_S
	ticks_left = SECONDS * Hecton.TICK_HZ


func run() -> void:
	ticks_left = maxi(ticks_left - 1, 0)
	if ticks_left % Gear.NOISE_TICKS == 1:
		world.stimulate(Hecton.Sense.ACOUSTIC, position, 1.2, 0)
		world.stimulate(Hecton.Sense.LIGHT, position, 1.5, 0)
