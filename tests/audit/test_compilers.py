"""Layouts against real compilers."""

import json
import os
from pathlib import Path

import pytest

from hecton.api.audit import audit
from tests.audit.random_structs import generate, predicted, probe, run


def write(folder, source, fields):
    (folder / "structs.cs").write_text(source)
    (folder / "probe.cs").write_text(probe(fields))
    return list(predicted(audit(folder / "structs.cs", all_structs=True), fields))


def mono_output(tool, folder):
    run(tool("mcs"), "-unsafe", "-warn:0", "-out:probe.exe", "structs.cs", "probe.cs", cwd=folder)
    return run(tool("mono"), "probe.exe", cwd=folder).splitlines()


def dotnet_output(tool, folder):
    dotnet = Path(tool("dotnet")).resolve()
    compiler = max(dotnet.parent.glob("sdk/*/Roslyn/bincore/csc.dll"))
    runtime = max(dotnet.parent.glob("shared/Microsoft.NETCore.App/*"))
    names = ["System.Private.CoreLib", "System.Runtime", "System.Console", "System.Runtime.InteropServices"]
    flags = [f"-r:{runtime / name}.dll" for name in names] + ["-unsafe", "-warn:0", "-langversion:preview"]
    options = {"cwd": folder, "env": os.environ | {"DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}}
    run(dotnet, compiler, *flags, "-out:probe.exe", "structs.cs", "probe.cs", **options)
    framework = {"name": "Microsoft.NETCore.App", "version": runtime.name}
    (folder / "probe.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": {"framework": framework}}))
    return run(dotnet, "probe.exe", **options).splitlines()


def test_random_structs_match_mono(tool, tmp_path):
    expected = write(tmp_path, *generate(seed=1, count=3000))
    assert mono_output(tool, tmp_path) == expected


@pytest.mark.slow
def test_random_structs_with_newer_syntax_match_dotnet(tool, tmp_path):
    expected = write(tmp_path, *generate(seed=2, count=5000, modern=True))
    assert dotnet_output(tool, tmp_path) == expected


@pytest.mark.slow
def test_rarer_syntax_matches_dotnet(tool, tmp_path):
    source = """
    [System.Runtime.CompilerServices.InlineArray(5)] struct Five { short first; }
    struct Keyword { public byte a; public long B { get => field; set => field = value; } public byte c; }
    record struct Redeclared(byte A, long B) { public short c; public byte A { get; } = A; public int d; }
    struct Uncaptured(long seed) { public byte a = (byte)seed; }
    unsafe struct Callback { public byte a; public delegate* unmanaged<int, void> f; public Five g; }
    struct Outer<T> { public struct Inner { public byte a; public T b; } }
    struct Nested { public byte a; public Outer<double>.Inner b;
        public System.Collections.Generic.KeyValuePair<byte, int> c; }
    """
    named = {"Five": "", "Keyword": "ac", "Redeclared": "cd", "Uncaptured": "a", "Callback": "afg", "Nested": "abc"}
    expected = write(tmp_path, source, {name: [(f, f"&v.{f}") for f in fields] for name, fields in named.items()})
    assert dotnet_output(tool, tmp_path) == expected


def test_corrected_structs_compile_to_the_promised_size_and_move_nothing_pinned(tool, tmp_path):
    source, fields = generate(seed=3, count=600)
    (tmp_path / "structs.cs").write_text(source)
    structs = [each for each in audit(tmp_path, all_structs=True).structs if each.corrected and each.name in fields]
    structs = [each for each in structs if "embedded" not in each.roles]
    assert sum(each.bytes_saved > 0 for each in structs) > 20
    assert sum(bool(each.dictated) for each in structs) > 100
    fixed = "\n".join(each.corrected.replace(f"struct {each.name}", f"struct Fixed{each.name}") for each in structs)
    write(tmp_path, source + fixed, {f"Fixed{each.name}": [] for each in structs})

    assert mono_output(tool, tmp_path) == [f"Fixed{each.name} {each.size - each.bytes_saved}" for each in structs]
    again = {each.name: each for each in audit(tmp_path / "structs.cs", all_structs=True).structs}
    for struct in structs:
        after = again[f"Fixed{struct.name}"]
        before, now = ({field.name: field.offset for field in each.fields} for each in (struct, after))
        assert before.items() <= now.items() if struct.dictated else before.keys() <= now.keys()
        assert (struct.bytes_saved >= 0, after.padding, after.alignment) == (True, [], struct.alignment)
        in_order = not any("field-order" in (each.rule, *each.also) for each in after.findings)
        assert in_order or struct.holds, struct.corrected  # an inner struct of odd size can make order cost bytes
