"""Records as source code in other languages, with the same offsets."""

from collections.abc import Iterable
from typing import Any

from hecton.data.bindings.c import c_declarations, emit_c
from hecton.data.bindings.csharp import csharp_declarations, emit_csharp
from hecton.data.bindings.shaders import emit_hlsl, emit_wgsl
from hecton.files import InputError, nearest

__all__ = ["c_declarations", "csharp_declarations", "emit"]

_EMITTERS = {"c": emit_c, "csharp": emit_csharp, "hlsl": emit_hlsl, "wgsl": emit_wgsl}


def emit(records: Iterable[Any], language: str) -> str:
    """One source file for `records` and all that they contain. Shaders get only those declared for the GPU."""
    name = {"c#": "csharp", "cs": "csharp"}.get(language.lower(), language.lower())
    if name not in _EMITTERS:
        raise InputError(f"cannot emit '{language}'; {nearest(name, _EMITTERS)}")
    return _EMITTERS[name](records)
