@tool
class_name HectonNavigation
extends HectonSimulation
## Finds paths through a volume, with no creatures: for anything of your own that swims or flies.
##
## Press [b]Bake level[/b], then call [method find_path]. Paths heed the [HectonDoor], [HectonFlood] and
## [HectonObstacle] nodes of this world.


## A path for a ball of [param radius_m], in this node's space. Ask it whether it [method HectonPath.is_found].
func find_path(from: Vector3, to: Vector3, radius_m := 0.0) -> HectonPath:
	var path := HectonPath.new()
	if is_running():
		ticking.emit()
	path._ask(self, from, to, radius_m)
	while path.state == Hecton.PathState.PENDING:
		step()
		path._advance(self)
	return path


func _begin() -> void:
	hold_director()


func _physics_process(_delta: float) -> void:
	if is_running():
		step()  # so that edits never fill the queue of commands
