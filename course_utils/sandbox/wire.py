"""Calls between the judge and the student process, in both directions, over one socket.

Only numbers, strings, arrays and plain containers cross, as MessagePack: nothing is unpickled.
A function crosses as a handle through which the other side can call it. One of NumPy's own crosses
by name and a formula by its recipe, which saves a long run its thousands of round trips.
"""

import builtins
import importlib
import re
import socket
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any

import msgpack
import numpy as np
from scipy.optimize import OptimizeResult

from course_utils import guard
from course_utils.checks import callbacks

Arrays = dict[int | str, np.ndarray]  # The arrays among a call's arguments, by place or keyword.

BORROWED = "is not available to graded code"  # How either side refuses a solution.
SKIPPED = "A shell command was skipped."
MAX_MESSAGE = 8 * 2**20
_TAG = b"tag"
_UFUNCS = {value: name for name, value in vars(np).items() if isinstance(value, np.ufunc)}
_DTYPES = [np.dtype(order + code) for code in "?bBhHiIqQlLefdgFDG" for order in "<>"]
_CODES = {dtype: code for code, dtype in enumerate(_DTYPES)}
_PLAIN: tuple[type[Any], ...] = (float, str, bytes, list, dict)
_COLLECTIONS = {kind.__name__: kind for kind in (tuple, set, frozenset)}
# Values that their class builds from these attributes.
_RECORDS = {
    complex: ("real", "imag"),
    range: ("start", "stop", "step"),
    slice: ("start", "stop", "step"),
    Fraction: ("numerator", "denominator"),
}
_ERRORS = (ArithmeticError, LookupError, ValueError, TypeError, RuntimeError, OSError)


class Broken(BaseException):
    """The other side is gone or breaks the protocol. No `except Exception` in a test hides it."""


class Peer:
    """One end of the socket. `tick` runs between reads and writes, and raises to give up."""

    # What a served function may raise without ending this side.
    reported: type[BaseException] = Exception
    # Only the judge sends functions by name or by recipe. If it took them, a student's code would
    # run inside the judge, where no limit sees it.
    is_judge = True

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.offered: dict[str, Callable[..., Any]] = {}
        self._pack = msgpack.Packer(
            default=self._encode, strict_types=True, unicode_errors="replace"
        ).pack
        self._raised: BaseException | None = None

    def tick(self, waited: bool) -> None:
        pass

    def resolve(self, name: str) -> Callable[..., Any]:
        """Return the function that the other side asks for."""
        return self.offered[name]

    def remote(self, name: str) -> Callable[..., Any]:
        """Return a stand-in for a function on the other side."""

        def call(*args: Any, **kwargs: Any) -> Any:
            return self.call(name, *args, **kwargs)

        call.__name__ = name
        return call

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call the other side, and serve its calls until it answers."""
        self._send(["call", name, list(args), kwargs])
        return self.listen(args, kwargs)

    def listen(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Serve calls until an answer comes. Copy its changes into these arguments."""
        while True:
            match self._receive():
                case ["call", str(target), list(values), dict(keywords)]:
                    self._serve(target, values, keywords)
                case ["return", result, dict(changed)]:
                    for key, arg in _arrays(args, kwargs).items() if changed else ():
                        if key in changed and arg.flags.writeable:
                            fits = getattr(changed[key], "shape", None) == arg.shape
                            np.copyto(arg, changed[key] if fits else ~arg.astype(bool), "unsafe")
                    return result
                case ["raise", str(kind), str(message), str(function), str(line)]:
                    raise self._rebuild(kind, message, (function[:100], line[:200]))
                case _:
                    raise Broken

    def perform(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> tuple[Any, Arrays]:
        """Call a function for the other side. Return its result, and the arrays that it changed."""
        function = self.resolve(name)
        before = [(key, a, a.shape, a.tobytes()) for key, a in _arrays(args, kwargs).items()]
        result = function(*args, **kwargs)
        return result, {
            k: a for k, a, shape, data in before if (a.shape, a.tobytes()) != (shape, data)
        }

    def _serve(self, name: str, args: list[Any], kwargs: dict[str, Any]) -> None:
        try:
            self._send(["return", *self.perform(name, args, kwargs)])
        except Broken:
            raise
        except self.reported as error:
            self._raised = error
            self._send(["raise", type(error).__name__, str(error)[:1000], *guard.origin(error)])

    def _rebuild(self, kind: str, message: str, origin: tuple[str, str]) -> BaseException:
        error: Any = self._raised  # Ours may have come back through the other side.
        if error is None or (kind, message) != (type(error).__name__, str(error)[:1000]):
            base = getattr(builtins, kind, None)
            # Not every class will do: StopIteration could end a test's loop as if it had passed.
            if not (isinstance(base, type) and issubclass(base, _ERRORS)) or "Unicode" in kind:
                base = guard.Endless if kind == "Endless" else Exception
            error = type(_identifier(kind), (base,), {})(message)
        error.student_origin = origin
        return error

    def _send(self, message: list[Any]) -> None:
        payload = self._pack(message)
        if len(payload) > MAX_MESSAGE:
            raise ValueError(f"the value is larger than {MAX_MESSAGE // 2**20} MB")
        rest = len(payload).to_bytes(4) + payload
        while rest:
            rest = rest[self._patiently(self.connection.send, rest) :]

    def _receive(self) -> Any:
        # The two sides take turns, so nothing may follow a message: unpackb refuses that.
        data = self._patiently(self.connection.recv, 2**16)
        self.tick(False)
        if len(data) < 4 + int.from_bytes(data[:4]):
            data = bytearray(data)
            while len(data) < 4 + int.from_bytes(data[:4]):
                data += self._patiently(self.connection.recv, 2**16)
                self.tick(False)
                if len(data) > 4 + MAX_MESSAGE:
                    raise Broken
        try:
            return msgpack.unpackb(data[4:], object_hook=self._decode, strict_map_key=False)
        except ValueError, TypeError, ArithmeticError, LookupError:
            raise Broken from None

    def _patiently(self, operation: Callable[[Any], Any], argument: Any) -> Any:
        while True:
            try:
                if result := operation(argument):
                    return result
                raise Broken
            except TimeoutError, BlockingIOError:
                self.tick(waited=True)
            except OSError:
                raise Broken from None

    def _encode(self, value: Any) -> Any:
        """Return a stand-in for a value that MessagePack has no type for."""
        if isinstance(value, np.ndarray) and value.dtype in _CODES:
            data = np.ndarray.tobytes(value)  # Not a subclass's own idea of its bytes.
            return {_TAG: ["array", _CODES[value.dtype], [*value.shape], data]}
        if isinstance(value, np.generic) and value.dtype in _CODES:
            return {_TAG: ["scalar", _CODES[value.dtype], value.tobytes()]}
        for name, collection in _COLLECTIONS.items():
            if isinstance(value, collection):
                return {_TAG: ["collection", name, list(value)]}
        if fields := _RECORDS.get(type(value)):
            return {_TAG: ["record", type(value).__name__, [getattr(value, f) for f in fields]]}
        if type(value).__module__ == "cvxopt.base" and type(value).__name__ == "matrix":
            return {_TAG: ["matrix", np.array(value)]}
        if isinstance(value, OptimizeResult):
            return {_TAG: ["result", dict(value)]}
        if isinstance(value, int):  # Too long for 64 bits, or of a subclass.
            return float(value)
        for plain in _PLAIN:
            if isinstance(value, plain):
                return plain(value)
        if self.is_judge and isinstance(value, np.ufunc) and value in _UFUNCS:
            return {_TAG: ["ufunc", _UFUNCS[value]]}
        if self.is_judge and callable(value) and value in callbacks.recipes:
            return {_TAG: ["recipe", *callbacks.recipes[value]]}
        if callable(value):
            self.offered[handle := f"#{len(self.offered)}"] = value
            return {_TAG: ["function", handle]}
        kind = "object array" if isinstance(value, np.ndarray) else type(value).__name__
        return {_TAG: ["other", kind]}

    def _decode(self, value: dict[Any, Any]) -> Any:
        if _TAG not in value:
            return value
        match value[_TAG]:
            case ["array", code, shape, data]:
                return np.ndarray(shape, _DTYPES[code], bytearray(data))
            case ["scalar", code, data]:
                return np.frombuffer(data, _DTYPES[code])[0]
            case ["collection", str(name), list(items)]:
                return _COLLECTIONS[name](items)
            case ["record", str(name), list(fields)]:
                return {kind.__name__: kind for kind in _RECORDS}[name](*fields)
            case ["matrix", np.ndarray() as array]:
                return importlib.import_module("cvxopt").matrix(array)
            case ["result", dict(fields)]:
                return OptimizeResult(fields)
            case ["ufunc", str(name)] if not self.is_judge:
                return getattr(np, name)
            case ["recipe", maker, args, kwargs] if not self.is_judge:
                return callbacks.MAKERS[maker](*args, **kwargs)
            case ["function", str(handle)]:
                return self.remote(handle)
            case ["other", str(kind)]:
                return type(_identifier(kind), (), {})()
        raise ValueError


def _identifier(name: str) -> str:
    return re.sub(r"[^\w ]", "", name, flags=re.ASCII)[:50]


def _arrays(args: Any, kwargs: dict[str, Any]) -> Arrays:
    pairs: Iterable[tuple[int | str, Any]] = enumerate(args)
    if kwargs:
        pairs = [*pairs, *kwargs.items()]
    return {key: value for key, value in pairs if isinstance(value, np.ndarray)}
