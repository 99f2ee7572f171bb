"""Kernels as an object file for any platform, with a C entry point for each and no Python in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba import types

_I32, _I64, _POINTER = ir.IntType(32), ir.IntType(64), ir.PointerType()
_C_TYPES = {"pointer": _POINTER, "u32": _I32, "u64": _I64}


@dataclass(frozen=True)
class CFunction:
    """`int32_t name(...)`. The kernel takes each argument as an integer, and returns a status."""

    name: str
    kernel: Callable[..., int]
    arguments: Sequence[str]
    """Each is `pointer`, `u32` or `u64`."""


def _wrap(module: Any, function: CFunction, failure: int, exported: bool) -> Any:
    """Add the C entry point to `module`, and return the bitcode that it calls."""
    dispatcher: Any = function.kernel
    description, library = dispatcher.fragment((types.int64,) * len(function.arguments))
    assert description.restype == types.int64, f"{function.name} must return a status"
    shape = dispatcher.targetctx.call_conv.get_function_type(description.restype, description.argtypes)
    inner = ir.Function(module, shape, description.mangled_name)
    entry = ir.Function(module, ir.FunctionType(_I32, [_C_TYPES[kind] for kind in function.arguments]), function.name)
    entry.storage_class = "dllexport" if exported else ""
    builder = ir.IRBuilder(entry.append_basic_block())
    result, raised = (builder.alloca(slot.pointee) for slot in shape.args[:2])
    values = [builder.ptrtoint(a, _I64) if a.type == _POINTER else builder.zext(a, _I64) for a in entry.args]
    # Only a build with bounds checks can raise.
    returned = builder.icmp_signed("==", builder.call(inner, [result, raised, *values]), _I32(0))
    builder.ret(builder.select(returned, builder.trunc(builder.load(result), _I32), _I32(failure)))
    return library._get_module_for_linking()


def compile_library(
    functions: Sequence[CFunction], triple: str, cpu: str, failure: int, progress: Callable[[str], None]
) -> tuple[bytes, str]:
    """The object file and its LLVM IR. An entry returns `failure` if its kernel raises."""
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(triple).create_target_machine(cpu=cpu, opt=3, reloc="pic", codemodel="small")
    entries, fragments = ir.Module("hecton"), []
    for function in functions:
        progress(function.name)
        fragments.append(_wrap(entries, function, failure, "windows" in triple))
    module = llvm.parse_assembly(str(entries))
    for fragment in fragments:
        module.link_in(fragment, preserve=True)
    module.triple, module.data_layout = triple, str(machine.target_data)
    public = {function.name for function in functions}
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name not in public:
            value.linkage = llvm.Linkage.internal
    progress("machine code")
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = True
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    module.verify()
    text = str(module)
    return machine.emit_object(module), text
