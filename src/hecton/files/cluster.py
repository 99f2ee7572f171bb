"""Jobs on a Dask cluster. A worker counts only if it would make the same bytes as this machine."""

import contextlib
import logging
import pickle
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

from hecton import __version__
from hecton.files.errors import InputError
from hecton.files.hashing import digest, file_digest
from hecton.files.progress import Progress
from hecton.files.workers import Lost
from hecton.machine import BYTE_MAKERS

J = TypeVar("J")
R = TypeVar("R")
_CONNECT_S, _POLL_S = 10, 1.0
_PATIENCE, _PATIENCE_S = "distributed.scheduler.no-workers-timeout", 30
"""Dask's own setting for how long tasks wait with no worker, and what stands for it when it is not set."""


@cache
def installation() -> dict[str, str]:
    """All that decides a job's result besides the job. A checkout can differ from another of the same version."""
    root = Path(__file__).parents[1]
    sources = sorted(path.relative_to(root).as_posix() for path in root.rglob("*.py"))
    source = digest(repr([(path, file_digest(root / path)) for path in sources]).encode())[:12]
    return {"Hecton": f"{__version__} (source {source})", **{name: version(name) for name in BYTE_MAKERS}}


def _run(expected: dict[str, str], call: bytes) -> bytes | str:
    """The pickled result, or how this worker differs."""
    own = installation()
    if unlike := [name for name in expected if own.get(name) != expected[name]]:
        return f"has {unlike[0]} {own.get(unlike[0])}, and this machine has {expected[unlike[0]]}"
    # As bytes, because Dask would otherwise take a dataclass apart and search its strings for task keys.
    work, job = pickle.loads(call)
    return pickle.dumps(work(job, 1))


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """Dask logs a traceback for each thing that fails, and each of those is named here in a line."""
    loggers = {log: log.level for log in map(logging.getLogger, ("distributed", "distributed.client", "tornado"))}
    try:
        for log in loggers:
            log.setLevel(logging.CRITICAL + 1)
        yield
    finally:
        for log, level in loggers.items():
            log.setLevel(level)


def _require_same(client: Any, scheduler: str) -> None:
    """Asked before any job, since one that cannot even import this module fails less plainly later."""
    for worker, reply in client.run(_run, installation(), pickle.dumps((max, 0)), on_error="return").items():
        if not isinstance(reply, bytes | OSError):
            raise _unlike(f"the worker {worker} of {scheduler}", reply)


def _unlike(who: str, reply: object) -> InputError:
    how = reply if isinstance(reply, str) else f"has no Hecton, or another version ({reply!r})"
    return InputError(f"{who} {how}; install the same on every worker")


def _finished(distributed: Any, client: Any, futures: dict[Any, Any], progress: Progress) -> Iterator[Any]:
    """Each future as it ends, for as long as there is a scheduler and a worker."""
    import dask

    patience_s = dask.utils.parse_timedelta(dask.config.get(_PATIENCE, None) or _PATIENCE_S)
    ended, manned_at = distributed.as_completed(list(futures), loop=client.loop), time.monotonic()
    asked_at = manned_at - _POLL_S
    while not ended.is_empty():
        if ended.has_ready():
            yield next(ended)
        elif (now := time.monotonic()) - asked_at < _POLL_S:
            time.sleep(0.01)
        elif client.nthreads():
            asked_at = manned_at = now
        elif (asked_at := now) - manned_at < patience_s:
            progress("waiting for the cluster, which has no worker")
        else:
            raise InputError(
                f"the Dask scheduler at {client.scheduler.address} has had no worker for {patience_s:g} s; "
                f"start one, or raise Dask's setting {_PATIENCE}"
            )


def on_cluster(
    work: Callable[[J, int], R], jobs: Sequence[J], scheduler: str, progress: Progress
) -> Generator[tuple[J, R | Lost]]:
    try:
        import distributed
    except ImportError:
        raise InputError("--scheduler needs Dask; install Hecton with its extra: pip install '.[cluster]'") from None
    with _quietly():
        try:
            client = distributed.Client(scheduler, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {scheduler}: {' '.join(str(error).split())}") from None
        try:
            _require_same(client, scheduler)
            waiting = {client.submit(_run, installation(), pickle.dumps((work, job)), pure=False): job for job in jobs}
            for future in _finished(distributed, client, waiting, progress):
                yield waiting.pop(future), _result(distributed, future, scheduler)
        except Exception as error:
            if isinstance(error, InputError) or (client.status == "running" and not isinstance(error, OSError)):
                raise
            raise InputError(f"the Dask scheduler at {scheduler} stopped answering; run this again to go on") from None
        finally:
            with contextlib.suppress(OSError):
                client.close(timeout=_POLL_S)


def _result(distributed: Any, future: Any, scheduler: str) -> Any:
    try:
        reply = future.result()
    except distributed.client.FutureCancelledError:
        raise ConnectionError from None
    except ImportError as error:
        raise _unlike(f"a worker of {scheduler}", error) from None
    except Exception as error:
        if future.status != "error":
            raise
        return Lost(f"the cluster could not run it: {error!r}")
    if isinstance(reply, str):
        raise _unlike(f"a worker of {scheduler}", reply)
    future.release()
    return pickle.loads(reply)
