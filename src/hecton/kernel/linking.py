"""Whole-program compilation for runtime kernels.

Numba optimises and assembles every function together with all its callees, so a deep call tree is compiled once per
level. Here a kernel that another kernel calls stops at unoptimised bitcode, a fragment. Only the kernel that Python
calls is optimised and assembled.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding as llvm
from numba.core import compiler, types, typing
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.dispatcher import _FunctionCompiler
from numba.core.registry import CPUDispatcher

from hecton.kernel.cache import SourceKeyedCache


class _Fragment(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        """Left to the program that the fragment ends up in."""

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _Program(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal  # lets a helper with one caller be inlined at any size
        super()._optimize_final_module()


def _pipeline(library_class: type) -> type:
    class Pipeline(compiler.Compiler):
        def __init__(self, typing_context: Any, target_context: Any, _library: Any, *rest: Any) -> None:
            library = library_class(target_context.codegen(), "kernel")
            library.enable_object_caching()
            super().__init__(typing_context, target_context, library, *rest)

    return Pipeline


_FRAGMENT_PIPELINE = _pipeline(_Fragment)
_PROGRAM_PIPELINE = _pipeline(_Program)


class _FragmentCompiler(_FunctionCompiler):
    def _customize_flags(self, flags: Any) -> Any:
        flags.no_cpython_wrapper = flags.no_compile = True
        return flags


class KernelDispatcher(CPUDispatcher):
    """Compiles a program when Python calls it, and a fragment when a kernel does."""

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, {}, options, _PROGRAM_PIPELINE)
        self._cache = SourceKeyedCache(function, "program")
        self._fragment_cache = SourceKeyedCache(function, "fragment")
        self._fragment_compiler = _FragmentCompiler(function, self.targetdescr, options, {}, _FRAGMENT_PIPELINE)
        self._fragments: dict[tuple[Any, ...], Any] = {}

    def is_cached(self, args: tuple[Any, ...]) -> bool:
        """Whether a call from Python with these types would need no compiling."""
        return bool(self._cache.holds(args, self.targetctx.codegen()))

    def get_call_template(self, args: Any, kws: Any) -> Any:
        python_signature, args = self._compiler.fold_argument_types(args, kws)
        # Without this, `f(1)` and `f(2)` would each get a copy of `f`.
        args = tuple(types.unliteral(argument) for argument in args)
        self.fragment(args)
        name = self.py_func.__name__
        template = typing.make_concrete_template(
            f"CallTemplate({name})", key=name, signatures=[self._fragments[args][0]]
        )
        return template, python_signature, args, {}

    def fragment(self, args: tuple[Any, ...]) -> tuple[Any, Any]:
        """Numba's description of the function for these argument types, and the library with its bitcode."""
        if args not in self._fragments:
            self._fragments[args] = self._link_fragment(args)
        _, description, library = self._fragments[args]
        return description, library

    def get_overload(self, args: Any) -> Any:
        """The key under which `_link_fragment` registered the code for a call."""
        return self, tuple(args)

    @global_compiler_lock
    def _link_fragment(self, args: tuple[Any, ...]) -> Any:
        codegen = self.targetctx.codegen()
        if cached := self._fragment_cache.load_payload(args, codegen):
            signature, description, bitcode = cached
            library = _Fragment(codegen, "kernel")
            library._shared_module = llvm.parse_bitcode(bitcode)
            library._finalized = True
        else:
            result = self._fragment_compiler.compile(args, None)
            signature, description, library = result.signature, result.fndesc, result.library
            description.typemap = description.calltypes = None  # large, and of no use once lowered
            bitcode = library._get_module_for_linking().as_bitcode()
            self._fragment_cache.save_payload(args, codegen, (signature, description, bitcode))
        self.targetctx.insert_user_function((self, args), description, [library])
        return signature, description, library
