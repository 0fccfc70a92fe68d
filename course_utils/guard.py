"""Run a student's code so that whatever goes wrong becomes one sentence."""

import ast
import contextlib
import ctypes
import inspect
import io
import re
import sys
import textwrap
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from types import CodeType, FrameType
from typing import Any

import numpy as np

# The grader turns this off: it has limits of its own, which do not depend on the machine's load.
timed = True
# Sliders may be served on another thread, and redirecting stdout is not thread-safe.
_ONE_AT_A_TIME = threading.RLock()
_NUMERIC = (np.ndarray, np.generic, int, float)


class Setback(Exception):
    """What is wrong with a student's function, as a sentence. IPython shows no traceback for it."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class NotStarted(Setback):
    """The code reached a stub. `function` is the exercise to finish."""

    def __init__(self, function: str, sentence: str = "") -> None:
        super().__init__(sentence or f"{function} is not started.")
        self.function = function


class Endless(Setback):
    """The code was stopped, since it showed no sign of ending."""


class _OutOfTime(BaseException):
    """Raised inside a loop that does not end."""

    def __init__(self) -> None:
        # A bare `except:` would swallow this. So trace the frames inside `attempt`, and raise
        # again on the next line that runs, which is in the handler and outside its `try`.
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_code is not attempt.__code__:
            if frame.f_code.co_filename != __file__:
                frame.f_trace = _raise_on_next_line
            frame = frame.f_back
        sys.settrace(lambda *_: None)


def _raise_on_next_line(frame: FrameType, event: str, argument: object) -> Any:
    if event == "line":
        raise _OutOfTime
    return _raise_on_next_line


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    # Signals would not do: Windows has no alarm, and sliders may be served off the main thread.
    thread = ctypes.c_ulong(threading.get_ident())
    finished = threading.Event()

    def interrupt() -> None:
        wait, start, used = seconds, time.monotonic(), time.process_time()
        while not finished.wait(wait):
            # Time that other programs take on a busy machine does not count, up to a point.
            if (
                time.process_time() - used >= 0.9 * seconds
                or time.monotonic() - start > 8 * seconds
            ):
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_OutOfTime))
            wait = 0.25

    threading.Thread(target=interrupt, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def attempt[T](job: Callable[[], T], seconds: float = 3.0) -> T:
    """Return `job()`, without its prints and warnings, or raise a Setback that says why not."""
    tracer = sys.gettrace()
    try:
        with (
            _ONE_AT_A_TIME,
            contextlib.redirect_stdout(io.StringIO()),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
            _time_limit(seconds) if timed else contextlib.nullcontext(),
        ):
            return job()
    except Setback:
        raise
    except _OutOfTime:
        raise Endless(
            f"it was still running after {seconds:g} s. Does every pass through your loop bring "
            "it closer to its end?"
        ) from None
    except NotImplementedError as error:
        raise unfinished(error) from None
    except (Exception, SystemExit) as error:
        raise Setback(describe(error)) from None
    finally:
        sys.settrace(tracer)


def on_copies[T](function: Callable[..., T], /, *args: Any, **kwargs: Any) -> tuple[T, list[Any]]:
    """Call `function` on copies. Return its result, and the places or keywords that it changed."""
    copies, named = list(map(_copy, args)), {key: _copy(kwargs[key]) for key in kwargs}
    result = function(*copies, **named)
    changed: list[Any] = [i for i, copy in enumerate(copies) if not _same(args[i], copy)]
    return result, changed + [key for key in kwargs if not _same(kwargs[key], named[key])]


def _copy(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy()
    return type(value)(map(_copy, value)) if type(value) in (list, tuple) else value


def _same(before: Any, after: Any) -> bool:
    if before is after:
        return True
    if type(before) in (list, tuple):
        return len(before) == len(after) and all(map(_same, before, after))
    if isinstance(before, np.ndarray) and isinstance(after, np.ndarray):
        # Bytes are far quicker to compare, but tell 0.0 from -0.0.
        is_untouched = before.shape == after.shape and before.tobytes() == after.tobytes()
        return is_untouched or np.array_equal(before, after, equal_nan=before.dtype.kind == "f")
    return np.array_equal(before, after)


def unfinished(error: BaseException) -> NotStarted:
    """Say what a NotImplementedError means: a stub, or a stub's line left in an answer."""
    function, line = origin(error)
    if not line:
        return NotStarted(function)
    return NotStarted(
        function,
        f"{function} stops at its line `{line}`. Delete that line once your answer is written.",
    )


def origin(error: BaseException) -> tuple[str, str]:
    """Return the student's function in which `error` arose, and the line, unless it is a stub."""
    if hasattr(error, "student_origin"):  # It arose in another process, under the grader.
        return error.student_origin
    frames = traceback.walk_tb(error.__traceback__)
    own = [step for step in frames if step[0].f_globals.get("__name__") == "__main__"]
    if not own:
        return "", ""
    last = traceback.StackSummary.extract(own[-1:])[0]
    code = own[-1][0].f_code
    is_stub = isinstance(error, NotImplementedError) and _has_one_statement(code)
    return code.co_qualname.partition(".")[0], "" if is_stub else last.line or ""


def _has_one_statement(code: CodeType) -> bool:
    # Python compiles nothing after a `raise`, so only the source shows an answer below one.
    try:
        function: Any = ast.parse(textwrap.dedent(inspect.getsource(code))).body[0]
        statements = len(function.body) - (ast.get_docstring(function) is not None)
        return statements == 1 or function.name != code.co_name
    except (OSError, SyntaxError, AttributeError, TypeError):
        return True


_PRODUCT = "In a product, the last axis on the left must be as long as the first on the right."
# What a library's message means, by a fragment of it.
_PLAIN_WORDS = {
    "Rank(A) < p": "CVXOPT needs P to be positive semidefinite, every direction to be restricted "
    "by P or by a constraint, and no equality row to repeat.",
    "function valued P, G, A": "CVXOPT got NumPy arrays. Wrap each one in `matrix`.",
    "math domain error": "That is a logarithm or root of a negative number.",
    "domain error": "CVXOPT broke down, as it does when the constraints cannot all hold or P is "
    "not positive semidefinite. Is there a point that meets your G, h, A and b?",
    "unexpected keyword argument 'gtol'": "A method's own settings go into `options`.",
    "'NoneType' object is not callable": "Does your code call an argument that may be None?",
    "'d' matrix": "CVXOPT wants its own matrix type, filled with floats and of just that size.",
    "buffer format not supported": "CVXOPT wants arrays of floats.",
    "truth value of an array": "`if`, `while`, `and`, `or` and Python's own `max` and `min` need "
    "one truth value. Do you mean each entry by itself, or the array as a whole?",
    "broadcast": "Two shapes do not fit. Which did you expect on each side?",
    "mismatch in its core dimension": _PRODUCT,
    "not aligned": _PRODUCT,
    "invalid index to scalar": "One number was indexed, as if it were an array or a pair.",
    "math range error": "That is an overflow: exp cannot go beyond about exp(709).",
    "Numerical result out of range": "That is an overflow: floats end at about 1e308.",
}


def describe(error: BaseException) -> str:
    """Say what was raised, on which of the student's lines, and what it is likely to mean."""
    function, line = origin(error)
    message = re.sub(r"\w+\.<locals>\.", "", " ".join(str(error).split()))[:200].rstrip(".")
    where = f" at `{line}` in {function}" if line else ""
    meaning = next((words for part, words in _PLAIN_WORDS.items() if part in str(error)), "")
    return f"it raised {type(error).__name__}{where}: {message or 'no message'}. {meaning}".strip()


def as_array(
    value: object, shape: tuple[int | None, ...], what: str = "the result", hint: str = ""
) -> np.ndarray:
    """Return `value` as floats, or raise a Setback on its type or shape. None is any length."""

    def refused(found: str, hint: str) -> Setback:
        lengths = ", ".join("steps + 1" if length is None else str(length) for length in shape)
        array = f"an array of shape ({lengths}{',' * (len(shape) == 1)})"
        wanted = array if shape else "one number"
        return Setback(f"{what} {found}, where {wanted} belongs. {hint}".strip())

    if value is None:
        raise refused("is None", "Is a `return` missing?")
    if not isinstance(value, _NUMERIC):
        hint = "`np.array` converts it." if shape and isinstance(value, list) else hint
        raise refused(f"is a {type(value).__name__}", hint)
    array = np.asarray(value)
    if array.dtype.kind not in "fiu":
        raise Setback(f"{what} holds values of type {array.dtype}, where real numbers belong.")
    if array.shape != shape and (
        array.ndim != len(shape)
        or any(size not in (None, found) for size, found in zip(shape, array.shape, strict=True))
    ):
        found = f"has shape {array.shape}" if array.ndim else "is one number"
        raise refused(found, hint or _shape_hint(array.shape, shape))
    return array.astype(float)


def _shape_hint(found: tuple[int, ...], wanted: tuple[int | None, ...]) -> str:
    if len(found) < len(wanted):
        return "Is an axis summed, flattened or indexed away, or does some `return` lack it?"
    if len(found) == len(wanted):
        return "Is a part left out or added, or are two axes mixed up?"
    if [size for size in found if size != 1] == [size for size in wanted if size != 1]:
        return "An axis of length 1 counts: (n, 1) is not a vector, and (1,) is not a number."
    if found == 2 * wanted:
        return "Did a column (n, 1) meet a vector (n,)? They broadcast to (n, n)."
    return "An axis is left over. Is every term summed over all that it should be?"
