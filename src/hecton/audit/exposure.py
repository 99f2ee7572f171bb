"""Whether any code could notice that a struct's fields have moved.

C# that stays within the type system cannot: it reaches fields by name. Pointers, sizes, marshalling, reflection and
serialisers can. So a struct is safe to rearrange if no method both does one of those and can get hold of the struct.
Names are followed without being resolved, and under every `#if`, so each doubt counts against the struct.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from hecton.audit.members import WORD, Member, Owner, split_members
from hecton.audit.outline import Outline
from hecton.audit.reading import as_code

_POINTER = re.compile(r"\*\s*\)|(?:[(=,)?:]|\breturn)\s*&\s*[\w(]|\bfixed\s*\(|\bdelegate\s*\*")
# What may look at the bytes of any value within reach. The verbs stand for libraries whose source is not there.
_RAW = re.compile(
    r"\b(?:extern|__makeref|\w*Marshal|Unsafe|\w*UnsafeUtility\w*(?!\.SizeOf<)|GCHandle|BlockCopy|\w*Reinterpret\w*"
    r"|Slice(?:Convert|With)\w*|GetUnsafe\w*|U?IntPtr|FunctionPointer|\w*(?:Formatter|Serializer)|xxHash\w*"
    r"|Get(?:Runtime)?(?:Fields|Members|Properties)|DeclaredFields|(?:Compute|Graphics)Buffer"
    r"|[GS]et\w*(?:Vertex|Pixel|Texture|Buffer)Data)\b"
    r"|\b(?:(?:Write|Read)(?!Line|Only|Write)|Save|Load(?!Scene|Asset)|Serialize|Deserialize|Send(?!Web)|Upload|Hash"
    r"|[GS]etData\b|(?:Begin|LockBufferFor)Write|RenderMesh|ToJson|FromJson|SizeOf(?=\s*\())\w*(?=\s*[(<])"
)
# What depends on the layout of only the types that it names.
_MEASURING = re.compile(r"\b(sizeof|SizeOf|Blob(?:Array|Ptr|AssetReference|BuilderArray))\s*[(<]([\w\s.,<>]*)")
_PINNING = re.compile(
    r"(?<!Non)Serializ(?!eField)\w*|StructLayout|Marshal\w*|Ghost\w*|Proto\w*|\w*Pack(?:able|Object)\w*|Json\w*"
    r"|Data(?:Contract|Member)|MaterialProperty|GenerateHLSL|VFXType|InlineArray|\w*Save\w*|Persist\w*|IRpc\w*"
    r"|ICommandData|IInputComponentData|INetwork\w*|NetworkMessage"
)
_WORLD_SAVING = ("SerializeWorld", "DeserializeWorld", "SerializeUtilityHybrid")
_CONTAINER = re.compile(
    r"(?:Native|Unsafe)\w+\s*<|(?:Lookup|Handle|Buffer|Ref[RW][OW]|List|Dictionary|Set|Queue|Stack|Span)\s*<|\[,*\]|\*"
)
_TAKES_ANY_TYPE = re.compile(r">\s*\(|\(.*\b(?:object|dynamic|Array|Type|ValueType|I[A-Z][a-z]\w+)\b")
_HANDS_BACK = re.compile(r"\b(?:out|Action|Func|delegate)\b|^(?:\w+ )*\(")
_IMPLICIT = {"this", "operator", "Current", "GetEnumerator", "GetAwaiter", "Deconstruct"}


@dataclass(slots=True)
class Verdict:
    exposed: str = ""  # why its fields must not move
    assigned_by_field: str = ""  # why it must not gain one


class _Carrier(NamedTuple):
    """A name through which code can get the struct."""

    name: str
    is_type: bool
    only_in: str = ""  # the file to which it is private


class Exposure:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._mentioning: dict[str, list[Member]] = defaultdict(list)
        self._raw: dict[Member, str] = {}  # what each does that depends on a layout
        self._measuring: dict[str, str] = {}  # by type, where
        for path, text in texts.items():
            outline = Outline(as_code(text))
            members = split_members(path, outline)
            if members is None:
                members = [Member(path, 1, Owner(), "", body=outline.as_written(outline.text(0, len(outline.code))))]
                self._raw[members[0]] = "braces that do not match"
            for member in members:
                self._add(member)
        self._spread_raw()

    def _add(self, member: Member) -> None:
        text = member.text
        declared = member.names - set(WORD.findall(member.body)) if member.is_method else set()
        for word in {*WORD.findall(text)} - declared | {member.owner.name}:
            self._mentioning[word].append(member)
        if member.is_header:
            raw = pinned[0] if member.owner.parameters and (pinned := _PINNING.search(text)) else ""
        elif re.match(r"(global )?using ", member.head):
            raw = "an alias" if member.body.startswith("=") else ""
        else:
            raw = f"`{found[0]}`" if (found := _RAW.search(text)) else "a pointer" if _POINTER.search(text) else ""
        for operation, types in _MEASURING.findall(text):
            for name in WORD.findall(types):
                self._measuring.setdefault(name, f"{member.place} has `{operation}` of {name}")
                raw = raw or (f"`{operation}`" if name in member.type_parameters else "")
        if raw:
            self._raw[member] = raw

    def _spread_raw(self) -> None:
        """To call a method that takes any type and looks at its bytes is to look at them."""
        pending, seen = list(self._raw), set[str]()
        for member in pending:
            names = member.names if member.is_method and _TAKES_ANY_TYPE.search(member.head) else set()
            for name in sorted((names | {member.owner.name} if member.owner.parameters else names) - seen):
                seen.add(name)
                for user in self._mentioning.get(name, ()):
                    if user not in self._raw:
                        self._raw[user] = f"{name}, which may look at the bytes of any type ({member.place})"
                        pending.append(user)

    def verdict(self, struct: str, in_world: bool) -> Verdict:
        saving = (member for word in _WORLD_SAVING for member in self._mentioning.get(word, ()))
        if in_world and (member := next(saving, None)):
            return Verdict(f"{member.place} saves whole worlds")
        verdict, holders = Verdict(), {struct}  # the types that hold it by value
        carriers = [_Carrier(struct, is_type=True)]
        seen = set(carriers)
        for name, is_type, only_in in carriers:
            if name in holders and name in self._measuring:
                return Verdict(self._measuring[name])
            for member in self._mentioning.get(name, ()):
                if only_in and member.path != only_in:
                    continue
                if member in self._raw:
                    return Verdict(f"{member.place} can reach it, and uses {self._raw[member]}")
                gives = is_type and name in _types_given(member)
                stores = gives and not member.is_method and not member.is_static
                inside = name == member.owner.name and name in holders and not member.is_method
                if (stores or inside) and (pinned := _PINNING.search(member.attributes + member.owner.header)):
                    return Verdict(f"{member.place} has {pinned[0]}")
                if name in holders and not verdict.assigned_by_field and _assigns_by_field(member, name, struct):
                    verdict.assigned_by_field = f"{member.place} may set its fields one by one"
                by_value = stores and member.owner.struct and not member.is_header
                if by_value and name in holders and not _CONTAINER.search(member.head):
                    holders.add(member.owner.name)
                for carrier in _carriers(member, holders) if gives else ():
                    if carrier not in seen:
                        seen.add(carrier)
                        carriers.append(carrier)
        return verdict


def _types_given(member: Member) -> list[str]:
    """The types that code which uses this member can get from it."""
    whole = not member.is_method or _HANDS_BACK.search(member.head) or _is_implicit(member)
    return WORD.findall(member.head if whole else member.head.partition("(")[0])


def _is_implicit(member: Member) -> bool:
    """Whether C# calls it without its name being written."""
    return not _IMPLICIT.isdisjoint(WORD.findall(member.head.partition("(")[0]))


def _carriers(member: Member, holders: set[str]) -> list[_Carrier]:
    if (member.owner.name in holders and not member.is_static) or member.is_header or _is_implicit(member):
        return [_Carrier(member.owner.name, is_type=True)]
    is_delegate = "delegate" in member.head.split()
    return [_Carrier(name, is_delegate, member.path if member.private else "") for name in sorted(member.names)]


def _assigns_by_field(member: Member, holder: str, struct: str) -> bool:
    """C# takes a variable as set once each of its fields is. Such code stops compiling when a field is added."""
    constructs = (
        member.owner.name == holder != struct and holder in member.names and not member.body.startswith(": this")
    )
    if constructs and re.search(r"(?<!this)\.\w+\s*=(?!=)|\bout\s", member.body):
        return True
    name = re.escape(holder)
    unset = rf"\b{name}\b(?:[\w\s,]*>+|<[^;=(){{}}]*>|[\w\s,]*\))?\s+\w+\s*(?:;|,|=[^;]*,\s*\w+\s*[;,])"
    return bool(
        re.search(rf"\bout\s[^,)]*\b{name}\b", member.head)
        or re.search(rf"{unset}|\(\s*out\s+{name}\b[^;]*=>", member.body)
    )
