"""Measure one exercise for its check: its solution, and the mistakes that it invites."""

import ast
import doctest
import inspect
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from course_utils import guard
from course_utils.authoring import mutations
from course_utils.checks import examples, inference
from course_utils.checks.calls import Watched, slipping
from course_utils.checks.examine import examine
from course_utils.checks.examples import Example
from course_utils.checks.explain import flat
from course_utils.checks.probes import Function, given
from course_utils.checks.recordings import Recorded, checksum, digest
from course_utils.course.notebook import Cell

_NUMBERS = 2000  # In one example's result. A student must be able to look at it.


def examples_in(text: str, name: str, setup: str) -> list[Example]:
    """Return each `>>>` expression that calls `name`. Other `>>>` lines prepare for those."""
    found, before = [], ""
    for line in doctest.DocTestParser().get_examples(text):
        statement = ast.parse(line.source).body[0]
        if not re.search(rf"\b{name}\(", line.source):
            before += line.source
        elif isinstance(statement, ast.Expr):
            tolerance = re.search(r"#\s*tolerance:?\s*(\S+)", line.source)
            source = ast.get_source_segment(line.source, statement) or ""
            found.append(
                Example(name, source, before, setup, float(tolerance[1] if tolerance else 1e-8))
            )
        else:
            raise guard.Setback(f"write `{line.source.strip()}` as an expression, with no `=`.")
    return found


def parameters(function: Function) -> str:
    """Return a function's parameters, without annotations or defaults that are not plain."""
    plain = []
    for parameter in inspect.signature(function).parameters.values():
        default = parameter.default
        if default is not parameter.empty and not isinstance(default, int | float | str | None):
            default = ...
        plain.append(parameter.replace(annotation=parameter.empty, default=default))
    return re.sub(r"=(-?)inf\b", r"=\g<1>1e999", str(inspect.Signature(plain))[1:-1])


def entry(
    cell: Cell, namespace: dict[str, Any], home: Path, module: str, setup: str
) -> dict[str, Any]:
    """Return an exercise's part of a recording. `module` is the file with its probes, if any."""
    name, right = cell.name, namespace[cell.name]
    recorded = Recorded(name, home, checksum(right), module, parameters(right))
    texts = (right.__doc__ or "", recorded.exercise.examples)
    calls = [example for text in texts for example in examples_in(text, name, setup)]
    if not calls and not recorded.exercise.probes:
        raise guard.Setback("it has neither examples nor probes.")

    watched, measures, digests = _watched(recorded, right), [], []
    for probe in recorded.probes:
        watched.calls.clear()
        measures.append(flat(probe.run(watched)).tolist())
        digests.append([digest(flat(call.result)) for call in watched.calls])
    watched.calls.clear()
    results = [examples.stored(example.run(watched)) for example in calls]
    for example, result in zip(calls, results, strict=True):
        if len(flat(examples.expected(result))) > _NUMBERS:
            raise guard.Setback(f"`{example.source}` gives over {_NUMBERS} numbers. Make it small.")
    recorded = replace(recorded, examples=calls, results=results, measures=measures, calls=digests)
    if failure := examine(recorded, right):
        raise guard.Setback(f"its solution fails it, or draws random numbers: {failure.setback}")

    arguments = [call.arguments for call in watched.calls]
    wrong = [
        (sentence, True, slipping(right, recorded.signature, slip))
        for sentence, slip in recorded.exercise.slips.items()
    ]
    if calls:
        for words, slip in mutations.of_arguments(arguments):
            wrong.append((words, False, slipping(right, recorded.signature, slip)))
        for words, mutant in mutations.of_source(cell.source, name, namespace):
            wrong.append((words, False, mutant))
    return {
        "docstring": recorded.docstring,
        "module": module,
        "parameters": recorded.parameters,
        "examples": [{"source": e.source, "before": e.before, "atol": e.atol} for e in calls],
        "results": results,
        "measures": measures,
        "calls": digests,
        "settings": list(_settings(recorded, right, arguments)),
        "mistakes": _mistakes(recorded, wrong),
    }


def _watched(recorded: Recorded, function: Function) -> Watched:
    return Watched(recorded.name, function, recorded.signature, recorded.exercise.returns)


def _settings(recorded: Recorded, right: Function, calls: list[dict[str, Any]]) -> Iterator[Any]:
    """Yield the examples' results with each plain argument at its default, at 0, and so on."""
    for name, parameter in recorded.signature.parameters.items():
        used = [call.get(name) for call in calls]
        if not used or not all(isinstance(value, int | float | str) for value in used):
            continue
        neutral = [0.0, 1.0] if any(isinstance(value, float) for value in used) else []
        # A default count, such as max_iter, would make the results long.
        default = [parameter.default] if isinstance(parameter.default, float | str) else []
        for value in dict.fromkeys([*default, *neutral, *sorted(used, key=str)[:1]]):
            changed = slipping(
                _watched(recorded, right), recorded.signature, given(**{name: value})
            )
            results = [_result(example, changed) for example in recorded.examples]
            if any(results):
                yield name, value, results


def _result(example: Example, function: Function) -> examples.Parts | None:
    try:
        result = guard.attempt(lambda: examples.stored(example.run(function)))
    except guard.Setback:
        return None
    numbers = flat(examples.expected(result))
    return result if len(numbers) <= _NUMBERS // 10 and np.isfinite(numbers).all() else None


def _mistakes(recorded: Recorded, wrong: list[tuple[str, bool, Function]]) -> list[Any]:
    """Return the mistakes that show in some number: one that only fails is like any that does."""
    mistakes = []
    for sentence, by_author, function in wrong:
        job = _watched(recorded, function).once
        found = guard.attempt(lambda: inference.measures(recorded, job))  # noqa: B023
        digests = {at: digest(found[int(at)]) for at in inference.differences(recorded, found)}
        mistake = [sentence, by_author, digests]
        telling = any(each and np.isfinite(each[1]) for each in digests.values())
        if telling and mistake not in mistakes:
            mistakes.append(mistake)
    return sorted(mistakes, key=lambda mistake: not mistake[1])
