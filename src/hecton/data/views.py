"""The proxy that Python callers get in place of raw memory."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from hecton.data.descriptions import finite_rows
from hecton.data.fences import VaultError


class Permit:
    """What a view checks on each use. The vault supplies it."""

    def __init__(
        self,
        label: str,
        using: Callable[[], AbstractContextManager[Any]],
        stamp: Callable[[], object],
        stale: Callable[[str], Exception],
        not_finite: Callable[[], Exception] | None = None,
    ) -> None:
        self.label = label
        self.using = using
        """Gives the elements, and keeps them in place meanwhile."""
        self.stamp = stamp
        """Changes when elements change places."""
        self.stale = stale
        self.not_finite = not_finite
        """None for a reader."""


def _copy(raw: Any) -> NDArray[Any]:
    return np.array(raw).copy()


class View(NDArrayOperatorsMixin):
    """Indexes and computes like a NumPy array. A part of it is a view too, and whatever leaves it is a copy."""

    def __init__(self, permit: Permit, part: Any = None) -> None:
        self._permit, self._part = permit, part
        self._stamp = None if part is None else permit.stamp()

    def _use(self, action: Callable[[Any], Any]) -> Any:
        with self._permit.using() as whole:
            if self._part is None:
                return action(whole)
            if self._stamp != self._permit.stamp():
                raise self._permit.stale("its elements have moved since this part of the view was taken")
            return action(self._part)

    def __getitem__(self, key: Any) -> Any:
        def get(raw: Any) -> Any:
            found = raw[_plain(key)]
            return View(self._permit, found) if isinstance(found, np.ndarray | np.void) else found

        return self._use(get)

    def __setitem__(self, key: Any, value: Any) -> None:
        refusal, key, value = self._permit.not_finite, _plain(key), _plain(value)
        if refusal is None:
            raise VaultError(f"this view of {self._permit.label} is read-only; only its owner writes, under a lock")

        def put(raw: Any) -> None:
            staged = _copy(raw[key])
            with np.errstate(over="ignore"):
                staged[...] = value
            if not finite_rows(staged[None]).all():
                raise refusal()
            raw[key] = staged

        self._use(put)

    def copy(self) -> NDArray[Any]:
        copied: NDArray[Any] = self._use(_copy)
        return copied

    def tolist(self) -> Any:
        return self.copy().tolist()

    @property
    def dtype(self) -> Any:
        return self._use(lambda raw: raw.dtype)

    @property
    def shape(self) -> Any:
        return self._use(lambda raw: raw.shape)

    def __len__(self) -> int:
        return int(self._use(len))

    def __bool__(self) -> bool:
        return bool(self.copy())

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<view of {self._permit.label}>"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError(f"the memory of {self._permit.label} stays in the vault; take a copy")
        return np.asarray(self.copy(), dtype)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, out: Any = (), **options: Any) -> Any:
        if method == "at":
            raise VaultError(f"{ufunc.__name__}.at would change only a copy of {self._permit.label}; assign instead")
        targets = tuple(map(_plain, out))
        result = getattr(ufunc, method)(*map(_plain, inputs), **({"out": targets} if out else {}), **options)
        for given, filled in zip(out, targets, strict=True):
            if isinstance(given, View):
                given[...] = filled
        return (out[0] if len(out) == 1 else out) if out else result


def _plain(value: Any) -> Any:
    return value.copy() if isinstance(value, View) else value
