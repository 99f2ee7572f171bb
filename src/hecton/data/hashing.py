"""The hash of an arena's truth. It is a kernel, so the native library gives the same value."""

from hecton.data.arena import Arena
from hecton.data.directory import Role, entries_at
from hecton.kernel import kernel
from hecton.kernel.arena import SLOTS, raw_view
from hecton.kernel.random import mix
from hecton.kernel.shapes import ScalarShape

_words_at = raw_view(ScalarShape("i64"), readonly=True)


@kernel
def truth_hash(arena: Arena, first_slot: int, end_slot: int) -> int:
    """64 bits over the contents and counts of the truth buffers in a range of slots, wherever they lie in memory."""
    entries = entries_at(arena, 0, SLOTS)
    digest = 0
    for slot in range(first_slot, end_slot):
        entry = entries[slot]
        if entry.role != Role.TRUTH or entry.supplied:
            continue
        key = mix(mix(mix(mix(mix(slot, entry.count), entry.pending), entry.total), entry.front), entry.size)
        words = _words_at(arena, entry.offset, (entry.size + 7) // 8)  # buffers are followed by zeros to a cache line
        folded = 0
        for index in range(len(words)):
            folded ^= mix(words[index] ^ key, index)
        digest = mix(digest, folded ^ key)
    return digest


def hash_text(digest: int) -> str:
    return f"{digest % 2**64:016x}"
