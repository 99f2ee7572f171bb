"""Seeded random structs, and a program that prints where a real runtime puts their fields."""

import random
import subprocess

PRIMITIVES = ["bool", "byte", "sbyte", "char", "short", "ushort", "int", "uint", "float", "long", "ulong", "double"]
OTHERS = ["Small", "Wide", "Plain", "Limits.Inner", "decimal", "System.Guid", "System.IntPtr", "Handle"]
PRELUDE = """
using System; using System.Runtime.InteropServices; using Handle = System.UInt16;
enum Small : byte { A, B = 3, C } enum Wide : long { A } enum Plain { A }
static class Limits { public const int Two = 1 << 1, Three = Two * 2 - 1; public struct Inner { short a; byte b; } }
struct Pair<A, B> { public A a; public B b; }
"""
LENGTHS = [
    "1",
    "5",
    "0x3",
    "Limits.Three",
    "1 + (int)Small.C",
    "sizeof(long) / Limits.Two",
    "6 + -7 / 2",
    "2 * (9 % 4)",
]


def generate(seed, count, modern=False):
    """Source of `count` structs, and each one's addressable fields. `modern` adds what Mono's compiler lacks."""
    rng = random.Random(seed)
    texts, fields, small = [PRELUDE], {}, []
    for index in range(count):
        name, explicit = f"S{index}", rng.random() < 0.25
        options = ["LayoutKind.Explicit" if explicit else "LayoutKind.Sequential"]
        if rng.random() < 0.3:
            options.append(f"Pack = {rng.choice([0, 1, 2, 4, 8, 16])}")
        if rng.random() < 0.2:
            # The runtimes disagree on a sequential Size that is not a multiple of the alignment; Unity's is Mono.
            options.append(f"Size = {8 * rng.randint(1, 9) if explicit or not modern else 4096}")
            options[-1] += rng.choice(["", " + 1", " - 2"]) if explicit or not modern else ""
        record = modern and not explicit and rng.random() < 0.2
        members, fields[name] = [], []
        for number in range(rng.randint(0 if modern else 1, 7)):
            at = f"FieldOffset({rng.choice([rng.randint(0, 40), 8 * rng.randint(0, 5)])})" if explicit else ""
            members.append(_member(rng, f"f{number}", at, small, modern, record, fields[name]))
        positional = f"({rng.choice(PRIMITIVES)} P, {rng.choice(PRIMITIVES)} Q)" if record else ""
        layout = f"[StructLayout({', '.join(options)})] " if explicit or len(options) > 1 else ""
        body = "\n    ".join(["static long shared; const int Count = 4; public int Computed => Count;", *members])
        texts.append(f"{layout}unsafe {'record ' * record}struct {name}{positional} {{\n    {body}\n}}")
        if len(members) <= 3 and "4096" not in layout:
            small.append(name)
    return "\n".join(texts), fields


def _member(rng, name, at, structs, modern, record, addressable):
    kind = rng.random()
    written = rng.choice(PRIMITIVES)
    if kind < 0.1 and not record:
        addressable.append((name, f"v.{name}"))
        return f"{f'[{at}] ' if at else ''}public fixed {written} {name}[{rng.choice(LENGTHS)}];"
    if kind < 0.2 and (modern or not at):
        return f"{f'[field: {at}] ' if at else ''}public {written} {name} {{ get; set; }}"
    if kind < 0.45:
        written = rng.choice(structs[-30:] if structs and kind < 0.35 else OTHERS)
    elif kind < 0.5 and not record:
        written += "*"
    elif modern and kind < 0.6:
        written = rng.choice([f"Pair<{written}, Pair<short, {rng.choice(PRIMITIVES)}>>", f"{written}?", "nint"])
    addressable.append((name, f"&v.{name}"))
    return f"{f'[{at}] ' if at else ''}public {written} {name};"


def probe(fields):
    methods = []
    for name, addressable in fields.items():
        offsets = "".join(f' + " {field}=" + ((byte*)({address}) - (byte*)&v)' for field, address in addressable)
        methods.append(
            f'static void {name}_() {{ {name} v = default({name}); W("{name} " + sizeof({name}){offsets}); }}'
        )
    calls = "".join(f"{name}_();" for name in fields)
    write = "static void W(string line) { System.Console.WriteLine(line); }"
    return f"unsafe class Probe {{ {write} {chr(10).join(methods)} static void Main() {{ {calls} }} }}"


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, (done.stdout + done.stderr)[:2000]
    return done.stdout


def predicted(report, fields):
    """The lines that the probe should print."""
    structs = {struct.name: struct for struct in report.structs}
    for name, addressable in fields.items():
        offsets = {field.name: field.offset for field in structs[name].fields}
        yield " ".join([name, str(structs[name].size), *(f"{field}={offsets[field]}" for field, _ in addressable)])
