"""The GPU swarm's WGSL: structs generated from the records, the CPU kernels' constants, and the passes."""

from importlib import resources

from hecton.ai.swarm import fish, flocking, terrain
from hecton.ai.swarm.gpu_inputs import Frame, FrameNote
from hecton.data.bindings import emit
from hecton.data.black_box import BLACK_BOX_ENTRIES

WORKGROUP = 64


def shader_source() -> str:
    constants: dict[str, float] = {"WORKGROUP": WORKGROUP, "BLACK_BOX_ENTRIES": BLACK_BOX_ENTRIES}
    constants |= {flag: int(member) for flag, member in fish.FishFlags.__members__.items()}
    for module in (fish, terrain, flocking):
        constants |= {n: v for n, v in vars(module).items() if type(v) in (int, float) and not n.startswith("_")}
    declared = "".join(f"const {name} = {value!r}{'u' * (type(value) is int)};\n" for name, value in constants.items())
    passes = (resources.files(__package__).joinpath(name).read_text("utf-8") for name in ("water.wgsl", "flock.wgsl"))
    return "\n".join([emit([fish.Fish, fish.Shoal, Frame, FrameNote], "wgsl"), declared, *passes])
