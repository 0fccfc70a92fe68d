"""Work that explorers do in advance, in short steps, while the kernel has nothing else to do.

The steps run on the kernel's own event loop, so never during a cell, and one at a time for all
explorers together: a cell or a move waits for at most one step.
"""

import asyncio
import contextlib
import threading
import time
from collections.abc import Iterator

# Seconds without a move or a cell after which the work begins.
REST = 0.3
# JupyterLab sends a slider's moves to another thread than the cells, and matplotlib is not
# thread-safe. Whoever draws holds this.
LOCK = threading.RLock()

_plans: dict[object, Iterator[object]] = {}
_loop: asyncio.AbstractEventLoop | None = None
_timer: asyncio.TimerHandle | None = None
_rested_at = 0.0


def attach() -> None:
    """Work on the event loop of the cell that is running. Outside a kernel there is none."""
    from IPython import get_ipython

    global _loop
    if _loop is None and (shell := get_ipython()):
        with contextlib.suppress(RuntimeError):
            _loop = asyncio.get_running_loop()
            shell.events.register("post_run_cell", postpone)


def postpone(_result: object = None) -> None:
    global _rested_at
    _rested_at = time.monotonic() + REST


def plan(owner: object, steps: Iterator[object]) -> None:
    """Replace an explorer's steps. Those that were planned last are done first."""
    with LOCK:
        cancel(owner)
        postpone()
        if _loop:
            _plans[owner] = steps
            _loop.call_soon_threadsafe(_work, _loop)


def cancel(owner: object) -> None:
    with LOCK:
        _plans.pop(owner, None)


def busy() -> bool:
    """Say whether any steps are left."""
    return bool(_plans)


def _work(loop: asyncio.AbstractEventLoop) -> None:
    global _timer
    with LOCK:
        if _timer:
            _timer.cancel()
        if _plans and time.monotonic() >= _rested_at:
            owner, steps = _plans.popitem()
            # The end of the steps, or an error, which shows when the slider gets to its position.
            with contextlib.suppress(Exception):
                next(steps)
                _plans[owner] = steps
        if _plans:
            # The pause lets the kernel read its messages.
            _timer = loop.call_later(max(_rested_at - time.monotonic(), 0.004), _work, loop)
