@tool
class_name HectonLevel
extends RefCounted
## What a level file says about its box, and about its doors, floods, pressure zones, currents and dens.

## All that is outside it is wall.
var bounds: AABB
## The side of the cubes that the level is cut into.
var voxel_m := 0.0
## A digest of the scene that it was baked from. It is empty if Hecton's command line baked it.
var baked_from := ""
## Whether its voxels are in tiles, which are loaded one by one.
var is_tiled := false

var _names := {}
var _zones: Array[Hecton.Zone] = []


func _init(file := PackedByteArray()) -> void:
	var listed := JSON.new()
	var info := HectonData.section(file, Hecton.INFO_SECTION)
	if info.size() != Hecton.LevelInfo.SIZE or listed.parse(HectonData.section(file, "names").get_string_from_utf8()):
		return
	var grid := Hecton.LevelInfo.read(info)
	voxel_m = grid.voxel_m
	bounds = AABB(grid.origin, Vector3(grid.size_x, grid.size_y, grid.size_z) * voxel_m)
	_names = listed.data
	is_tiled = HectonData.find_section(file, "level.tiling") != null
	baked_from = _names.get("scene", "")
	read_zones(file)


## Takes the state of each zone from a level file, or from a save that was made in this level.
func read_zones(file: PackedByteArray) -> void:
	var bytes := HectonData.section(file, Hecton.ZONES_SECTION)
	var count := 0
	for kind: String in Hecton.ZONE_KINDS:
		count += names(kind).size()
	var stored := bytes.size()
	bytes.resize(count * Hecton.Zone.SIZE)
	for at in range(stored, bytes.size()):  # a save leaves out the zeros at a section's end
		bytes[at] = 0
	_zones = Hecton.Zone.read_all(bytes)


## [param kind] is "doors", "floods", "pressures", "currents" or "dens". Commands know each by its place in this list.
func names(kind: String) -> Array:
	return _names.get(kind, [])


## The zones of one kind, in the order of their [method names].
func zones(kind: String) -> Array[Hecton.Zone]:
	var first := 0
	for earlier: String in Hecton.ZONE_KINDS.slice(0, Hecton.ZONE_KINDS.find(kind)):
		first += names(earlier).size()
	return _zones.slice(first, first + names(kind).size())


## The water's velocity, in metres a second. Currents that overlap add up.
func current_at(point: Vector3) -> Vector3:
	var velocity := Vector3.ZERO
	for zone in zones("currents"):
		if AABB(zone.low, zone.high - zone.low).has_point(point):
			velocity += zone.velocity
	return velocity
