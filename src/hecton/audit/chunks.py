"""How many entities fit in one of the 16 KiB chunks in which Entities 1.x stores components."""

from hecton.audit.layout import round_up

_ROOM = 16 * 1024 - 64  # after the header
_MOST_ENTITIES = 128
_CACHE_LINE = 64  # each component's array starts on one
_PLACED_ENTITY = (8, 32, 64)  # Entity, LocalTransform and LocalToWorld


def entities_per_chunk(component_size: int) -> int:
    """For entities that have a transform and this component."""
    sizes = (*_PLACED_ENTITY, component_size)
    count = min(_ROOM // sum(sizes), _MOST_ENTITIES)
    while sum(round_up(size * count, _CACHE_LINE) for size in sizes) > _ROOM:
        count -= 1
    return count
