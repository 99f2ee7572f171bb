"""What is kept of a C# file once its tree is gone. Plain data, which crosses between processes and is cached.

Types and constants stay as they were written. Few of them are ever needed, and those are worked out on demand.
"""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct, field

MAX_NESTING = 64
"""How far declarations, type arguments and constant expressions may nest in the source."""


class Imports(Struct, eq=False, omit_defaults=True):
    """The `using` directives at one level of a file."""

    namespaces: list[str] = field(default_factory=list)  # `using static` types too
    aliases: dict[str, str] = field(default_factory=dict)


class Use(Struct, frozen=True, omit_defaults=True):
    """A type named somewhere that says how it is stored. `roles.py` gives the kinds their meaning."""

    kind: str
    type: str
    detail: str = ""  # the shader's name for a bound buffer, or a stride as it was written
    line: int = 0


class Scope(Struct, eq=False, omit_defaults=True):
    """A file, namespace or type body: a place from which names are looked up."""

    name: str = ""  # dotted; a generic type's part ends in `N
    imports: Imports | None = None  # None in a type's body
    parameters: tuple[str, ...] = ()
    declaration: Declaration | None = None
    inner: list[Scope] = field(default_factory=list)
    uses: list[Use] = field(default_factory=list)
    # `link` sets these two, so that what is stored is a tree.
    parent: Scope | None = None
    path: str = ""

    def link(self, path: str) -> Iterator[Scope]:
        """This scope and all inside it, each now knowing its file and its parent."""
        pending = [self]
        while pending:
            scope = pending.pop()
            scope.path = path
            if scope.declaration:
                scope.declaration.scope = scope
            for inner in reversed(scope.inner):
                inner.parent = scope
                pending.append(inner)
            yield scope


class Member(Struct, omit_defaults=True):
    """Something that takes room in every instance of a struct."""

    name: str
    type: str
    line: int
    first_line: int  # where its attributes start
    modifiers: str = "public"
    accessors: str = ""  # "{ get; set; }" for an auto-property
    attributes: tuple[str, ...] = ()  # as written, without FieldOffset
    offset: str = ""
    count: str = ""  # length of a fixed buffer
    initial: str = ""

    @property
    def private(self) -> bool:
        return not any(word in self.modifiers for word in ("public", "internal", "protected"))

    def has_attribute(self, name: str) -> bool:
        return any(name in text for text in self.attributes)


class Attribute(Struct):
    text: str
    arguments: dict[str, str]  # by name or position


class Declaration(Struct, eq=False, omit_defaults=True):
    """A type, or one part of a partial type."""

    kind: str  # struct, class, interface, enum or delegate
    name: str
    line: int
    first_line: int
    modifiers: tuple[str, ...] = ()
    bases: tuple[str, ...] = ()
    attributes: dict[str, Attribute] = field(default_factory=dict)
    members: list[Member] = field(default_factory=list)
    constants: dict[str, str] = field(default_factory=dict)
    record: bool = False
    constructed: bool = False  # has a constructor that must assign every field
    conditional: bool = False  # has an `#if` among its members
    unreadable: str = ""  # why `members` cannot be trusted
    scope: Scope = field(default_factory=Scope)  # of its body; `Scope.link` sets it


class Suspect(Struct, omit_defaults=True):
    """A finding from a method body, which another file may still clear."""

    rule: str
    line: int
    subject: str
    message: str
    cleared_by: tuple[str, ...] = ()  # entries of any file's `evidence`


class SourceFile(Struct, omit_defaults=True):
    root: Scope = field(default_factory=lambda: Scope(imports=Imports()))
    editor_root: Scope | None = None  # the file as the Editor compiles it, where its types differ there
    lines: int = 0
    global_imports: Imports = field(default_factory=Imports)
    suspects: list[Suspect] = field(default_factory=list)
    evidence: set[str] = field(default_factory=set)
    marks: dict[int, list[str]] = field(default_factory=dict)  # `// hecton:` words by line; 0 is the whole file
    padding_uses: dict[str, bool] = field(default_factory=dict)  # names like `padding`, and whether they are read
    hiding_conditions: set[str] = field(default_factory=set)  # false `#if` conditions around structs
    bakes: bool = False  # holds authoring or baking code
    runs: bool = False  # holds a system or behaviour that runs in a player
    unparsed: bool = False
    warnings: list[tuple[int, str]] = field(default_factory=list)  # by line; 0 is the whole file
