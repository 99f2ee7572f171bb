"""What the manual names exists."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], file


def test_each_rule_names_code_and_tests_that_exist():
    tests = {
        name
        for file in (ROOT / "tests").rglob("*.py")
        for name in re.findall(r"def test_(\w+)", file.read_text("utf-8"))
    }
    rows = re.findall(r"^\| [^|]+ \| (`[^|]+) \| (`[^|]+) \|$", text_of("rules.md"), re.MULTILINE)
    assert len(rows) > 70
    for code, proofs in rows:
        assert all((ROOT / "src" / "hecton" / path).exists() for path in re.findall(r"`(.*?)`", code)), code
        assert set(re.findall(r"`(.*?)`", proofs)) <= tests, proofs
