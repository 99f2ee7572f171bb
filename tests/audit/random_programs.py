"""Seeded random C# programs, written in many styles. Some of their structs are used in ways that reveal a layout."""

import random

SCALARS = ["byte", "short", "int", "long", "float", "double", "ushort"]
SUPPORT = """using System; using System.Reflection; using System.Runtime.InteropServices;
public interface IComponentData {}
public class NoteAttribute : Attribute { public NoteAttribute(string text) {} }
public static class Log { public static void Say(string text) { Console.WriteLine(text); } }
public static class Peek {
    public static int Measure<T>(T value) { return Marshal.SizeOf(typeof(T)); }
    public static int Relay<T>(T value) { return Measure(value); }
    public static string Names(object value) {
        var all = value.GetType().GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic);
        return string.Join(",", Array.ConvertAll(all, each => each.Name));
    }
}
"""
REVEALING = [
    'Log.Say("" + sizeof(@));',
    'var v = Make@(); Log.Say("" + *(byte*)&v);',
    'Log.Say("" + Peek.Relay(Make@()));',
    "Log.Say(Peek.Names(kept@));",
    'Log.Say($"{Marshal.OffsetOf(typeof(@), "f1")}");',
    '\n#if DEEP\nLog.Say("" + Marshal.SizeOf(Make@()));\n#endif\n',
]


def generate(seed, count):
    """Files by name, and the structs whose layout the program prints."""
    rng = random.Random(seed)
    files, revealed, flat, calls, held_by = {"Support.cs": SUPPORT}, set(), [], [], {}
    for index in range(count):
        name = f"S{index}"
        fields = [(rng.choice(SCALARS), f"f{number}") for number in range(rng.randint(2, 6))]
        if flat and rng.random() < 0.25:
            held_by[name] = flat.pop()
            fields.insert(rng.randrange(len(fields)), (held_by[name], "inner"))
        text, plain = _struct(rng, name, fields)
        flat += [name] if plain and name not in held_by else []
        sets = "".join(f"v.{f} = {f'Use{t}.Make{t}()' if f == 'inner' else rng.randint(1, 99)};" for t, f in fields)
        start = f"{name} v;" if plain and rng.random() < 0.3 else f"var v = new {name}();"
        says = "".join(f' + " " + v.{f}{".f0" * (f == "inner")}' for _, f in fields)
        reveals = rng.choice(REVEALING) if rng.random() < 0.25 else ""
        revealed |= {name, held_by.get(name, name)} if reveals else set()
        user = f"""public static unsafe class Use@ {{
            static @ kept@ = Make@();
            public static @ Make@() {{ {start} {sets} return v; }}
            public static void Run() {{ var v = kept@; Log.Say("@"{says}); }}
            public static void Reveal() {{ {reveals} }}
        }}"""
        files[f"{name}.cs"] = text.replace("\n", rng.choice(["\n", "\r\n"]))
        files[f"Use{name}.cs"] = "using System.Runtime.InteropServices;\n" + user.replace("@", name)
        calls.append(f"Use{name}.Run(); Use{name}.Reveal();")
    files["Main.cs"] = f"class Program {{ static void Main() {{ {' '.join(calls)} }} }}"
    return files, revealed


def _struct(rng, name, fields):
    """Its source, and whether code outside can set every field."""
    gap = rng.choice(["\n    ", "\n\t", "\n\n    ", " "])
    rows, plain = [], True
    for written, field in fields:
        note = f"{name}.{field}"
        if rows and rows[-1].startswith(f"public {written} ") and rows[-1].endswith(";"):
            rows[-1] = f"{rows[-1][:-1]}, {field};"
            continue
        row = f"public {written} {field};"
        if field not in ("f1", "inner") and rng.random() < 0.1:
            row, plain = f"public {written} {field} {{ get; set; }}", False
        styles = [row] * 3 + [f'[Note("{note} // }}")] {row}', f"/* {note} */ {row}", f"{row} // {note}\n"]
        rows.append(rng.choice([*styles, f'\n    /// <summary>{note}</summary>\n    [Note("{note}")]\n    {row}']))
    for extra in (
        "short padding;",
        f"byte _pad0; // {name}._pad0\n",
        "static int count = 3;",
        "int F() { return f0 > 1 ? 1 : 0; }",
    ):
        if rng.random() < 0.15:
            rows.insert(rng.randint(0, len(rows)), extra)
            plain &= "pad" not in extra
    if plain and rng.random() < 0.3:
        rows.append(f"public {name}(int a) {{ {''.join(f'{f} = default({t});' for t, f in fields)} }}")
    return f"public struct {name} : IComponentData\n{{{gap}{gap.join(rows)}\n}}\n", plain
