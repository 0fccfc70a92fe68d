"""Stop a cell that is caught in an endless answer.

Time alone cannot tell an endless loop from a long experiment. So when one call of an exercise's
function has lasted a while, the function gets its check, and only one that hangs there is stopped.
"""

import _thread
import signal
import threading
import traceback
from types import CodeType, FrameType
from typing import Any

from course_utils import guard
from course_utils.checks.examine import examine
from course_utils.checks.recordings import notebook_of

_SECONDS = 1.5  # Between two looks at a running cell.
# No signal is sent. Its handler is only the way to look from the cell's thread, and then go on.
_SIGNAL = getattr(signal, "SIGUSR2", None) or signal.Signals["SIGBREAK"]


class _Watchdog:
    def __init__(self) -> None:
        self.finished = threading.Event()
        self.seen: list[FrameType] = []
        self.verdicts: dict[CodeType, str] = {}

    def start(self, *_: Any) -> None:
        self.stop()
        if guard.timed and signal.getsignal(_SIGNAL) == self.look:
            self.finished = threading.Event()
            threading.Thread(target=self.tick, args=[self.finished], daemon=True).start()

    def stop(self, *_: Any) -> None:
        self.finished.set()
        self.seen, self.verdicts = [], {}

    def tick(self, finished: threading.Event) -> None:
        while not finished.wait(_SECONDS):
            _thread.interrupt_main(_SIGNAL)

    def look(self, _: int, frame: FrameType | None) -> None:
        frames = [each for each, _line in traceback.walk_stack(frame)]
        if any(each.f_code in (guard.attempt.__code__, self.look.__code__) for each in frames):
            return  # A check or an explorer, which has a limit of its own.
        lasting, self.seen = [each for each in frames if each in self.seen], frames
        for each in lasting:
            if each.f_code not in self.verdicts:
                self.verdicts[each.f_code] = _hang(each)
            if verdict := self.verdicts[each.f_code]:
                raise guard.Endless(verdict)


def _hang(frame: FrameType) -> str:
    """Return a sentence if this is a call of an exercise's function that hangs in its check."""
    name = frame.f_code.co_name
    function = frame.f_globals.get(name)
    if frame.f_globals.get("__name__") != "__main__" or not callable(function):
        return ""
    recorded = notebook_of(frame.f_globals, name).get(name)
    failure = recorded and recorded.parameters is not None and examine(recorded, function)
    if failure and isinstance(failure.setback, guard.Endless):
        return (
            f"✗ This cell was stopped, since {name} does not end. In its check, {failure.setback}"
        )
    return ""


_WATCHDOG = _Watchdog()


def install(shell: Any) -> None:
    """Watch each cell that IPython's `shell` runs from now on."""
    is_new = _WATCHDOG.start not in shell.events.callbacks["pre_run_cell"]
    if guard.timed and is_new and threading.current_thread() is threading.main_thread():
        signal.signal(_SIGNAL, _WATCHDOG.look)
        shell.events.register("pre_run_cell", _WATCHDOG.start)
        shell.events.register("post_run_cell", _WATCHDOG.stop)
