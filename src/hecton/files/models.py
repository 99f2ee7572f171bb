"""TOML files, validated by typed models, with errors that name the file, the key and the fix."""

import re
import tomllib
import typing
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from hecton.files.errors import InputError, nearest
from hecton.files.reading import MIB, read_text

TOML_LIMIT = 8 * MIB
MOST_KEY_PARTS = 32
"""tomllib's time and memory grow with the square of a dotted key's length."""

_STRINGS_AND_COMMENTS = re.compile(
    r'''"""(?:[^\\"]|\\[\s\S]|"(?!""))*+"{,5}|"(?:[^\\"\n]|\\.)*+"?|'''
    r"""'''(?:[^']|'(?!''))*+'{,5}|'[^'\n]*+'?|#.*+"""
)
_LONG_KEY = re.compile(rf"(?:\.[^.,=\n]*+){{{MOST_KEY_PARTS}}}")


class Model(BaseModel):
    """Base of every settings table: unknown keys and non-finite numbers are errors, and letter case is not."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _fold_case(cls, table: Any) -> Any:
        if not isinstance(table, Mapping):
            return table
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        spelling = {key.casefold(): key for key in fields}
        folded = {}
        for given, value in table.items():
            key = spelling.get(str(given).casefold(), given)
            if key in folded:
                raise ValueError(f"'{key}' is given twice; keep one")
            if key in fields:
                value = _fold_choice(value, fields[key].annotation)
            elif cls.model_config.get("extra") == "forbid":
                raise ValueError(f"unknown key '{given}'; {nearest(str(given), fields)}")
            folded[key] = value
        return folded


def _fold_choice(value: Any, annotation: Any) -> Any:
    """`value` in the spelling of the `Literal` choice that it matches."""
    if isinstance(value, str) and typing.get_origin(annotation) is typing.Literal:
        return {str(choice).casefold(): choice for choice in typing.get_args(annotation)}.get(value.casefold(), value)
    return value


def keyed_by(choices: Iterable[str], what: str) -> AfterValidator:
    """For a table whose keys are `choices`, in any letter case."""
    spelling = {choice.casefold(): choice for choice in choices}

    def check(table: Mapping[str, Any]) -> dict[str, Any]:
        for key in table:
            if key.casefold() not in spelling:
                raise ValueError(f"unknown {what} '{key}'; {nearest(key, spelling.values())}")
        return {spelling[key.casefold()]: value for key, value in table.items()}

    return AfterValidator(check)


def matching(pattern: str, wanted: str) -> AfterValidator:
    """For text of a set form, which the error describes in words."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"should be {wanted}, not {text[:60]!r}")
        return text

    return AfterValidator(check)


COMPOSED = AfterValidator(lambda text: unicodedata.normalize("NFC", text))
"""For text that is hashed, since an accent can be stored in two ways that look alike."""

M = TypeVar("M", bound=BaseModel)


def load_toml(path: Path, model: type[M]) -> M:
    """Read and validate a TOML file."""
    return validate(read_toml(path), model, str(path))


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file's tables, not yet validated."""
    return parse_toml(read_text(path, TOML_LIMIT), path)


def parse_toml(text: str, source: Path | str) -> dict[str, Any]:
    bare = _STRINGS_AND_COMMENTS.sub(lambda found: "\n" * found[0].count("\n"), text)
    if key := _LONG_KEY.search(bare):
        number = bare.count("\n", 0, key.start()) + 1
        raise InputError(f"{source}: line {number} has a key of over {MOST_KEY_PARTS} dotted parts, which is the limit")
    try:
        return tomllib.loads(text)
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip(" \t\r") if place else ""
        shown = f": {line[:60]!r}" if line else ""  # as a literal, which shows a no-break space for what it is
        raise InputError(f"{source}: is not valid TOML: {error}{shown}") from None
    except RecursionError:
        raise InputError(f"{source}: is nested too deeply") from None


def validate(table: Mapping[str, Any], model: type[M], source: str) -> M:
    """Validate `table`, which came from `source` (a file, or a description of where it was written)."""
    try:
        return model.model_validate(table)
    except ValidationError as failure:
        errors = failure.errors(include_url=False)
        more = f" (and {len(errors) - 1} more)" if len(errors) > 1 else ""
        where = ": ".join(part for part in (source, _key_path(errors[0]["loc"])) if part)
        raise InputError(f"{where}: {_explain(errors[0])}{more}") from None


def _key_path(location: Sequence[int | str]) -> str:
    return "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def _explain(error: Mapping[str, Any]) -> str:
    if error["type"] == "missing":
        return "is required; add it"
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    given = repr(error["input"])
    shown = given if len(given) <= 60 else f"{given[:57]}..."
    return f"{error['msg'].removeprefix('Input ')}, not {shown}"
