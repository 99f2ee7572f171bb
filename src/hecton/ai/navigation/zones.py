"""What the level's doors, floods, pressure zones, currents and dens say about a point."""

from hecton.ai.navigation.state import INFO, ZONES
from hecton.data.arena import Arena
from hecton.kernel import Vec3, inline_kernel, kernel

DOOR, FLOOD, PRESSURE, CURRENT, DEN = range(5)


@inline_kernel
def zone_range(arena: Arena, kind: int) -> tuple[int, int]:
    """The first zone of that kind, and one past the last."""
    info = INFO.read(arena)[0]
    first = end = 0
    for other, count in enumerate((info.doors, info.floods, info.pressures, info.currents, info.dens)):
        first, end = first + count * (other < kind), end + count * (other <= kind)
    return first, end


@kernel
def zone_number(arena: Arena, kind: int, index: int) -> int:
    """Where the `index`th zone of that kind is in `ZONES`, or -1 if there is none."""
    first, end = zone_range(arena, kind)
    return first + index if 0 <= index < end - first else -1


@inline_kernel
def _contains(arena: Arena, number: int, point: Vec3) -> bool:
    low, high = ZONES.read(arena)[number].low, ZONES.read(arena)[number].high
    return low.x <= point.x < high.x and low.y <= point.y < high.y and low.z <= point.z < high.z


@kernel
def current_at(arena: Arena, point: Vec3) -> Vec3:
    """The water's velocity in metres a second. Currents that overlap add up."""
    first, end = zone_range(arena, CURRENT)
    velocity = Vec3(0.0, 0.0, 0.0)
    for number in range(first, end):
        if _contains(arena, number, point):
            velocity = velocity + ZONES.read(arena)[number].velocity
    return velocity


@kernel
def pressure_at(arena: Arena, point: Vec3) -> float:
    """The sum of the pressure zones at the point. The weight of the water is not included."""
    first, end = zone_range(arena, PRESSURE)
    pressure = 0.0
    for number in range(first, end):
        if _contains(arena, number, point):
            pressure += ZONES.read(arena)[number].value
    return pressure


@kernel
def den_count(arena: Arena) -> int:
    return INFO.read(arena)[0].dens


@kernel
def den_position(arena: Arena, den: int) -> Vec3:
    """Where the den is. For a den that does not exist, the level's low corner."""
    number = zone_number(arena, DEN, den)
    return ZONES.read(arena)[number].low if number >= 0 else INFO.read(arena)[0].origin
