"""What is kept of a C# file once its tree is gone. Plain data, so that it can cross between processes."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

MAX_NESTING = 64
"""How far declarations, type arguments and constant expressions may nest in the source."""

Expression = tuple[Any, ...]
"""A constant expression: an operator, then its operands. `constants.py` gives the operators."""


class Form(Enum):
    NAME = "name"
    GLOBAL_NAME = "global name"
    POINTER = "pointer"
    ARRAY = "array"
    NULLABLE = "nullable"
    TUPLE = "tuple"
    REF = "ref"
    TOO_DEEP = "too deep"
    UNREADABLE = "unreadable"


class Segment(NamedTuple):
    """One part of a dotted name."""

    name: str
    arguments: tuple[TypeRef, ...] = ()


class TypeRef(NamedTuple):
    """A type as written, not yet resolved."""

    form: Form
    text: str
    segments: tuple[Segment, ...] = ()
    elements: tuple[TypeRef, ...] = ()


@dataclass(slots=True, eq=False)
class Imports:
    """The `using` directives at one level of a file."""

    namespaces: list[TypeRef] = field(default_factory=list)  # `using static` types too
    aliases: dict[str, TypeRef] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Scope:
    """A namespace or type body: a place from which names are looked up."""

    path: str
    name: str  # dotted; a generic type's part ends in `N
    parent: Scope | None = None
    imports: Imports | None = None  # None in a type's body
    parameters: tuple[str, ...] = ()


@dataclass(slots=True)
class Member:
    """Something that takes room in every instance of a struct."""

    name: str
    type: TypeRef
    line: int
    first_line: int  # where its attributes start
    modifiers: str = "public"
    accessors: str = ""  # "{ get; set; }" for an auto-property
    attributes: tuple[str, ...] = ()  # as written, without FieldOffset
    offset: Expression | None = None
    count: Expression | None = None  # length of a fixed buffer

    def has_attribute(self, name: str) -> bool:
        return any(name in text for text in self.attributes)


@dataclass(slots=True, eq=False)
class Declaration:
    """A type, or one part of a partial type."""

    kind: str  # struct, class, interface, enum or delegate
    name: str
    scope: Scope  # of its body
    line: int
    first_line: int
    modifiers: tuple[str, ...] = ()
    bases: tuple[TypeRef, ...] = ()
    attributes: dict[str, dict[str, Expression]] = field(default_factory=dict)  # arguments by name or position
    members: list[Member] = field(default_factory=list)
    constants: dict[str, Expression] = field(default_factory=dict)
    record: bool = False
    unreadable: str = ""  # why `members` cannot be trusted


class Use(NamedTuple):
    """A type named somewhere that makes it hot."""

    role: str
    type: TypeRef
    scope: Scope


class Suspect(NamedTuple):
    """A finding from a method body, which another file may still clear."""

    rule: str
    line: int
    subject: str
    message: str
    cleared_by: tuple[str, ...] = ()  # entries of any file's `evidence`


@dataclass(slots=True)
class SourceFile:
    path: str
    assembly: str = ""
    lines: int = 0
    declarations: list[Declaration] = field(default_factory=list)
    global_imports: Imports = field(default_factory=Imports)
    uses: list[Use] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
    evidence: set[str] = field(default_factory=set)
    marks: dict[int, list[str]] = field(default_factory=dict)  # `// hecton:` words by line; 0 is the whole file
    hiding_conditions: set[str] = field(default_factory=set)  # false `#if` conditions around structs
    warnings: list[str] = field(default_factory=list)
