"""The judge's end of one student process: start it, hold it to its limits, end it."""

import contextlib
import multiprocessing
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import psutil

from course_utils.course.errors import CourseError
from course_utils.course.settings import MB, Grader, values
from course_utils.sandbox import student_process
from course_utils.sandbox.wire import Broken, Peer

_TICK = 0.05
_MAX_FILES = 200
_PATIENCE = 15  # Times the limit: how long a process may wait for a core before it counts as hung.
_STARTUP_SECONDS = 60.0
# Of the instructor's environment, only what finds and sets up the libraries.
_INHERITED = (
    "HOME",
    "PATH",
    "LD_LIBRARY_PATH",
    "PYTHONPATH",
    "PYTHONUSERBASE",
    "OPENBLAS_CORETYPE",
)


class Stopped(Broken):
    """The process went past a limit. The message says which."""


class TimedOut(Stopped):
    pass


@cache
def _template() -> tuple[subprocess.Popen[bytes], socket.socket]:
    ours, theirs = socket.socketpair()
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment |= dict.fromkeys(
        ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"], "1"
    )
    environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg"}
    program = f"import {student_process.__name__} as p; p.fork_on_request({theirs.fileno()})"
    with theirs:
        # It ends when our end of the socket closes, however we die, and its copies die with it.
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            env=environment,
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )
    return process, ours


def _launch(connection: socket.socket, limits: Grader) -> int:
    """Start a student process on `connection`, and return its id."""
    if limits.unconfined:
        context = multiprocessing.get_context("spawn")
        (process := context.Process(target=student_process.serve, args=(connection,))).start()
        return process.pid or 0
    requests = _template()[1]
    with contextlib.suppress(OSError):
        socket.send_fds(requests, [b"."], [connection.fileno()])
        if pid := int.from_bytes(requests.recv(4)):
            return pid
    raise CourseError("The process that runs students' code has failed. Run the command again.")


class Sandbox(Peer):
    """One student process, with a scratch folder that holds the student's own modules."""

    def __init__(self, limits: Grader, modules: dict[str, bytes]) -> None:
        ours, self._theirs = socket.socketpair()
        super().__init__(ours)
        ours.settimeout(_TICK)
        self.limits = limits
        self.largest_argument = 0
        self._process = psutil.Process(_launch(self._theirs, limits))
        self._scratch = tempfile.TemporaryDirectory(prefix="optcourse-", ignore_cleanup_errors=True)
        for name, content in modules.items():
            (path := Path(self._scratch.name, name)).parent.mkdir(exist_ok=True)
            path.write_bytes(content)
        self._memory_before = float("inf")
        self._given_bytes = sum(entry.stat().st_size for entry in os.scandir(self._scratch.name))
        try:
            self.allow(_STARTUP_SECONDS)
            with self._theirs:  # Kept open until now, since on some systems it is collected late.
                self.call("prepare", self._scratch.name, values(limits))
        except (Exception, Broken) as error:
            self.close()
            raise CourseError(f"A process for students' code did not start: {error!r}") from None
        self._memory_before = self._process.memory_info().rss

    def allow(self, seconds: float) -> None:
        """Start the clock again. It counts computing on either side, and sleeping."""
        self._seconds, self._last_tick = seconds, time.monotonic()
        self._asleep = self._elapsed = 0.0
        # Reading a process's time is slow, and most jobs are over before the first tick.
        self._started: float | None = None

    def used(self) -> float:
        """Return the seconds on the clock."""
        if self._started is None:
            return min(time.monotonic() - self._last_tick, _TICK)
        return _TICK + self._computed() - self._started + self._asleep

    def _computed(self) -> float:
        try:
            return sum(self._process.cpu_times()[:2]) + time.thread_time()
        except psutil.Error:
            raise Broken from None

    def tick(self, waited: bool) -> None:
        now = time.monotonic()
        if now - self._last_tick < _TICK * 0.9:
            return
        # Capped, so that a suspended grader does not wake up to find everyone out of time.
        interval, self._last_tick = min(now - self._last_tick, 2 * _TICK), now
        self._elapsed += interval
        if self._started is None:
            self._started = self._computed()
        try:
            self._asleep += interval * (waited and self._process.status() == psutil.STATUS_SLEEPING)
            memory = self._process.memory_info().rss - self._memory_before
        except psutil.Error:
            raise Broken from None
        if self.used() > self._seconds or self._elapsed > _PATIENCE * self._seconds:
            raise TimedOut(f"was still running after {self._seconds:g} s")
        if memory > self.limits.memory_mb * MB:
            raise Stopped(f"used more than {self.limits.memory_mb:g} MB of memory")
        with contextlib.suppress(OSError):  # A file may vanish meanwhile.
            sizes = [entry.stat().st_size for entry in os.scandir(self._scratch.name)]
            if (
                len(sizes) > _MAX_FILES
                or sum(sizes) - self._given_bytes > self.limits.written_mb * MB
            ):
                raise Stopped(
                    f"wrote more than {self.limits.written_mb:g} MB or {_MAX_FILES} files"
                )

    def resolve(self, name: str, args: list[Any]) -> Callable[..., Any]:
        # The judge's functions run without limits, so they take no more than a test hands out.
        if any(array.size > max(1000, 4 * self.largest_argument) for array in args):
            raise ValueError("an argument is far larger than the test's data")
        if name not in self.offered:
            raise NameError(f"{name} {student_process.BORROWED} here")
        return self.offered[name]

    def close(self) -> None:
        with contextlib.suppress(psutil.Error):
            # Only an unconfined process can have children, and looking for them is slow.
            children = self._process.children(recursive=True) if self.limits.unconfined else []
            for process in [self._process, *children]:
                process.kill()
        self.connection.close()
        self._scratch.cleanup()
