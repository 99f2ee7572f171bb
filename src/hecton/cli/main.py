"""The `hecton` program: finds the commands, and turns errors into one line and an exit code."""

import importlib
import io
import pkgutil
import sys
import warnings
from typing import Annotated

import typer

from hecton import __version__
from hecton.cli import commands
from hecton.cli.output import BAD_INPUT
from hecton.files import InputError


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"hecton {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Assets, creatures and data for underwater games.

    Example: hecton dive --seed 7
    """


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for found in pkgutil.iter_modules(commands.__path__):
        app.command(found.name)(importlib.import_module(f"{commands.__name__}.{found.name}").command)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe its legacy code page, and an old console cannot show every name.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    try:
        build_app()(prog_name="hecton")
    except (InputError, OSError) as error:
        print(f"error: {' '.join(str(error).splitlines())}", file=sys.stderr)
        sys.exit(BAD_INPUT)
