"""Lines a second of `hecton audit` on generated DOTS-style projects, beside tree-sitter parsing alone."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import tree_sitter_c_sharp
from tree_sitter import Language, Parser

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


def audit_seconds(folder: Path) -> tuple[float, float]:
    """Wall and CPU time of the whole command, with its start-up and its workers."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    command = [sys.executable, "-m", "hecton", "audit", str(folder), "--jobs", "2"]
    done = subprocess.run(command, capture_output=True, check=False)
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    assert b"STATIC_SOURCE_REVIEWED" in done.stdout, done.stderr
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def parse_seconds(folder: Path) -> float:
    parser, started = Parser(Language(tree_sitter_c_sharp.language())), time.process_time()
    for file in folder.iterdir():
        parser.parse(file.read_bytes())
    return time.process_time() - started


def main() -> None:
    print(f"{'lines':>9} {'wall s':>7} {'lines/s':>9} {'CPU s':>6} {'lines/CPU s':>12} {'parser alone':>13}")
    for files in (250, 1000, 4000):
        with tempfile.TemporaryDirectory() as name:
            folder, lines = Path(name), files * FILE.count("\n")
            for index in range(files):
                (folder / f"School{index}.cs").write_text(FILE.replace("@", str(index)))
            runs = [(*audit_seconds(folder), parse_seconds(folder)) for _ in range(REPEATS)]
        wall, cpu, parser = map(min, zip(*runs, strict=True))
        print(f"{lines:9,} {wall:7.2f} {lines / wall:9,.0f} {cpu:6.2f} {lines / cpu:12,.0f} {lines / parser:13,.0f}")


if __name__ == "__main__":
    main()
