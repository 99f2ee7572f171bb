"""Lines a second of `hecton audit`, and the time of a second run after one edit, beside tree-sitter parsing alone.

It times generated DOTS-style projects, or copies of the folders named on the command line.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import tree_sitter_c_sharp
from tree_sitter import Language, Parser

from hecton.audit.sources import Sources

HEAD = """using Unity.Collections;
using Unity.Entities;
using Unity.Mathematics;

namespace Reef.Area@
{
    public struct Swimmer@ : IComponentData
    {
        public float3 Velocity;
        public byte Species;
        public double Depth;
        public Entity Leader;
    }

    public partial struct SteerJob@ : IJobEntity
    {
        [ReadOnly] public NativeArray<Swimmer@> Others;
        public float DeltaTime;
    }

    public partial class School@ : SystemBase
    {
        private NativeList<Swimmer@> _near;

        protected override void OnCreate()
        {
            _near = new NativeList<Swimmer@>(64, Allocator.Persistent);
        }

        protected override void OnDestroy()
        {
            _near.Dispose();
        }
"""
METHOD = """
        /// <summary>Steers towards the mean heading of those in range.</summary>
        private float3 Align#(NativeArray<Swimmer@> others, float3 heading, float range)
        {
            _near.Clear();
            var sum = float3.zero;
            for (int i = 0; i < others.Length; i++)
            {
                if (math.distancesq(others[i].Velocity, heading) < range * range)
                {
                    sum += others[i].Velocity;
                }
            }

            return math.normalizesafe(sum);
        }
"""
FILE = HEAD + "".join(METHOD.replace("#", str(number)) for number in range(10)) + "    }\n}\n"
REPEATS = 3


def audit_seconds(folder: Path, scratch: Path) -> tuple[float, float]:
    """Wall and CPU time of the whole command, with its start-up and its workers."""
    # An installed package has its bytecode.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    environment |= {"HECTON_CACHE": str(scratch / "cache"), "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "hecton", "audit", str(folder), "--jobs", "2"]
    done = subprocess.run(command, capture_output=True, check=False, env=environment)
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    assert b"STATIC_SOURCE_REVIEWED" in done.stdout, done.stderr
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def parse_seconds(files: list[Path]) -> float:
    parser, started = Parser(Language(tree_sitter_c_sharp.language())), time.process_time()
    for file in files:
        parser.parse(file.read_bytes())
    return time.process_time() - started


def measure(name: str, folder: Path, scratch: Path) -> None:
    files = [Path(file.path) for file in Sources([folder], (), (), ()).judged]
    lines, runs = sum(file.read_bytes().count(b"\n") for file in files), []
    audit_seconds(folder, scratch)
    for repeat in range(REPEATS):
        shutil.rmtree(scratch / "cache")
        first = audit_seconds(folder, scratch)
        with files[len(files) // 2].open("a") as edited:
            edited.write(f"\nstruct Added{repeat} : IComponentData {{ bool on; }}\n")
        time.sleep(0.1)
        runs.append((*first, audit_seconds(folder, scratch)[0], parse_seconds(files)))
    wall, cpu, again, parser = map(min, zip(*runs, strict=True))
    rates = f"{lines / wall:9,.0f} {lines / cpu:12,.0f} {lines / parser:13,.0f}"
    print(f"{name[:20]:<20} {lines:9,} {wall:7.2f} {rates} {again:10.2f}")


def main() -> None:
    print(f"{'':<20} {'lines':>9} {'s':>7} {'lines/s':>9} {'lines/CPU s':>12} {'parser alone':>13} {'edited, s':>10}")
    for given in sys.argv[1:] or (250, 1026, 4000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name, "project")
            if isinstance(given, str):
                shutil.copytree(given, folder)
            else:
                folder.mkdir()
                for index in range(given):
                    (folder / f"School{index}.cs").write_text(FILE.replace("@", str(index)))
            measure(Path(given).name if isinstance(given, str) else "generated", folder, Path(name))


if __name__ == "__main__":
    main()
