"""Try a function on an exercise's probes and examples, and say the most basic thing wrong."""

import contextlib
import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from course_utils import guard
from course_utils.checks import examples
from course_utils.checks.calls import Call, Watched, labelled
from course_utils.checks.examples import Parts
from course_utils.checks.explain import agree, direction, flat, pattern
from course_utils.checks.inference import cause
from course_utils.checks.probes import Function, Probe
from course_utils.checks.recordings import Recorded


@dataclass(frozen=True)
class Failure:
    """Why a check fails. `kind` says what found it, and `details` show a call that fails."""

    setback: guard.Setback
    kind: str
    details: str = ""


@dataclass
class _Round:
    """One pass over probes or examples. After a setback, it knows which call to show."""

    recorded: Recorded
    watched: Watched
    kind: str = "rule"
    is_vague: bool = True
    text: str = ""
    call: Call | None = None
    expected: Parts | None = None

    def probes(self) -> None:
        records = zip(self.recorded.measures, self.recorded.calls, strict=True)
        for probe in self.recorded.exercise.probes:
            self.watched.calls.clear()
            try:
                if isinstance(probe, Probe):
                    self._measure(probe, *next(records))
                elif complaint := probe.run(self.watched):
                    raise guard.Setback(complaint)
            except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
                if not self.watched.calls or self.watched.calls[-1].raw is ...:
                    raise
                # The function has returned, so it is the probe that raised this.
                self.kind = "unusable"
                raise guard.Setback(
                    "the result is not what the docstring describes. The check could not work "
                    f"with it ({type(error).__name__}: {str(error)[:100]})."
                ) from None

    def _measure(self, probe: Probe, measure: list[float], results: list[Parts | None]) -> None:
        found, expected = flat(probe.run(self.watched.once)), np.array(measure)
        if agree(found, expected, probe.atol):
            return
        wrong = [
            (call, right)
            for call, right in zip(self.watched.calls, results, strict=False)
            if right and not agree(flat(call.result), flat(examples.expected(right)), probe.atol)
        ]
        if wrong:
            self.call, self.expected = min(wrong, key=lambda pair: len(pair[0].text()))
        self.kind = "probe"
        how = pattern(found, expected, probe.factors, probe.atol)
        self.is_vague = not how
        how = how or direction(found, expected, probe.atol)
        raise guard.Setback(f"{probe.what} {how} {probe.ask}".strip())

    def examples(self) -> None:
        pairs = zip(self.recorded.examples, self.recorded.results, strict=True)
        for example, right in sorted(pairs, key=lambda pair: len(pair[0].text)):
            self.watched.calls.clear()
            self.text = example.text
            result = example.run(self.watched.once)
            if not agree(examples.read(result, right), examples.expected(right), example.atol):
                # An example may go on to work with what the function returns.
                call = self.watched.calls[-1]
                self.call = call if result is call.result else replace(call, raw=result)
                self.kind, self.expected = "example", right
                raise guard.Setback("the result is wrong for the call below.")

    def failure(self, *steps: Callable[[], None]) -> Failure | None:
        try:
            guard.attempt(lambda: [step() for step in steps])
        except guard.NotStarted as stub:
            return Failure(stub, "stub")
        except guard.Setback as setback:
            return Failure(setback, self.kind, self._details() if self.watched.calls else "")
        return None

    def _details(self) -> str:
        call = self.call or self.watched.calls[-1]
        code = textwrap.indent(self.text or call.text(), "    ")
        lines = ["To see it, run this in a new cell:", code, *call.returned()]
        if self.expected:
            right = [np.asarray(part)[()] for part in examples.expected(self.expected).values()]
            lines.append(labelled("Expected", right[0] if len(right) == 1 else tuple(right)))
        return "\n".join(lines + call.prints())


def examine(recorded: Recorded, function: Function) -> Failure | None:
    """Return what is wrong with `function`, if anything is."""
    if recorded.module and not (recorded.home / recorded.module).is_file():
        sentence = f"its check needs lessons/{recorded.module}. Copy the whole folder `lessons`."
        return Failure(guard.Setback(sentence), "stale")
    if len(recorded.probes) != len(recorded.measures):
        sentence = "its probes have changed since they were recorded. Run `optcourse build`."
        return Failure(guard.Setback(sentence), "stale")
    watched = Watched(recorded.name, function, recorded.signature, recorded.exercise.returns)
    first = _Round(recorded, watched)
    failure = first.failure(first.probes, first.examples)
    if failure and failure.kind == "stub":
        return failure
    if complaint := _heading(recorded.signature, function):
        return Failure(guard.Setback(complaint), "heading")
    if not failure or isinstance(failure.setback, guard.Endless):
        return failure

    second = _Round(recorded, watched)
    other = second.failure(second.examples)
    if other and isinstance(other.setback, guard.Endless):
        return failure
    if other and failure.kind == "unusable":
        failure = other
    kind, sentence = "", ""
    if failure.kind != "rule":
        finding = str(failure.setback) if failure.kind == "probe" else ""
        # This makes further calls. If one of them does not end, the first finding stands.
        with contextlib.suppress(guard.Setback):
            kind, sentence = guard.attempt(
                lambda: cause(recorded, watched, finding, first.is_vague)
            )
    # An example is shown if it is the smaller call, and fails for the reason that is given.
    if other and (kind in ("slip", "type") or str(other.setback) == str(failure.setback)):
        failure = replace(failure, details=min(failure.details, other.details, key=len))
    return Failure(guard.Setback(sentence), kind, failure.details) if sentence else failure


def _heading(wanted: inspect.Signature, function: Function) -> str:
    """Say how the `def` line breaks calls that the stub's allows. Other names are no fault."""
    try:
        found = inspect.signature(function).parameters
    except (TypeError, ValueError):
        return ""
    if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in found.values()):
        return ""
    names, keep = list(wanted.parameters), "Keep the `def` line as it was given."
    for place, (name, parameter) in enumerate(wanted.parameters.items()):
        if name in found and list(found).index(name) != place:
            return f"its parameters should be ({', '.join(names)}), in this order. {keep}"
        if place >= len(found):
            return f"it lacks the parameter {name}. {keep}"
        default = list(found.values())[place].default
        if parameter.default is not parameter.empty and default is parameter.empty:
            return f"{name} has lost its default, {parameter.default!r}. {keep}"
        if _is_plain(default) and _is_plain(parameter.default) and default != parameter.default:
            return f"the default of {name} is {default!r}, not {parameter.default!r}. {keep}"
    return ""


def _is_plain(default: Any) -> bool:
    return isinstance(default, int | float | str)
