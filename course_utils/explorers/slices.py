"""Run a long computation in short slices, so that the kernel can answer between them.

The computation has a thread only so that it can pause in the middle of a student's solver. It runs
while its caller waits, and never beside a cell.
"""

import contextlib
import ctypes
import io
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from functools import lru_cache
from typing import Any

import numpy as np

# Seconds. A slice ends at the first pause after SLICE, and is given up if none comes by LONGEST.
SLICE, LONGEST = 0.02, 0.15


class _Dropped(BaseException):
    """Ends a computation that nobody waits for."""


def sliced(
    job: Callable[[Callable[[], None]], Any], seconds: float
) -> Generator[None, None, Future]:
    """Advance `job(pause)` by a slice at each step, and return its outcome.

    Raises TimeoutError if it does not call `pause` in time, or takes over `seconds` in all.
    """
    outcome: Future = Future()
    resumed, paused = threading.Semaphore(0), threading.Semaphore(0)
    began = 0.0

    def pause() -> None:
        if time.monotonic() - began > SLICE:
            paused.release()
            resumed.acquire()

    def run() -> None:
        with contextlib.suppress(_Dropped), np.errstate(all="ignore"):
            resumed.acquire()
            try:
                outcome.set_result(job(pause))
            except (Exception, SystemExit) as error:
                outcome.set_exception(error)
            paused.release()

    worker = threading.Thread(target=run, daemon=True)
    worker.start()
    try:
        while seconds > 0:
            with _quietly(), one_blas_thread():
                began = time.monotonic()
                resumed.release()
                if not paused.acquire(timeout=LONGEST):
                    break
            if outcome.done():
                return outcome
            seconds -= time.monotonic() - began
            yield
        raise TimeoutError
    finally:
        if not outcome.done():
            _drop(worker, resumed)


def _drop(worker: threading.Thread, resumed: threading.Semaphore) -> None:
    thread, error = ctypes.c_ulong(worker.ident or 0), ctypes.py_object(_Dropped)
    with _quietly():
        # A bare `except:` swallows this. Code that does so every time stays at its next pause.
        for _ in range(10):
            if worker.is_alive():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
                resumed.release()
                worker.join(0.02)


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        yield


def one_blas_thread() -> contextlib.AbstractContextManager:
    """On problems this small, BLAS threads only wait for each other, up to 30 times as long."""
    return _thread_pools(len(sys.modules)).limit(limits=1)


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> Any:
    """Find the BLAS libraries. That takes milliseconds, so it is redone only after an import."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
