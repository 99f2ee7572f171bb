import subprocess
import sys

import pytest

OPEN = "import wgpu; wgpu.get_default_device(); from hecton.play.drawing import open_device; open_device()"


@pytest.mark.usefixtures("device")
def test_a_programs_own_default_device_is_shared_or_named_as_the_cause():
    early, late = (
        subprocess.run([sys.executable, "-c", first + OPEN], capture_output=True, text=True)
        for first in ("import pygfx; ", "")
    )
    assert early.returncode == 0, early.stderr
    assert "InputError: this program made wgpu's default device" in late.stderr
