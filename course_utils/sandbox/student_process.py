"""The process in which a student's code runs. It knows no test, and only answers calls.

Each is forked from a template that starts as a bare interpreter, so it inherits no secret.
"""

import builtins
import contextlib
import gc
import importlib
import inspect
import io
import multiprocessing.context
import os
import random
import re
import signal
import socket
import sys
import tempfile
import threading
import types
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import import_pylab
from traitlets.config import Config

from course_utils import OPEN_TO_ANSWERS, earlier, guard, lessons
from course_utils.sandbox import confinement, lending
from course_utils.sandbox.wire import BORROWED, SKIPPED, Arrays, Peer

_PRINTED = 2000  # Characters that are kept of what one call or statement prints.
_SKIPPED_MAGICS = "pip conda mamba micromamba uv timeit matplotlib"
_PRELOADED = """
    cvxopt.solvers cvxopt.coneprog cvxopt.misc matplotlib.pyplot numpy.random scipy.special
    course_utils.checks course_utils.datasets course_utils.explorers course_utils.plots
"""

_commands: list[str] = []  # The shell commands that the running statement has asked for.


class _Output(io.TextIOBase):
    """Keeps the start of what is printed."""

    encoding = "utf-8"
    text = ""

    def write(self, text: str) -> int:
        self.text += text[: _PRINTED - len(self.text)]
        return len(text)


class _StudentHalfOnly:
    """Refuses the instructor half in words. Under confinement its files are unreadable too."""

    @staticmethod
    def find_spec(name: str, *_: Any) -> None:
        package, part, *_rest = [*name.split("."), ""]
        if package == "course_utils" and part not in OPEN_TO_ANSWERS:
            raise ImportError(f"{name} {BORROWED}")


@cache
def _shell() -> InteractiveShell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = InteractiveShell.instance(config=config, xmode="Minimal")

    def skipped(*_: Any) -> None:
        print("[skipped while grading]")

    # Nothing is installed or run outside Python, and timing loops would only use up the limit.
    vars(shell).update(system=_commands.append, getoutput=_commands.append)
    for name in _SKIPPED_MAGICS.split():
        shell.register_magic_function(skipped, "line_cell", name)
    for name in ("sx", "system", "bash", "sh", "script"):
        shell.register_magic_function(
            lambda line, cell="": _commands.append(line), "line_cell", name
        )
    shell.register_magic_function(lambda _: import_pylab(shell.user_ns), "line", "pylab")
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    return shell


def _as_python(statement: str, namespace: dict[str, Any]) -> BaseException | None:
    name = _shell().compile.cache(statement)  # So that a traceback can quote it.
    try:
        exec(compile(statement, name, "exec", dont_inherit=True), namespace)
    except BaseException as error:
        return error
    return None


def _as_cell(statement: str) -> BaseException | None:
    """This is slower, but has `await`, `_` and extensions such as autoreload."""
    result = _shell().run_cell(statement, store_history=True)
    return result.error_before_exec or result.error_in_exec


def _is_code(value: object) -> bool:
    return callable(value) or isinstance(value, types.ModuleType)


class Student(Peer):
    """Serves the judge: `prepare`, then statements to `run` and calls of the exercises."""

    reported = BaseException
    is_judge = False

    def __init__(self, connection: socket.socket) -> None:
        super().__init__(connection)
        jobs = (self.prepare, self.run, self.lend, self.describe, self.printed)
        self.offered = {f"#{job.__name__}": job for job in jobs}
        self._namespace = _shell().user_ns
        self._output = sys.stdout = sys.stderr = _Output()
        self._lent = contextlib.ExitStack()
        self._turn = threading.Lock()

    def resolve(self, name: str) -> Callable[..., Any]:
        if name not in self.offered and name not in self._namespace:
            raise NameError(f"{name} is not defined")
        return self.offered.get(name) or self._namespace[name]

    def perform(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> tuple[Any, Arrays]:
        # The function's threads take turns to call the judge, and the answer waits for its turn.
        outer, self._turn = self._turn, threading.Lock()
        try:
            return super().perform(name, args, kwargs)
        finally:
            last = self._take_turn()
            self._turn = outer
            last.release()

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        turn = self._take_turn()
        try:
            return super().call(name, *args, **kwargs)
        finally:
            turn.release()

    def _take_turn(self) -> threading.Lock:
        while True:
            (turn := self._turn).acquire()
            if turn is self._turn:  # Else a call began or ended meanwhile.
                return turn
            turn.release()

    def prepare(
        self,
        scratch: str,
        folders: list[str],
        bounds: list[int] | None,
        lendable: list[str],
        own_first: bool,
    ) -> None:
        """Go to the first of `folders`, import from all, and stay within any `bounds`."""
        os.chdir(folders[0])
        os.environ.update(HOME=scratch, TMPDIR=scratch, USER="student", MPLBACKEND="agg")
        tempfile.tempdir = scratch
        # As in a kernel: after the standard library, and before the installed packages.
        installed = next((i for i, path in enumerate(sys.path) if path.endswith("-packages")), 0)
        sys.path.insert(installed, "")
        sys.path += folders[1:]
        sys.dont_write_bytecode = True
        sys.meta_path.insert(0, _StudentHalfOnly)
        guard.timed = False
        self._supply_earlier(lendable, own_first)
        # The same submission must get the same score, even if it draws random numbers.
        random.seed(0)
        np.random.seed(0)
        vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
        if bounds:
            # A pool of threads asks for locks between processes, which need shared memory.
            multiprocessing.context.BaseContext.Lock = lambda _: threading.Lock()  # type: ignore
            confinement.confine(Path(scratch), *bounds)

    def _supply_earlier(self, lendable: list[str], own_first: bool) -> None:
        """No notebook's marks depend on another's, so the judge can supply an earlier answer."""
        saved = earlier.load

        @cache
        def load(name: str) -> Callable[..., Any]:
            if name not in lendable:
                return saved(name)
            if own_first:
                with contextlib.suppress(guard.NotStarted):
                    return saved(name)
            return self.remote(f"earlier.{name}")

        vars(earlier).update(load=load)

    def run(self, statement: str, whole: bool, forgiving: bool) -> str:
        """Run a statement, and return its error or nothing. With `whole`, IPython itself does."""
        before = vars(builtins) | self._namespace if forgiving else {}
        _commands.clear()
        error = _as_cell(statement) if whole else _as_python(statement, self._namespace)
        for name, value in before.items():
            if _is_code(value) and not _is_code(self._namespace.get(name, value)):
                self._namespace[name] = value
        if error is None:
            return SKIPPED if _commands else ""
        return f"{type(error).__name__}: {re.sub('<ipython-input-[^>]*>, ', '', str(error))[:300]}"

    def lend(self, functions: dict[str, list[str]]) -> None:
        """Send calls of these functions to the judge, and give back the student's own others."""
        self._lent.close()
        for name, parameters in functions.items():
            self._lent.push(lending.lend(self._namespace, name, self.remote(name), parameters))

    def describe(self, name: str) -> list[Any] | None:
        """Get ready for the tests of a function, and return its parameters if they are known."""
        # A cell may have turned warnings into errors, and a warning costs no points.
        warnings.simplefilter("ignore")
        np.seterr(all="ignore")
        try:
            parameters = inspect.signature(self._namespace[name]).parameters.values()
        except KeyError, TypeError, ValueError:
            return None
        return [[p.name, int(p.kind), *_default(p)] for p in parameters]

    def printed(self) -> str:
        """Return what has been printed since this was last asked."""
        text, self._output.text = self._output.text, ""
        return text


def _default(parameter: inspect.Parameter) -> list[Any]:
    """Return nothing, or whether the default is a plain value, and that value."""
    if parameter.default is parameter.empty:
        return []
    is_plain = isinstance(parameter.default, int | float | str | None)
    return [is_plain, parameter.default if is_plain else None]


def serve(connection: socket.socket) -> None:
    """Answer the judge until it hangs up."""
    connection.setblocking(True)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(nowhere, standard)
    try:
        Student(connection).listen((), {})
    finally:
        os._exit(0)


def fork_on_request(handle: int) -> None:
    """Be the template: load the libraries once, then fork a copy for each socket that is sent."""
    requests = socket.socket(fileno=handle)
    for module in _PRELOADED.split():
        with contextlib.suppress(ImportError):  # CVXOPT is only needed for one notebook.
            importlib.import_module(module)
    list(lessons.modules("challenge"))
    _shell()
    confinement.readable()
    confinement.system_call_filter()
    gc.freeze()  # Else each copy's first collection would touch, and so duplicate, every page.
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with contextlib.suppress(ConnectionError):  # The judge was killed.
        while handles := socket.recv_fds(requests, 1, 1)[1]:
            if (pid := os.fork()) == 0:
                requests.close()
                serve(socket.socket(fileno=handles[0]))
            os.close(handles[0])
            requests.sendall(pid.to_bytes(4))
