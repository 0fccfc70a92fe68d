"""The process in which a student's code runs. It knows no test, and only answers calls.

Each is forked from a template that starts as a bare interpreter, so it inherits no secret.
"""

import ast
import contextlib
import gc
import importlib
import io
import os
import random
import re
import signal
import socket
import sys
import types
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import import_pylab
from traitlets.config import Config

from course_utils import STUDENT_HALF, earlier, guard
from course_utils.course.settings import Grader
from course_utils.sandbox import confinement
from course_utils.sandbox.wire import Broken, Peer

BORROWED = "is not available to graded code"
_SKIPPED_MAGICS = "pip conda mamba micromamba uv timeit matplotlib sx system bash sh script"
_PRELOADED = """
    cvxopt.solvers cvxopt.coneprog cvxopt.misc matplotlib.pyplot numpy.random scipy.special
    course_utils.checks course_utils.datasets course_utils.explorers course_utils.plots
"""


class _Output(io.StringIO):
    """Keeps the start of what is printed, and counts the rest."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self.room = limit

    def write(self, text: str) -> int:
        super().write(text[: max(self.room, 0)])
        self.room -= len(text)
        return len(text)

    def text(self) -> str:
        return self.getvalue() + f"\n[{-self.room} more characters were cut]\n" * (self.room < 0)


class _StudentHalfOnly:
    """Refuses the instructor half in words. Under confinement its files are unreadable too."""

    @staticmethod
    def find_spec(name: str, *_: Any) -> None:
        package, part, *_rest = [*name.split("."), ""]
        if package == "course_utils" and (part not in STUDENT_HALF or part == "structured_qp"):
            raise ImportError(f"{name} {BORROWED}")


@cache
def _shell() -> InteractiveShell:
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))

    def skipped(*_: Any) -> None:
        print("[skipped while grading]")

    # Nothing is installed or run outside Python, and timing loops would only use up the limit.
    vars(shell).update(system=skipped, getoutput=skipped)
    for name in _SKIPPED_MAGICS.split():
        shell.register_magic_function(skipped, "line_cell", name)
    shell.register_magic_function(lambda _: import_pylab(shell.user_ns), "line", "pylab")
    shell.user_ns.update(exit=sys.exit, quit=sys.exit)
    return shell


def _python(cell: str) -> str:
    """Return a cell with IPython's own syntax translated. That is slow, and seldom needed."""
    # These run their body as one statement, and only watch it.
    cell = re.sub(r"\A\s*%%(time|capture|prun)\b.*", "", cell)
    try:
        ast.parse(cell)
    except (SyntaxError, ValueError):
        return _shell().transform_cell(cell)
    return cell


def _one_by_one(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Split `import a, b`, so that a library that is missing here does not cost the next one."""
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (ast.copy_location(ast.Import([n]), statement) for n in statement.names)
        else:
            yield statement


class Student(Peer):
    """Serves the judge: `prepare`, `run_cell` for each cell, then calls of the exercises."""

    reported = BaseException
    is_judge = False

    def __init__(self, connection: socket.socket) -> None:
        super().__init__(connection)
        self.offered = {job.__name__: job for job in (self.prepare, self.run_cell, self.lend)}
        self.namespace = _shell().user_ns
        self.kept: dict[str, Any] = {}
        self.lent: dict[str, Any] = {}

    def resolve(self, name: str, args: list[Any]) -> Callable[..., Any]:
        if name not in self.offered and name not in self.namespace:
            raise NameError(f"{name} is not defined")
        function = self.offered.get(name) or self.namespace[name]

        def quietly(*args: Any, **kwargs: Any) -> Any:
            # A cell may have turned warnings into errors, and a warning costs no points.
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                return function(*args, **kwargs)

        return quietly

    def prepare(self, scratch: str, settings: dict[str, Any]) -> None:
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch, MPLBACKEND="agg")
        sys.path.append(scratch)  # Last, so that a stray numpy.py hides nothing.
        sys.dont_write_bytecode = True
        sys.meta_path.insert(0, _StudentHalfOnly)
        guard.timed = False
        # No notebook's marks depend on another's, so the judge supplies the earlier answers.
        earlier.load = lambda name: self.remote(f"earlier.{name}")
        # The same submission must get the same score, even if it draws random numbers.
        random.seed(0)
        np.random.seed(0)
        vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
        if not (limits := Grader(**settings)).unconfined:
            confinement.confine(Path(scratch), limits)

    def run_cell(self, source: str, original: str, keep: list[str], room: int) -> tuple[str, str]:
        """Run a cell's statements one by one, and return its output and its first error.

        The course's experiments are not run, so a statement may fail for want of their variables.
        That must not cost the definitions after it.
        """
        shell, output, errors = _shell(), _Output(room), []
        filename = shell.compile.cache(code := _python(source), len(self.kept))
        try:
            statements = [*_one_by_one(ast.parse(code, filename).body)]
        except (SyntaxError, ValueError) as error:
            return "", f"{type(error).__name__}: {error}".replace(f"{filename}, ", "")
        provided = set(map(ast.dump, _one_by_one(ast.parse(_python(original)).body)))
        for index, statement in enumerate(statements):
            if original and ast.dump(statement) in provided:
                continue
            if not self.call(
                "may_run",
                index,
                self._own_calls(statement),
                isinstance(statement, earlier.DEFINITIONS),
            ):
                continue
            try:
                with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
                    exec(
                        shell.compile(ast.Module([statement], []), filename, "exec"), self.namespace
                    )
            except Broken:
                raise
            except BaseException as error:
                errors.append(f"{type(error).__name__}: {str(error)[:300]}")
        self._keep(keep)
        if solvers := sys.modules.get("cvxopt.solvers"):  # An experiment may have loosened them.
            solvers.options.clear()
            solvers.options["show_progress"] = False
        return output.text(), next(iter(errors), "")

    def _own_calls(self, statement: ast.stmt) -> list[str]:
        """Return the student's functions that a statement calls by name."""
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            return []
        calls = [node.func for node in ast.walk(statement) if isinstance(node, ast.Call)]
        names = {function.id for function in calls if isinstance(function, ast.Name)}
        return [n for n in names if getattr(self.namespace.get(n), "__module__", "") == "__main__"]

    def _keep(self, names: list[str]) -> None:
        """Undo a slip such as `lp_norm = lp_norm(w, 2)`, which turns a function into data."""
        for name in names:
            value = self.namespace.get(name)
            if callable(value) or isinstance(value, types.ModuleType):
                self.kept[name] = value
            elif name in self.kept:
                self.namespace[name] = self.kept[name]

    def lend(self, names: list[str]) -> None:
        """Send calls of these functions to the judge, and give back the student's own others."""
        self.namespace.update(self.lent)
        self.lent = {}
        for name in names:
            own = self.namespace.get(name)
            aliases = [alias for alias, value in self.namespace.items() if own and value is own]
            for alias in {name, *aliases}:
                self.lent[alias] = own
                self.namespace[alias] = self.remote(name)


def serve(connection: socket.socket) -> None:
    """Answer the judge until it hangs up."""
    connection.setblocking(True)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(nowhere, standard)
    sys.stdout = sys.stderr = _Output(0)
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
    _python("%pwd")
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
