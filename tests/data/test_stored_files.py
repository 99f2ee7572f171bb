"""Files that a release wrote must open in every later one, and the manual's examples must run."""

import re
from pathlib import Path

from hecton.data import Vault, load_schema
from hecton.data.container import read_container
from hecton.data.dumps import explain_dump

HERE = Path(__file__).parent
MANUAL = (HERE.parents[1] / "docs" / "data.md").read_text(encoding="utf-8")


def test_vault_save_of_format_1():
    doors = load_schema(HERE / "reef.toml").buffers["doors"]
    with Vault.load(HERE / "stored" / "vault-1.hsave", [doors]) as vault:
        assert vault.read(doors)["centre"].tolist() == [[1, -20, 3], [4, -50, 6]]
        assert (vault.read(doors)["state"].tolist(), vault.metadata) == ([0, 2], {"day": 3})


def test_dump_of_format_1():
    told = explain_dump(read_container(HERE / "stored" / "fault-1.hdump", {"black box": 1}))
    assert told["faults"] == ["stale_handle"]
    assert {box["owner"]: box["first_fault"]["subject"] for box in told["boxes"]} == {"vault": 128, "hull": 128}


def test_the_manuals_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], {})
    Path("a.toml").write_text(re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1])
    assert load_schema("a.toml").records["Door"].layout.size == 32
