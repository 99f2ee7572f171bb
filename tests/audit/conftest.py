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
