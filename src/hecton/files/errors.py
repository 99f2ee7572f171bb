"""The error that every reader raises, and the hint that goes with a misspelt name."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something the user gave cannot be used. The message is one line: where, what, and the way forward."""


def nearest(name: str, valid: Iterable[str]) -> str:
    """A hint that ends an error about `name`: the closest valid name, or else the valid names."""
    by_folded = {option.casefold(): option for option in valid}
    close = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    if close:
        return f"did you mean '{by_folded[close[0]]}'?"
    return f"expected one of: {', '.join(sorted(by_folded.values()))}" if by_folded else "none is defined"
