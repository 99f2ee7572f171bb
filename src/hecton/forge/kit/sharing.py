"""What the assets in an output folder share: atlas pages, materials, shaders and the `.unitypackage`."""

import json
import re
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

from hecton.assets.unity.files import shipped_files, write_unitypackage
from hecton.files import InputError, Progress, read_bytes
from hecton.files.hashing import digest
from hecton.files.ledger import Ledger
from hecton.forge.kit import atlas
from hecton.kernel.sources import source_hash

_SHARED = ("page.", "family.", "root", "common")


def manifest_of(ledger: Ledger, name: str) -> dict[str, Any]:
    path = ledger.path(ledger.entries[name].notes["manifest"])
    try:
        return dict(json.loads(read_bytes(path)))
    except (ValueError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: is not a whole manifest ({error}); delete it, and run this again") from None


def package_name(namespace: str) -> str:
    return f"{re.sub(r'[^A-Za-z0-9_-]+', '_', namespace)[:64]}.unitypackage"


def _fingerprint(namespace: str, inputs: Any) -> str:
    common = [namespace, source_hash(Path(__file__)), digest(b"".join(shipped_files().values()))]
    return digest(json.dumps([common, inputs]).encode())


def pages_of(ledger: Ledger) -> dict[str, list[str]]:
    """The assets on each page. One that has lost its manifest or its own pixels is on none."""
    pages = defaultdict(list)
    for name, entry in sorted(ledger.entries.items()):
        if name.startswith("asset.") and ledger.is_whole(name, entry.notes["manifest"]):
            pages[f"page.{entry.notes['family']}.{entry.notes['cell']['page']}"].append(name)
    return pages


def draft_shared(ledger: Ledger, namespace: str, progress: Progress) -> None:
    """Remakes the pages and materials whose assets have changed."""
    pages = pages_of(ledger)
    families = sorted({f"family.{page.split('.')[1]}" for page in pages})
    wanted = [*pages, *families, *["root", "common"] * bool(pages)]
    manifests = {asset: manifest_of(ledger, asset) for assets in pages.values() for asset in assets}
    for name in [name for name in ledger.entries if name.startswith(_SHARED) and name not in wanted]:
        ledger.remove(name)
    for name in wanted:
        kind, _, rest = name.partition(".")
        inputs = [ledger.entries[asset].files for asset in pages.get(name, [])]
        current = _fingerprint(namespace, atlas.common_inputs([*manifests.values()]) if kind == "common" else inputs)
        if ledger.is_current(name, current):
            continue
        if kind == "page":
            progress(f"composing the {rest.replace('.', ' page ')}")
            files = atlas.page_files(ledger.path, namespace, [manifests[asset] for asset in pages[name]])
        elif kind == "common":
            files = atlas.common_files(ledger.path, namespace, [*manifests.values()])
        else:
            files = atlas.family_files(namespace, rest) if kind == "family" else atlas.root_files()
        ledger.draft(name, current, files)


def draft_package(ledger: Ledger, namespace: str, progress: Progress) -> Path | None:
    """The `.unitypackage` holds the files as they are, edits included."""
    if not (pages := pages_of(ledger)):
        ledger.remove("unitypackage")
        return None
    shared = [name for name in ledger.entries if name.startswith(_SHARED)]
    members = [*shared, *(asset for assets in pages.values() for asset in assets if ledger.is_whole(asset))]
    paths = sorted(path for name in members for path in ledger.entries[name].files if ledger.digest(path))
    current = _fingerprint(namespace, [(path, ledger.digest(path)) for path in paths])
    if not ledger.is_current("unitypackage", current):
        progress(f"packing {package_name(namespace)}")
        write = partial(write_unitypackage, locate=ledger.path, paths=paths)
        ledger.draft("unitypackage", current, {package_name(namespace): write})
    return ledger.root / package_name(namespace)
