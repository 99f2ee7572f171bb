"""A native tick beside the JIT's, on the same saved worlds, and the library's size."""

import ctypes
import tempfile
import time
from pathlib import Path

import numpy as np
from world import crowd

import hecton
from hecton.api.export import export
from hecton.data.arena import aligned_bytes
from hecton.data.records import rows
from hecton.native.records import API_VERSION, Config


def pointer(array):
    return ctypes.c_void_p(array.ctypes.data)


def native_world(library, save):
    config, size, data = rows(Config, version=API_VERSION), np.zeros(1, "u8"), np.fromfile(save, np.uint8)
    arguments = pointer(config), pointer(data), ctypes.c_uint64(len(data))
    assert library.hecton_memory_needed_to_load(*arguments, pointer(size)) == 0
    memory = aligned_bytes(int(size[0]))
    assert library.hecton_load(pointer(memory), ctypes.c_uint64(len(memory)), *arguments) == 0
    return memory


def seconds(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def main(folder):
    path = export(out=folder).libraries.popitem()[1]
    library = ctypes.CDLL(str(path))
    print(f"library: {path.stat().st_size / 1024:.0f} KiB (target under 1,024)")
    print(f"{'creatures':>10}{'JIT, µs':>10}{'native, µs':>12}{'ratio':>7}  (target 1.1)")
    for count, ticks in ((30, 3000), (1_000, 90), (10_000, 30)):
        crowd(count).save(folder / "crowd.hsave")
        jit, native = hecton.World.load(folder / "crowd.hsave"), native_world(library, folder / "crowd.hsave")
        # Both run the same ticks in turn, so each pair is the same work at nearly the same moment.
        pairs = np.array(
            [(seconds(jit.step, ticks), seconds(library.hecton_step, pointer(native), ticks)) for _ in range(30)]
        )
        jit_us, native_us = np.median(pairs, axis=0) * 1e6 / ticks
        print(f"{count:10,}{jit_us:10.1f}{native_us:12.1f}{np.median(pairs[:, 1] / pairs[:, 0]):7.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
