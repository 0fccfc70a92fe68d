"""Try a function on an exercise's probes and examples, and say the most basic thing wrong."""

import contextlib
import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np

from course_utils import guard
from course_utils.checks import examples, inference
from course_utils.checks.calls import Call, Watched, labelled
from course_utils.checks.explain import agree, explain, flat
from course_utils.checks.probes import Function, Probe
from course_utils.checks.recordings import Recorded, fits


@dataclass(frozen=True)
class Failure:
    """Why a check fails. `kind` says what found it, and `details` show a call that fails."""

    setback: guard.Setback
    kind: str
    details: str = ""


class _Examination:
    """One function on trial. After a setback, it knows what was under way."""

    def __init__(self, recorded: Recorded, function: Function) -> None:
        self.recorded = recorded
        self.watched = Watched(
            recorded.name, function, recorded.signature, recorded.exercise.returns
        )
        self.kind = "rule"
        self.example: int | None = None
        self.call: Call | None = None

    def run(self) -> None:
        recorded, place = self.recorded, 0
        for probe in recorded.exercise.probes:
            self.watched.calls.clear()
            if isinstance(probe, Probe):
                self._measure(probe, place)
                place += 1
            elif complaint := probe.run(self.watched):
                raise guard.Setback(complaint)
        by_size = sorted(enumerate(recorded.examples), key=lambda each: len(each[1].text()))
        for self.example, example in by_size:
            self.watched.calls.clear()
            parts = recorded.results[self.example]
            found = examples.read(example.run(self.watched.once), parts)
            if not agree(found, examples.expected(parts), example.atol):
                self.kind = "example"
                raise guard.Setback("the result is wrong for the call below.")

    def _measure(self, probe: Probe, place: int) -> None:
        found = flat(probe.run(self.watched.once))
        expected = np.array(self.recorded.measures[place])
        if agree(found, expected, probe.atol):
            return
        self.kind = "probe"
        made = zip(self.watched.calls, self.recorded.calls[place], strict=False)
        wrong = [call for call, known in made if not fits(flat(call.result), known, probe.atol)]
        self.call = min(wrong, key=lambda call: len(call.text()), default=None)
        how = explain(found, expected, probe.factors, probe.atol)
        raise guard.Setback(f"{probe.what} {how} {probe.ask}".strip())

    def details(self) -> str:
        if not self.watched.calls:
            return ""
        call = self.call or self.watched.calls[-1]
        text, lines = call.text(), call.outcome()
        if self.example is not None:
            text = self.recorded.examples[self.example].text()
            values = examples.expected(self.recorded.results[self.example])
            # An example may go on to take the result apart.
            if self.kind == "example" and text.endswith(")") and f"\n{call.name}(" in f"\n{text}":
                right = [np.asarray(value)[()] for value in values.values()]
                lines.insert(1, labelled("Expected", right[0] if len(right) == 1 else tuple(right)))
        code = [f"    {line}" for line in text.split("\n")]
        return "\n".join(["To see it, run this in a new cell:", *code, *lines])


def examine(recorded: Recorded, function: Function) -> Failure | None:
    """Return what is wrong with `function`, if anything is."""
    if len(recorded.probes) != len(recorded.measures):
        sentence = "its probes have changed since they were recorded. Run `optcourse build`."
        return Failure(guard.Setback(sentence), "stale")
    trial, failure = _Examination(recorded, function), None
    try:
        guard.attempt(trial.run)
    except guard.NotStarted as stub:
        return Failure(stub, "stub")
    except guard.Setback as setback:
        failure = Failure(setback, trial.kind, trial.details())

    if complaint := _heading(recorded.signature, function):
        return Failure(guard.Setback(complaint), "heading")
    if failure and failure.kind != "rule":
        finding = str(failure.setback) if failure.kind == "probe" else ""
        # This makes further calls. If one of them does not end, the first finding stands.
        with contextlib.suppress(guard.Setback):
            kind, sentence = guard.attempt(
                lambda: inference.cause(recorded, trial.watched, finding)
            )
            if sentence:
                return Failure(guard.Setback(sentence), kind, failure.details)
    return failure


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
