"""Finding recipes: built in, installed by entry point, or in a user's own file."""

import hashlib
import importlib
import inspect
import pkgutil
import sys
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

from hecton.assets import rules
from hecton.files import MIB, InputError, nearest, read_bytes, read_text
from hecton.forge import recipes
from hecton.forge.recipe import Recipe

ENTRY_POINT_GROUP = "hecton.recipes"
RecipeType = type[Recipe[Any]]


def _built_in() -> list[str]:
    return [
        module.name
        for module in pkgutil.iter_modules(recipes.__path__)
        if not module.name.startswith("_") and not module.ispkg
    ]


def recipe_names(built_in_only: bool = False) -> list[str]:
    """Every recipe that can be asked for by name."""
    return sorted({*_built_in(), *(() if built_in_only else entry_points(group=ENTRY_POINT_GROUP).names)})


def is_file(recipe: str) -> bool:
    """Whether this names a user's Python file."""
    return recipe.casefold().endswith(".py")


def find_recipe(recipe: str) -> RecipeType:
    """The recipe with this name, or the one in this Python file, which is run."""
    if is_file(recipe):
        return _only_recipe(_run_file(Path(recipe)), recipe)
    name = recipe.casefold()
    if name in _built_in():
        return _only_recipe(importlib.import_module(f"{recipes.__name__}.{name}"), name)
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        if entry.name.casefold() == name:
            try:
                found = entry.load()
            except Exception as error:
                raise InputError(f"recipe '{name}' ({entry.value}) cannot be loaded: {error!r}") from error
            return _only_recipe(found, name) if isinstance(found, ModuleType) else _checked(found, name)
    raise InputError(f"there is no recipe '{recipe}'; {nearest(recipe, recipe_names())}")


def recipe_file(recipe: RecipeType) -> Path:
    """The file that defines a recipe."""
    return Path(str(sys.modules[recipe.__module__].__file__))


def _run_file(path: Path) -> ModuleType:
    name = f"hecton_recipe_{hashlib.sha256(str(path.absolute()).encode() + read_bytes(path, 4 * MIB)).hexdigest()[:16]}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path.absolute())
        try:
            exec(compile(read_text(path), module.__file__, "exec"), module.__dict__)
        except Exception as error:
            del sys.modules[name]
            raise InputError(f"{path}: cannot be loaded: {describe(error, path.absolute())}") from error
    return sys.modules[name]


def describe(error: BaseException, file: Path) -> str:
    """An exception on one line, with the last line of `file` that it passed through."""
    lines, trace = [], error.__traceback__
    while trace is not None:
        if Path(trace.tb_frame.f_code.co_filename) == file:
            lines.append(trace.tb_lineno)
        trace = trace.tb_next
    where = f" ({file.name}, line {lines[-1]})" if lines else ""
    return f"{type(error).__name__}: {' '.join(str(error).split())[:400]}{where}"


def _only_recipe(module: ModuleType, source: str) -> RecipeType:
    found = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Recipe) and value.__module__ == module.__name__
    ]
    named = [recipe for recipe in found if "name" in vars(recipe)] or found
    if len(named) != 1:
        raise InputError(f"{source}: defines {len(named)} recipes; a recipe file holds one subclass of Recipe")
    return _checked(named[0], source)


def _checked(recipe: Any, source: str) -> RecipeType:
    if not (isinstance(recipe, type) and issubclass(recipe, Recipe)):
        raise InputError(f"{source}: is not a subclass of Recipe")
    missing = [key for key in ("name", "family") if not hasattr(recipe, key)]
    if missing or inspect.isabstract(recipe):
        raise InputError(
            f"{source}: the recipe must define {', '.join([*missing, *sorted(recipe.__abstractmethods__)])}"
        )
    if recipe.family not in rules.FAMILIES:
        raise InputError(f"{source}: there is no family '{recipe.family}'; {nearest(recipe.family, rules.FAMILIES)}")
    return recipe
