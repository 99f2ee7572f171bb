"""Name lookup across files, by C#'s rules: type parameters, nested types, namespaces, aliases, then `using`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from hecton.audit.syntax import MAX_NESTING, Declaration, Form, Imports, Scope, Segment, SourceFile, TypeRef
from hecton.audit.unity import KEYWORDS, KNOWN_TYPES, Shape, plain, reference

_MAX_TYPE_DEPTH = 32
_MAX_BASE_DEPTH = 16  # base classes that must be found in order to find another's
_POINTER = plain(8, 8)


@dataclass(slots=True, eq=False)
class Symbol:
    """A declared type, with all its partial parts."""

    parts: list[Declaration]
    assembly: str
    parameters: tuple[str, ...]  # those of the enclosing types first

    @property
    def first(self) -> Declaration:
        return self.parts[0]

    @property
    def key(self) -> str:
        return self.parts[0].scope.name


@dataclass(slots=True, eq=False)
class Type:
    """A resolved type, declared (`symbol`) or with its `shape` given outright. Equal types are one object."""

    key: str
    symbol: Symbol | None = None
    arguments: tuple[Type, ...] = ()
    shape: Shape | None = None
    depth: int = 0
    open: bool = False  # is or mentions a type parameter
    name: str = field(init=False)

    def __post_init__(self) -> None:
        simple, _, arity = self.key.rpartition(".")[2].partition("`")
        simple = _KEYWORD_OF.get(self.key, simple)
        own = self.arguments[-int(arity) :] if arity.isdigit() else ()
        self.name = f"{simple}<{', '.join(each.name for each in own)[:200]}>" if own else simple


Bindings = dict[str, Type]
_KEYWORD_OF = {name: keyword for keyword, name in reversed(KEYWORDS.items())}
NULLABLE = "System.Nullable`1"
TUPLE = "System.ValueTuple"
_SPECIAL = {NULLABLE, "System.Collections.Generic.KeyValuePair`2", *(f"{TUPLE}`{count}" for count in range(1, 9))}


class Symbols:
    """Every type in the audited files."""

    def __init__(self, sources: Sequence[SourceFile]) -> None:
        self.all: list[Symbol] = []
        self._by_key: dict[str, list[Symbol]] = defaultdict(list)
        self._by_scope: dict[Scope, Symbol] = {}
        self._assemblies = {source.path: source.assembly for source in sources}
        self._global = Imports()
        self._types: dict[object, Type] = {}
        self._imported: dict[Imports, list[Type | str]] = {}
        self._bases: dict[Symbol, Type | None] = {}
        self._base_depth = 0
        self._resolving: set[object] = set()
        for source in sources:
            self._global.namespaces += source.global_imports.namespaces
            self._global.aliases |= source.global_imports.aliases
            for declaration in source.declarations:
                self._declare(declaration, source.assembly)
        outermost = [each.key for each in self.all if each.first.scope.parent not in self._by_scope]
        self._namespaces = {prefix for key in (*outermost, *KNOWN_TYPES) for prefix in _prefixes(key)}
        self._declared_names = {key.rpartition(".")[2] for key in outermost}
        self._library_keys: dict[str, list[str]] = defaultdict(list)
        for key in KNOWN_TYPES:
            self._library_keys[key.rpartition(".")[2]].append(key)

    def _declare(self, declaration: Declaration, assembly: str) -> None:
        namesakes = self._by_key[declaration.scope.name]
        symbol = next((each for each in namesakes if _continues(each, declaration, assembly)), None)
        if symbol is None:
            levels = reversed(list(_outwards(declaration.scope)))
            symbol = Symbol([], assembly, tuple(name for level in levels for name in level.parameters))
            namesakes.append(symbol)
            self.all.append(symbol)
        symbol.parts.append(declaration)
        self._by_scope[declaration.scope] = symbol

    def own_type(self, symbol: Symbol, bindings: Bindings | None = None) -> Type:
        """The type as seen from inside its body."""
        arguments = tuple((bindings or {}).get(name) or self._parameter(name) for name in symbol.parameters)
        return self._instance(symbol.key, symbol, arguments)

    def resolve(self, written: TypeRef, scope: Scope, bindings: Bindings) -> Type:
        form = written.form
        if form in (Form.NAME, Form.GLOBAL_NAME):
            found = self._dotted(written, scope, bindings)
            return found if isinstance(found, Type) else self._missing(written)
        if form is Form.POINTER:
            return self._given(written.text, _POINTER)
        if form is Form.ARRAY:
            return self._given(written.text, reference("an array"))
        if form is Form.REF:
            return self._given(written.text, reference("a ref field"))
        if form is Form.TOO_DEEP:
            return self._too_deep()
        if form is Form.UNREADABLE:
            return self._given(written.text, Shape(unknown="its type could not be read"))
        elements = tuple(self.resolve(element, scope, bindings) for element in written.elements)
        return self._instance(NULLABLE if form is Form.NULLABLE else f"{TUPLE}`{len(elements)}", None, elements)

    def constant_owners(self, scope: Scope) -> Iterator[Symbol]:
        """The types in which a bare constant name is looked for, nearest first."""
        for level in _outwards(scope):
            if level in self._by_scope:
                yield from self.lineage(self._by_scope[level])
            for imported in self._imports_of(level):
                if isinstance(imported, Type) and imported.symbol:
                    yield imported.symbol

    def lineage(self, symbol: Symbol) -> list[Symbol]:
        """A class, then its base classes."""
        chain = [symbol]
        while (base := self._base(chain[-1])) and base.symbol and base.symbol not in chain and len(chain) < MAX_NESTING:
            chain.append(base.symbol)
        return chain

    def _base(self, symbol: Symbol) -> Type | None:
        if symbol.first.kind == "class" and symbol not in self._bases and self._base_depth < _MAX_BASE_DEPTH:
            self._bases[symbol] = None
            self._base_depth += 1
            for part in symbol.parts:
                base = self.resolve(part.bases[0], part.scope, {}) if part.bases else None
                if base and base.symbol and base.symbol.first.kind == "class":
                    self._bases[symbol] = base
            self._base_depth -= 1
        return self._bases.get(symbol)

    def _dotted(self, written: TypeRef, scope: Scope, bindings: Bindings) -> Type | str | None:
        """A type, or a namespace's name."""
        found: Type | str | None = ""
        for index, segment in enumerate(written.segments):
            arguments = tuple(self.resolve(each, scope, bindings) for each in segment.arguments)
            if index == 0 and written.form is Form.NAME:
                found = self._simple(segment, arguments, scope, bindings)
            elif found is not None:
                found = self._member(found, segment.name, arguments, scope)
        return found

    def _simple(
        self, part: Segment, arguments: tuple[Type, ...], scope: Scope, bindings: Bindings
    ) -> Type | str | None:
        name = part.name
        if name in KEYWORDS:
            return self._instance(KEYWORDS[name], None, ())
        for level in _outwards(scope):
            if name in level.parameters and not arguments:
                return bindings.get(name) or self._parameter(name)
            owner = self.own_type(self._by_scope[level], bindings) if level in self._by_scope else level.name
            found = self._member(owner, name, arguments, scope)
            if found is None and level.imports is not None and level not in self._resolving:
                found = self._through_imports(level, name, arguments, scope)
            if found is not None:
                return found
        return self._unimported(_keyed(name, arguments), arguments, scope)

    def _through_imports(self, level: Scope, name: str, arguments: tuple[Type, ...], scope: Scope) -> Type | str | None:
        alias = level.imports.aliases.get(name) if level.imports else None
        alias = alias or (self._global.aliases.get(name) if level.parent is None else None)
        if alias and not arguments:
            return self._directive(alias, level) or self._missing(alias)
        members = (self._member(imported, name, arguments, scope) for imported in self._imports_of(level))
        matches = list({member: None for member in members if isinstance(member, Type)})
        if len(matches) > 1:
            return self._given(name, Shape(unknown=f"{name} could be {' or '.join(each.key for each in matches)}"))
        return matches[0] if matches else None

    def _directive(self, target: TypeRef, level: Scope) -> Type | str | None:
        """What a `using` names. The directives beside it have no part in that."""
        self._resolving.add(level)
        try:
            named = target.form in (Form.NAME, Form.GLOBAL_NAME)
            return self._dotted(target, level, {}) if named else self.resolve(target, level, {})
        finally:
            self._resolving.discard(level)

    def _written_imports(self, level: Scope) -> list[TypeRef]:
        own = level.imports.namespaces if level.imports else []
        return own + self._global.namespaces if level.parent is None else own

    def _imports_of(self, level: Scope) -> list[Type | str]:
        if level.imports is None:
            return []
        if level.imports not in self._imported:
            targets = (self._directive(target, level) for target in self._written_imports(level))
            self._imported[level.imports] = [target for target in targets if target]
        return self._imported[level.imports]

    def _unimported(self, name: str, arguments: tuple[Type, ...], scope: Scope) -> Type | None:
        """A library type whose `using` comes from project settings, provided that nothing else could be meant."""
        keys = [key for key in self._library_keys.get(name, ()) if not key.startswith("System.Numerics")]
        if len(keys) != 1 or name in self._declared_names:
            return None
        for level in _outwards(scope):
            for target in self._written_imports(level):
                if target.text not in self._namespaces and not target.text.startswith(("System", "Unity")):
                    return None
        return self._instance(keys[0], None, arguments)

    def _member(self, owner: Type | str, name: str, arguments: tuple[Type, ...], scope: Scope) -> Type | str | None:
        name = _keyed(name, arguments)
        if isinstance(owner, str):
            key = f"{owner}.{name}" if owner else name
            if key in self._by_key:
                return self._nearest(key, arguments, scope)
            if key in KNOWN_TYPES or key in _SPECIAL:
                return self._instance(key, None, arguments)
            return key if key in self._namespaces else None
        if owner.symbol is None:
            return owner if owner.shape and owner.shape.container else None  # its ReadOnly or ParallelWriter
        for holder in self.lineage(owner.symbol):
            if (key := f"{holder.key}.{name}") in self._by_key:
                outer = owner.arguments if holder is owner.symbol else self.own_type(holder).arguments
                return self._nearest(key, outer + arguments, scope)
        return None

    def _nearest(self, key: str, arguments: tuple[Type, ...], scope: Scope) -> Type:
        """Of the types with one full name, as in a repository of several projects, the one closest to the user."""
        namesakes = self._by_key[key]
        if len(namesakes) > 1:
            assembly = self._assemblies[scope.path]
            closeness = [(each.assembly == assembly, _shared_folders(each, scope.path)) for each in namesakes]
            if closeness.count(max(closeness)) > 1:
                return self._given(key, Shape(unknown=f"{key} is declared {len(namesakes)} times"))
            namesakes = [namesakes[closeness.index(max(closeness))]]
        return self._instance(key, namesakes[0], arguments)

    def _instance(self, key: str, symbol: Symbol | None, arguments: tuple[Type, ...]) -> Type:
        identity = (symbol or key, arguments)
        if identity not in self._types:
            depth = 1 + max((each.depth for each in arguments), default=0)
            if depth > _MAX_TYPE_DEPTH:
                return self._too_deep()
            shape = None if symbol else KNOWN_TYPES.get(key)
            self._types[identity] = Type(key, symbol, arguments, shape, depth, any(each.open for each in arguments))
        return self._types[identity]

    def _given(self, key: str, shape: Shape, *, depth: int = 0, is_open: bool = False) -> Type:
        return self._types.setdefault((key, shape), Type(key, shape=shape, depth=depth, open=is_open))

    def _missing(self, written: TypeRef) -> Type:
        return self._given(written.text, Shape(unknown=f"{written.text} is not declared in the audited files"))

    def _parameter(self, name: str) -> Type:
        return self._given(name, Shape(unknown=f"its size depends on the type parameter {name}"), is_open=True)

    def _too_deep(self) -> Type:
        shape = Shape(unknown=f"type arguments nest more than {_MAX_TYPE_DEPTH} deep", defect="type-too-deep")
        return self._given("(too deep)", shape, depth=_MAX_TYPE_DEPTH)


def _keyed(name: str, arguments: tuple[Type, ...]) -> str:
    return f"{name}`{len(arguments)}" if arguments else name


def _outwards(scope: Scope | None) -> Iterator[Scope]:
    while scope is not None:
        yield scope
        scope = scope.parent


def _prefixes(key: str) -> Iterator[str]:
    while key := key.rpartition(".")[0]:
        yield key


def _shared_folders(symbol: Symbol, path: str) -> int:
    pairs = zip(symbol.first.scope.path.split("/"), path.split("/"), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _continues(symbol: Symbol, declaration: Declaration, assembly: str) -> bool:
    """Whether `declaration` is a further part of `symbol`, and not a namesake from another project."""
    if "partial" not in declaration.modifiers or "partial" not in symbol.first.modifiers:
        return False
    names = {member.name for member in declaration.members}
    repeats = any(member.name in names for part in symbol.parts for member in part.members) if names else False
    return not repeats and (assembly == symbol.assembly or not assembly or not symbol.assembly)
