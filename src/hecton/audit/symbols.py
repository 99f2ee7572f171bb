"""Name lookup across files, by C#'s rules: type parameters, nested types, namespaces, aliases, then `using`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, takewhile

from hecton.audit.assemblies import Assembly
from hecton.audit.library import Library
from hecton.audit.sources import File
from hecton.audit.syntax import MAX_NESTING, Declaration, Imports, Scope, SourceFile
from hecton.audit.type_names import Form, Segment, TypeName, type_name
from hecton.audit.unity import KEYWORDS, Shape, is_mathematics, known_types, plain, reference

_MAX_TYPE_DEPTH = 32
_MAX_BASE_DEPTH = 16  # base classes that must be found in order to find another's
_POINTER = plain(8, 8)


@dataclass(slots=True, eq=False)
class Symbol:
    """A declared type, with all its partial parts."""

    parts: list[Declaration]
    assembly: Assembly
    parameters: tuple[str, ...]  # those of the enclosing types first
    judged: bool  # lies in the audited paths
    varies: bool = False  # the Editor compiles one of its files differently

    @property
    def first(self) -> Declaration:
        return self.parts[0]

    @property
    def only_extends(self) -> bool:
        """Whether it adds methods to a type whose own source is absent."""
        return all("partial" in part.modifiers and not part.members for part in self.parts)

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

    @property
    def full_name(self) -> str:
        names = (argument.name for argument in self.arguments)
        return re.sub(r"`(\d+)", lambda arity: f"<{', '.join(islice(names, int(arity[1])))}>", self.key)


Bindings = dict[str, Type]
_KEYWORD_OF = {name: keyword for keyword, name in reversed(KEYWORDS.items())}
NULLABLE = "System.Nullable`1"
TUPLE = "System.ValueTuple"
_SPECIAL = {NULLABLE, "System.Collections.Generic.KeyValuePair`2", *(f"{TUPLE}`{count}" for count in range(1, 9))}


class Symbols:
    """Every type in the audited files, and those of the library that they turn out to need.

    `editor` gives the types as the Editor compiles them, and `checks` gives Unity's own their safety handles.
    """

    def __init__(
        self, sources: Sequence[tuple[File, SourceFile]], library: Library, editor: bool, checks: bool
    ) -> None:
        self.known = known_types(checks)
        self._library, self._editor = library, editor
        self._by_key: dict[str, list[Symbol]] = {}
        self._by_scope: dict[Scope, Symbol] = {}
        self._assemblies: dict[str, Assembly] = {}
        self._asked: set[str] = set()
        self._global = Imports()
        self._types: dict[object, Type] = {}
        self._resolved: dict[tuple[str, Scope], Type] = {}
        self._imported: dict[Imports, list[Type | str]] = {}
        self._bases: dict[Symbol, Type | None] = {}
        self._base_depth = 0
        self._resolving: set[object] = set()
        self._visible_only = True
        for file, source in sources:
            self._global.namespaces += source.global_imports.namespaces
            self._global.aliases |= source.global_imports.aliases
            self._declare_file(file, source, judged=True)
        self.judged = list(dict.fromkeys(self._by_scope.values()))
        outermost = [each.key for each in self.judged if each.first.scope.parent not in self._by_scope]
        spaces = {key.rpartition(".")[0] for key in outermost} | library.namespaces
        spaces |= {key.rpartition(".")[0] for key in self.known} - self.known.keys()
        self._namespaces = {prefix for space in spaces for prefix in _prefixes(space)}
        self._declared_names = {key.rpartition(".")[2] for key in outermost}
        self._known_keys: dict[str, list[str]] = defaultdict(list)
        for key in self.known:
            if (space := key.rpartition(".")[0]) not in self.known:
                self._known_keys[key[len(space) + 1 :]].append(key)
        self._homes: dict[str, set[str]] = defaultdict(set)
        self._homes_asked: set[str] = set()
        for key in (*outermost, *self.known, *_SPECIAL, *self._namespaces):
            space, _, name = key.rpartition(".")
            self._homes[name.partition("`")[0]].add(space)
        self._keywords = {keyword: self._instance(key, None, ()) for keyword, key in KEYWORDS.items()}
        for symbol in self.judged:
            if "partial" in symbol.first.modifiers and symbol.first.kind == "struct":
                self._declared(_outermost(symbol.first.scope).name)  # its other parts may lie outside the paths

    def _declare_file(self, file: File, source: SourceFile, judged: bool) -> None:
        self._assemblies[file.path] = file.assembly
        for scope in (source.editor_root if self._editor and source.editor_root else source.root).link(file.path):
            if (declaration := scope.declaration) is None:
                continue
            namesakes = self._by_key.setdefault(scope.name, [])
            symbol = next((each for each in namesakes if _continues(each, declaration, file.assembly)), None)
            if symbol is None:
                outer = self._by_scope.get(scope.parent) if scope.parent else None
                symbol = Symbol([], file.assembly, (outer.parameters if outer else ()) + scope.parameters, judged)
                namesakes.append(symbol)
            symbol.parts.append(declaration)
            symbol.varies |= source.editor_root is not None
            self._by_scope[scope] = symbol

    def _declared(self, key: str) -> list[Symbol]:
        """The outermost types of this full name. The library's files are read as they are first asked for."""
        if key not in self._asked:
            self._asked.add(key)
            for file, source in () if is_mathematics(key) and key not in self._by_key else self._library.declaring(key):
                if file.path not in self._assemblies:
                    self._declare_file(file, source, judged=False)
        return self._by_key.get(key, [])

    def counterpart(self, other: Type) -> Type:
        """The same type, from the table of the other build."""
        arguments = tuple(map(self.counterpart, other.arguments))
        if other.symbol is None:
            return self._instance(other.key, None, arguments) if other.key in self.known or arguments else other
        first = other.symbol.first
        self._declared(_outermost(first.scope).name)
        namesakes = self._by_key.get(other.key, ())
        same = next((each for each in namesakes if first.scope.path in (part.scope.path for part in each.parts)), None)
        if same is None:
            return self._given(other.key, Shape(unknown="the Editor does not compile it"))
        return self._instance(other.key, same, arguments)

    def own_type(self, symbol: Symbol, bindings: Bindings | None = None) -> Type:
        """The type as seen from inside its body."""
        arguments = tuple((bindings or {}).get(name) or self._parameter(name) for name in symbol.parameters)
        return self._instance(symbol.key, symbol, arguments)

    def resolve(self, written: str, scope: Scope, bindings: Bindings | None = None) -> Type:
        if found := self._keywords.get(written) or (not bindings and self._resolved.get((written, scope))):
            return found
        name = type_name(written)
        found = self._resolve(name, scope, bindings or {})
        if found.shape and found.shape.missing and self._visible_only:
            # Code that compiles can see what it names, whatever its assembly definition seems to say.
            self._visible_only = False
            found = self._resolve(name, scope, bindings or {})
            self._visible_only = True
        if not bindings and not self._resolving and not self._base_depth:
            self._resolved[written, scope] = found
        return found

    def _resolve(self, written: TypeName, scope: Scope, bindings: Bindings) -> Type:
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
        elements = tuple(self._resolve(element, scope, bindings) for element in written.elements)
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
                base = self.resolve(part.bases[0], part.scope) if part.bases else None
                if base and base.symbol and base.symbol.first.kind == "class":
                    self._bases[symbol] = base
            self._base_depth -= 1
        return self._bases.get(symbol)

    def _dotted(self, written: TypeName, scope: Scope, bindings: Bindings) -> Type | str | None:
        """A type, or a namespace's name."""
        found: Type | str | None = ""
        for index, segment in enumerate(written.segments):
            arguments = tuple(self._resolve(each, scope, bindings) for each in segment.arguments)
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
            return self._keywords[name]
        homes = self._homes_of(name)
        for level in _outwards(scope):
            if name in level.parameters and not arguments:
                return bindings.get(name) or self._parameter(name)
            symbol = self._by_scope.get(level)
            found: Type | str | None = None
            if symbol:
                found = self._nested(symbol, name, arguments, scope, bindings)
            elif level.name in homes:
                found = self._member(level.name, name, arguments, scope)
            if found is None and self._has_imports(level) and level not in self._resolving:
                found = self._through_imports(level, name, arguments, scope)
            if found is not None:
                return found
        return self._unimported(_keyed(name, arguments), arguments, scope)

    def _homes_of(self, name: str) -> set[str]:
        """The namespaces in which a name may mean something, which spares a look into each of the others."""
        if name not in self._homes_asked:
            self._homes_asked.add(name)
            self._homes[name] |= self._library.namespaces_of(name)
        return self._homes[name]

    def _has_imports(self, level: Scope) -> bool:
        return level.parent is None or bool(level.imports and (level.imports.namespaces or level.imports.aliases))

    def _through_imports(self, level: Scope, name: str, arguments: tuple[Type, ...], scope: Scope) -> Type | str | None:
        alias = level.imports.aliases.get(name) if level.imports else None
        alias = alias or (self._global.aliases.get(name) if level.parent is None else None)
        if alias and not arguments:
            return self._directive(alias, level) or self._missing(type_name(alias))
        homes, matches = self._homes[name], []
        for imported in self._imports_of(level):
            if imported in homes or isinstance(imported, Type):
                member = self._member(imported, name, arguments, scope)
                if isinstance(member, Type) and member not in matches:
                    matches.append(member)
        if len(matches) > 1:
            assembly = self._assemblies[scope.path]
            matches = [each for each in matches if not each.symbol or _accessible(each.symbol, assembly)] or matches
        if len(matches) > 1:
            return self._given(name, Shape(unknown=f"{name} could be {' or '.join(each.key for each in matches)}"))
        return matches[0] if matches else None

    def _directive(self, written: str, level: Scope) -> Type | str | None:
        """What a `using` names. The directives beside it have no part in that."""
        if written in self._namespaces and level.parent is None:
            return written
        target = type_name(written)
        self._resolving.add(level)
        try:
            named = target.form in (Form.NAME, Form.GLOBAL_NAME)
            return self._dotted(target, level, {}) if named else self._resolve(target, level, {})
        finally:
            self._resolving.discard(level)

    def _written_imports(self, level: Scope) -> list[str]:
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
        """A known type whose `using` comes from project settings, provided that nothing else could be meant."""
        keys = [
            key for key in self._known_keys.get(name, ()) if not key.startswith(("System.Numerics", "Unity.Physics"))
        ]
        if len(keys) != 1 or name in self._declared_names:
            return None
        for level in _outwards(scope):
            for target in self._written_imports(level):
                if target not in self._namespaces and not target.startswith(("System", "Unity")):
                    return None
        return self._instance(keys[0], None, arguments)

    def _member(self, owner: Type | str, name: str, arguments: tuple[Type, ...], scope: Scope) -> Type | str | None:
        if isinstance(owner, str):
            key = f"{owner}.{_keyed(name, arguments)}" if owner else _keyed(name, arguments)
            found = self._nearest(namesakes, arguments, scope) if (namesakes := self._declared(key)) else None
            if found and not (key in self.known and found.symbol and found.symbol.only_extends):
                return found
            if key in self.known or key in _SPECIAL:
                return self._instance(key, None, arguments)
            return key if key in self._namespaces else None
        bindings = dict(zip(owner.symbol.parameters, owner.arguments, strict=False)) if owner.symbol else {}
        if owner.symbol and (found := self._nested(owner.symbol, name, arguments, scope, bindings)):
            return found
        if (key := f"{owner.key}.{_keyed(name, arguments)}") in self.known:
            return self._instance(key, None, owner.arguments + arguments)
        if owner.shape and owner.shape.container:
            return self._given(key, Shape(unknown=f"{key} needs the source of its package", container=True))
        return None

    def _nested(
        self, owner: Symbol, name: str, arguments: tuple[Type, ...], scope: Scope, bindings: Bindings
    ) -> Type | None:
        name = _keyed(name, arguments)
        for holder in self.lineage(owner) if owner.first.kind == "class" else (owner,):
            if namesakes := self._by_key.get(f"{holder.key}.{name}"):
                outer = self.own_type(holder, bindings if holder is owner else None).arguments
                return self._nearest(namesakes, outer + arguments, scope, nested=True)
        return None

    def _nearest(
        self, namesakes: list[Symbol], arguments: tuple[Type, ...], scope: Scope, nested: bool = False
    ) -> Type | None:
        """Of the types with one full name, as in a repository of several projects, the one closest to the user."""
        key, assembly = namesakes[0].key, self._assemblies[scope.path]
        namesakes = [each for each in namesakes if assembly.sees(each.assembly)] or (
            namesakes if nested or not self._visible_only else []
        )
        if len(namesakes) > 1:
            closeness = [
                (each.assembly.identity == assembly.identity, shared_folders(each.first.scope.path, scope.path))
                for each in namesakes
            ]
            if closeness.count(max(closeness)) > 1:
                return self._given(key, Shape(unknown=f"{key} is declared {len(namesakes)} times"))
            namesakes = [namesakes[closeness.index(max(closeness))]]
        return self._instance(key, namesakes[0], arguments) if namesakes else None

    def _instance(self, key: str, symbol: Symbol | None, arguments: tuple[Type, ...]) -> Type:
        identity = (symbol or key, arguments)
        if identity not in self._types:
            depth = 1 + max((each.depth for each in arguments), default=0)
            if depth > _MAX_TYPE_DEPTH:
                return self._too_deep()
            shape = None if symbol else self.known.get(key)
            self._types[identity] = Type(key, symbol, arguments, shape, depth, any(each.open for each in arguments))
        return self._types[identity]

    def _given(self, key: str, shape: Shape, *, depth: int = 0, is_open: bool = False) -> Type:
        return self._types.setdefault((key, shape), Type(key, shape=shape, depth=depth, open=is_open))

    def _missing(self, written: TypeName) -> Type:
        reason = f"{written.text} is not declared in the audited files or their packages"
        return self._given(written.text, Shape(unknown=reason, missing=True))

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


def _outermost(scope: Scope) -> Scope:
    """The body of the outermost type around this one."""
    return [level for level in _outwards(scope) if level.declaration][-1]


def _prefixes(space: str) -> Iterator[str]:
    while space:
        yield space
        space = space.rpartition(".")[0]


def shared_folders(one: str, other: str) -> int:
    pairs = zip(one.split("/")[:-1], other.split("/")[:-1], strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _accessible(symbol: Symbol, user: Assembly) -> bool:
    return symbol.assembly.identity == user.identity or any("public" in part.modifiers for part in symbol.parts)


def _continues(symbol: Symbol, declaration: Declaration, assembly: Assembly) -> bool:
    """Whether `declaration` is a further part of `symbol`, and not a namesake from another project."""
    if "partial" not in declaration.modifiers or "partial" not in symbol.first.modifiers:
        return False
    names = {member.name for member in declaration.members}
    repeats = any(member.name in names for part in symbol.parts for member in part.members) if names else False
    ours, theirs = assembly.identity, symbol.assembly.identity
    return not repeats and (ours == theirs or not ours or not theirs)
