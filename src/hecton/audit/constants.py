"""Evaluates the constant expressions that size a fixed buffer, or set `FieldOffset`, `Size` and `Pack`."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from tree_sitter import Node

from hecton.audit.nodes import field_text, parts, text
from hecton.audit.parsing import parse
from hecton.audit.symbols import Symbol, Symbols
from hecton.audit.syntax import Scope
from hecton.audit.unity import KNOWN_CONSTANTS

Number = int | float

_INTEGERS = {  # bits, signed
    "System.SByte": (8, True),
    "System.Byte": (8, False),
    "System.Int16": (16, True),
    "System.UInt16": (16, False),
    "System.Char": (16, False),
    "System.Int32": (32, True),
    "System.UInt32": (32, False),
    "System.Int64": (64, True),
    "System.UInt64": (64, False),
}


class NotConstantError(Exception):
    """The expression has no value that the source alone gives. The message says why."""


def _divide(left: Number, right: Number) -> Number:
    if isinstance(left, float) or isinstance(right, float):
        return left / right
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)  # C# rounds towards zero


_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "~": operator.inv, "!": operator.not_}
_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - right * int(_divide(left, right)),
    "<<": lambda left, right: left << (right & 63),
    ">>": lambda left, right: left >> (right & 63),
    ">>>": lambda left, right: (left % 2**32 if left < 0 else left) >> (right & 63),
    "&": operator.and_,
    "&&": operator.and_,
    "|": operator.or_,
    "||": operator.or_,
    "^": operator.xor,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class Constants:
    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._values: dict[tuple[Symbol, str], Number] = {}
        self._pending: set[tuple[Symbol, str]] = set()

    def whole_number(self, expression: str, scope: Scope) -> int:
        """A value from 0 to int.MaxValue, as every size and offset is."""
        try:
            value = self._value(expression, scope)
        except RecursionError:
            raise NotConstantError("its constants refer to one another too deeply") from None
        except (ArithmeticError, TypeError, ValueError, KeyError):
            raise NotConstantError("it is not a valid constant") from None
        if not isinstance(value, int) or not 0 <= value < 2**31:
            raise NotConstantError("it is not a whole number from 0 to int.MaxValue")
        return value

    def _value(self, expression: str, scope: Scope) -> Any:
        if expression.isdecimal():
            return int(expression)
        root = parse(f"_ = ({expression});".encode())
        if root.has_error:
            raise ValueError(expression)
        return self._evaluate(parts(parts(parts(root)[0])[0])[0].child_by_field_name("right"), scope)

    def _evaluate(self, node: Node | None, scope: Scope) -> Any:
        written = text(node)
        match node.type if node else "", parts(node):
            case "integer_literal", _:
                digits = written.lower().replace("_", "").rstrip("ul")
                return int(digits, 0 if digits[:2] in ("0x", "0b") else 10)
            case "real_literal", _:
                return float(written.lower().replace("_", "").rstrip("fdm"))
            case "character_literal", _:
                return ord(written[1:-1].encode("latin-1", "backslashreplace").decode("unicode_escape"))
            case "boolean_literal", _:
                return written == "true"
            case "identifier" | "member_access_expression" | "qualified_name", _:
                return self._named(written, scope)
            case "parenthesized_expression" | "checked_expression", [inner]:
                return self._evaluate(inner, scope)
            case "sizeof_expression", [name]:
                return self._size_of(text(name), scope)
            case "cast_expression", [name, operand]:
                return self._cast(text(name), operand, scope)
            case "prefix_unary_expression", [operand]:
                return _UNARY[written[0]](self._evaluate(operand, scope))
            case "binary_expression", [left, right]:
                return _BINARY[field_text(node, "operator")](self._evaluate(left, scope), self._evaluate(right, scope))
            case "conditional_expression", [condition, then, otherwise]:
                return self._evaluate(then if self._evaluate(condition, scope) else otherwise, scope)
        raise NotConstantError(f"cannot evaluate {written[:60]}")

    def _cast(self, name: str, operand: Node, scope: Scope) -> Any:
        target, value = self._symbols.resolve(name, scope), self._evaluate(operand, scope)
        if target.key in _INTEGERS:
            bits, signed = _INTEGERS[target.key]
            lowest = -(1 << bits - 1) if signed else 0
            return (int(value) - lowest) % (1 << bits) + lowest
        if target.key in ("System.Single", "System.Double", "System.Decimal"):
            return float(value)
        if (
            target.symbol is None
            and operand.type == "prefix_unary_expression"
            and target.shape
            and target.shape.unknown
        ):
            return self._named(name, scope) + value  # the grammar reads `(N) - 1` as a cast of -1
        return value

    def _size_of(self, name: str, scope: Scope) -> int:
        target = self._symbols.resolve(name, scope)
        if target.symbol and target.symbol.first.kind == "enum":
            enum = target.symbol.first
            return self._size_of(enum.bases[0], enum.scope) if enum.bases else 4
        if target.shape is None or target.shape.size is None:
            raise NotConstantError(f"sizeof({name}) is not a constant")
        return target.shape.size

    def _named(self, name: str, scope: Scope) -> Number:
        qualifier, _, member = (part.strip().lstrip("@") for part in name.rpartition("."))
        if not qualifier:
            owners = list(self._symbols.constant_owners(scope))
        else:
            owner = self._symbols.resolve(qualifier, scope)
            if owner.key in _INTEGERS and member in ("MinValue", "MaxValue"):
                bits, signed = _INTEGERS[owner.key]
                return (-(1 << bits - 1) if signed else 0) + ((1 << bits) - 1 if member == "MaxValue" else 0)
            owners = self._symbols.lineage(owner.symbol) if owner.symbol else []
        for symbol in owners:
            for part in symbol.parts:
                if member in part.constants:
                    return self._remembered((symbol, member), part.constants[member], part.scope)
        if (known := ".".join(name.split(".")[-2:])) in KNOWN_CONSTANTS:
            return KNOWN_CONSTANTS[known]
        raise NotConstantError(f"the constant {name} is not declared in the audited files or their packages")

    def _remembered(self, key: tuple[Symbol, str], expression: str, scope: Scope) -> Number:
        if key not in self._values:
            if key in self._pending:
                raise NotConstantError(f"the constant {key[1]} is defined by itself")
            self._pending.add(key)
            try:
                self._values[key] = self._value(expression, scope)
            finally:
                self._pending.discard(key)
        return self._values[key]
