"""Runs Linux's zig from Windows' Python. Wine can start a Linux program but cannot wait for it, so a file says when."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def on_linux(text: str) -> str:
    drives = {"C": f"{os.environ['WINEPREFIX']}/drive_c/", "Z": "/"}
    return re.sub(r"([CZ]):[\\/]", lambda found: drives[found[1]], text).replace("\\", "/")


with tempfile.TemporaryDirectory() as name:
    zig, folder = Path(__file__).with_name("linux").read_text().strip() + "/zig", shlex.quote(on_linux(name))
    cache = shlex.quote(on_linux(os.environ["ZIG_GLOBAL_CACHE_DIR"]))
    script = f"""cd {shlex.quote(on_linux(str(Path.cwd())))}
export ZIG_GLOBAL_CACHE_DIR={cache} ZIG_LOCAL_CACHE_DIR={cache}
{shlex.join([zig, *map(on_linux, sys.argv[1:])])} 2>{folder}/said
echo $? >{folder}/writing && mv {folder}/writing {folder}/status
"""
    Path(name, "job").write_bytes(script.encode())
    subprocess.run(["start.exe", "/unix", "/bin/sh", on_linux(f"{name}/job")], check=False)
    while not Path(name, "status").exists():
        time.sleep(0.1)
    sys.stderr.buffer.write(Path(name, "said").read_bytes())
    sys.exit(int(Path(name, "status").read_text()))
