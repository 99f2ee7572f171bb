"""Splits a file into its members by text alone, so that the code under every `#if` is there."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from hecton.audit.outline import TYPE_HEAD, Outline

WORD = re.compile(r"[^\W\d]\w*")
_ATTRIBUTES = re.compile(r"\s*(?:\[(?:[^\[\]]|\[[^\]]*\])*\]\s*)*")
_HEAD = re.compile(r"(?:(?!\bwhere\b|(?<=\)) ?:)[^{=;(]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*")
_TYPE_NAME = re.compile(r"\b(?:record )?(class|struct|interface|enum|namespace|record) @?([\w.]+) ?(<[^>]*>)?")
_METHOD_NAME = re.compile(r"(\w+) ?(<[\w\s,]*>)? ?\(")
_MODIFIERS = ("public", "private", "internal", "protected", "static", "readonly", "unsafe", "virtual", "override")
_PUNCTUATION = re.compile(rb"[{};]")


@dataclass(frozen=True)
class Owner:
    """A type or a namespace."""

    name: str = ""
    header: str = ""  # with its attributes and bases
    struct: bool = False
    parameters: frozenset[str] = frozenset()  # its own type parameters, and those of the types around it


@dataclass(eq=False)
class Member:
    """A field, property, method or `using`; or a type's header."""

    path: str
    line: int
    owner: Owner
    head: str  # its modifiers, type, name and parameters
    attributes: str = ""
    body: str = ""  # all the rest

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"

    @property
    def text(self) -> str:
        return self.attributes + self.head + self.body

    @property
    def is_header(self) -> bool:
        return self.head == self.owner.header != ""

    @property
    def is_method(self) -> bool:
        return "(" in self.head and not self.is_header

    @property
    def is_static(self) -> bool:
        return "static" in self.head.split()

    @property
    def private(self) -> bool:
        """Whether only its own file can name it."""
        shared = re.search(r"\b(public|internal|protected|delegate)\b", self.head)
        return not shared and not re.search(r"\b(partial|interface)\b", self.owner.header)

    @cached_property
    def names(self) -> set[str]:
        if self.is_method:  # or a field whose type is a tuple
            called = [name for name, _ in _METHOD_NAME.findall(self.head) if name not in _MODIFIERS]
            return {*called[:1], *re.findall(r"\) (\w+) ?$", self.head)}
        further = re.findall(r",\s*(\w+)\s*[=;,]", self.body) if self.body.startswith("=") else []
        return {*re.findall(r"(\w+)\s*(?:\[[^\]]*\]\s*)?(?:,(?![^<]*>)|$)", self.head), *further}

    @property
    def type_parameters(self) -> frozenset[str]:
        own = (written for _, written in _METHOD_NAME.findall(self.head)) if self.is_method else ()
        return self.owner.parameters | set(WORD.findall(" ".join(own)))


def split_members(path: str, outline: Outline) -> list[Member] | None:
    """None if the braces do not match, as when the arms of an `#if` each open one."""
    code, ends = outline.code, dict(outline.bodies)
    owners, found = [Owner()], []
    start, position, depth, line = 0, 0, 0, 1
    while owners and (mark := _PUNCTUATION.search(code, position)):
        at, position = mark.start(), ends.get(mark.start(), mark.end())
        opens, closes = mark[0] == b"{" and at not in ends, mark[0] == b"}"
        declares = opens and not depth and TYPE_HEAD.search(code, start, at)
        piece = code[start:position]
        first = line + piece.count(b"\n") - piece.lstrip().count(b"\n")
        if declares:
            owners.append(_owner(outline.as_written(outline.text(start, at)), outline.text(start, at), owners[-1]))
            found.append(Member(path, first, owners[-1], owners[-1].header))
        elif closes and not depth:
            owners.pop()
        elif depth := depth + opens - closes:
            continue
        else:
            member = _member(path, first, owners[-1], outline, piece.decode(errors="replace"))
            if member.body.startswith("=") and mark[0] != b";":
                continue  # a value may hold braces
            found.append(member)
        line, start = line + piece.count(b"\n"), position
    return found if len(owners) == 1 and not depth else None


def _owner(header: str, code: str, outer: Owner) -> Owner:
    named = _TYPE_NAME.search(" ".join(code.split()))
    kind, name, parameters = named.groups("") if named else ("", "", "")
    return Owner(name, header, kind == "struct", outer.parameters | set(WORD.findall(parameters)))


def _member(path: str, line: int, owner: Owner, outline: Outline, code: str) -> Member:
    code = " ".join(code.split())
    start = attributes.end() if (attributes := _ATTRIBUTES.match(code)) else 0
    end = head.end() if (head := _HEAD.match(code, start)) else start
    return Member(path, line, owner, *map(outline.as_written, (code[start:end], code[:start], code[end:])))
