"""The judge's end of one student process: start it, hold it to its limits, end it."""

import contextlib
import os
import socket
import struct
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from course_utils.course.errors import CourseError
from course_utils.course.settings import MB, Grader
from course_utils.sandbox import launching
from course_utils.sandbox.wire import BORROWED, Arrays, Broken, Peer

_TICK = 0.05
_MAX_FILES = 5000
_PATIENCE = 15  # Times the limit: how long a process may wait for a core before it counts as hung.
_STARTUP_SECONDS = 60.0


class Stopped(Broken):
    """The process went past a limit. The message says which."""


class TimedOut(Stopped):
    pass


def _wait_in_ticks(connection: socket.socket) -> None:
    if sys.platform != "linux":
        return connection.settimeout(_TICK)
    # The kernel's own timeout, since Python's would double the system calls for each message.
    for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
        connection.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", 0, int(_TICK * 1e6)))


def _lay_out(root: Path, files: Mapping[str, bytes], notebook: str) -> list[str]:
    """Write the files, and return the notebook's folder and then the others that hold modules."""
    root.mkdir()
    for folder in {name.rpartition("/")[0] for name in [notebook, *files]}:
        (root / folder).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if not name.endswith("/"):  # An empty folder.
            (root / name).write_bytes(content)
    # Two uploads may have put a notebook and its module into different folders.
    modules = [name for name in files if name.endswith(".py")]
    modules.sort(key=lambda name: ("../" in name, name.count("/")))  # Earlier weeks' come last.
    return list(dict.fromkeys(str((root / name).parent) for name in [notebook, *modules]))


class Sandbox(Peer):
    """One student process, in a scratch copy of the submitted folder.

    It works beside the file `notebook`. `earlier` asks the judge for the functions in `lendable`:
    at once or, with `own_first`, only where the student has not saved one.
    """

    def __init__(
        self,
        limits: Grader,
        files: Mapping[str, bytes],
        notebook: str,
        lendable: Sequence[str],
        own_first: bool,
    ) -> None:
        ours, self._theirs = socket.socketpair()
        super().__init__(ours)
        _wait_in_ticks(ours)
        self.limits = limits
        self.largest_argument = 0
        self._process = psutil.Process(launching.launch(self._theirs, limits))
        self._scratch = tempfile.TemporaryDirectory(prefix="optcourse-", ignore_cleanup_errors=True)
        self._memory_before = float("inf")
        self._given = len(files), sum(map(len, files.values()))
        # Twice the limits, so that what the cells hold still leaves a test its own share.
        bounds = [int(2 * limits.memory_mb * MB), int(2 * limits.written_mb * MB)]
        try:
            folders = _lay_out(Path(self._scratch.name, "work"), files, notebook)
            self.allow(_STARTUP_SECONDS)
            with self._theirs:  # Kept open until now, since on some systems it is collected late.
                self.call(
                    "#prepare",
                    self._scratch.name,
                    folders,
                    None if limits.unconfined else bounds,
                    list(lendable),
                    own_first,
                )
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
        except psutil.Error:
            raise Broken from None
        if self.used() > self._seconds or self._elapsed > _PATIENCE * self._seconds:
            raise TimedOut(f"was still running after {self._seconds:g} s")
        self.check_holdings(times=2)

    def check_holdings(self, times: int = 1) -> None:
        """Stop a process that keeps more than so many times its limits."""
        self._check_files(times)
        self._check_memory(times * self.limits.memory_mb)

    def _check_memory(self, megabytes: float) -> None:
        try:
            if self._process.memory_info().rss - self._memory_before > megabytes * MB:
                raise Stopped(f"used more than {self.limits.memory_mb:g} MB of memory")
        except psutil.Error:
            raise Broken from None

    def _check_files(self, times: int) -> None:
        count, size = (-amount for amount in self._given)
        for parent, folders, names in os.walk(self._scratch.name):
            count += len(folders) + len(names)
            for name in names:
                with contextlib.suppress(OSError):  # A file may vanish meanwhile.
                    size += Path(parent, name).stat().st_size
            if count > times * _MAX_FILES or size > times * self.limits.written_mb * MB:
                raise Stopped(
                    f"wrote more than {self.limits.written_mb:g} MB or {_MAX_FILES} files"
                )

    def perform(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> tuple[Any, Arrays]:
        # The judge's functions run without limits, so they take no more than a test hands out.
        for value in (*args, *kwargs.values()):
            if isinstance(value, np.ndarray) and value.size > max(1000, 4 * self.largest_argument):
                raise ValueError("an argument is far larger than the test's data")
        if name not in self.offered:
            raise NameError(f"{name} {BORROWED} here")
        return self.offered[name](*args, **kwargs), {}

    def close(self) -> None:
        with contextlib.suppress(psutil.Error):
            # Only an unconfined process can have children, and looking for them is slow.
            children = self._process.children(recursive=True) if self.limits.unconfined else []
            for process in [self._process, *children]:
                process.kill()
        self.connection.close()
        self._scratch.cleanup()
