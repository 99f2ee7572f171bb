import os

import pytest

from hecton.api.inspect import inspect
from hecton.files import InputError
from hecton.forge.blackbox import BlackBox


def test_the_forges_black_box_is_explained_and_a_damaged_one_refused(run_cli, tmp_path):
    box, dump = BlackBox(), tmp_path / "forge-rock.json"
    with box.timing("source"):
        box.note("meshed", triangles=12)
    dump.write_bytes(box.dump("rock", "a vertex is not finite"))
    said = run_cli("inspect", str(dump)).stdout
    assert "cause: a vertex is not finite" in said and "step meshed, triangles 12" in said

    dump.write_bytes(dump.read_bytes().replace(b'"format": 1', b'"format": 2'))
    with pytest.raises(InputError, match="needs a newer Hecton"):
        inspect(dump)
    dump.write_bytes(dump.read_bytes()[:90])
    with pytest.raises(InputError, match="damaged"):
        inspect(dump)


def test_a_pipe_gets_names_in_any_script_whatever_the_code_page(run_cli, tmp_path):
    done = run_cli("new", "риф", cwd=tmp_path, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Wrote риф" in done.stdout
