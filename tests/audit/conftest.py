import json

import pytest

from hecton.api.audit import audit

USINGS = (
    "using System; using System.Collections.Generic; using System.Runtime.InteropServices; using UnityEngine; "
    "using Unity.Collections; using Unity.Entities; using Unity.Jobs; using Unity.Mathematics;"
)


@pytest.fixture
def check(tmp_path):
    """Audits the given texts as files 0.cs, 1.cs, ..., each with the usual usings on its first line."""

    def run(*texts, **options):
        for index, text in enumerate(texts):
            (tmp_path / f"{index}.cs").write_text(USINGS + text, encoding="utf-8")
        return audit(tmp_path, **options)

    return run


@pytest.fixture
def tree(tmp_path):
    """Writes files by path, a dict as JSON, and returns their folder."""

    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content) if isinstance(content, dict) else content
            (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path

    return write


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("HECTON_CACHE", str(tmp_path_factory.mktemp("cache")))
