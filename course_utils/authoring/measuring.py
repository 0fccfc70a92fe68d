"""Measure one exercise for its check: its solution, and the mistakes that it invites."""

import ast
import doctest
import inspect
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from course_utils import guard
from course_utils.authoring import edits, mutations
from course_utils.checks import examples, trials
from course_utils.checks.calls import Watched, slipping
from course_utils.checks.examine import examine
from course_utils.checks.examples import Example
from course_utils.checks.explain import agree, flat
from course_utils.checks.probes import Function
from course_utils.checks.recordings import Likelihood, Recorded, checksum, digest, parse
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
    cell: Cell, namespace: dict[str, Any], home: Path, module: str, setup: str, old: Any = None
) -> dict[str, Any]:
    """Return an exercise's part of a recording. `module` is the file with its probes, if any.

    The `old` part stands if nothing has changed, since mutants are slow and differ by rounding.
    """
    name, right = cell.name, namespace[cell.name]
    recorded = Recorded(name, home, checksum(right), module, parameters=parameters(right))
    made_from = _checksum(cell, setup, recorded)
    if (
        old
        and old.get("made_from") == made_from
        and not examine(parse(name, old, home, setup), right)
    ):
        return old
    texts = (right.__doc__ or "", recorded.exercise.examples)
    calls = [example for text in texts for example in examples_in(text, name, setup)]
    if not calls and not recorded.exercise.probes:
        raise guard.Setback("it has neither examples nor probes.")

    watched, measures, shown = _watched(recorded, right), [], []
    for probe in recorded.probes:
        watched.calls.clear()
        measures.append(flat(probe.run(watched)).tolist())
        shown.append([_small(call.result) for call in watched.calls])
    watched.calls.clear()
    results = [examples.stored(example.run(watched)) for example in calls]
    for example, result in zip(calls, results, strict=True):
        if len(flat(examples.expected(result))) > _NUMBERS:
            raise guard.Setback(f"`{example.source}` gives over {_NUMBERS} numbers. Make it small.")
    recorded = replace(recorded, examples=calls, results=results, measures=measures, calls=shown)
    if failure := examine(recorded, right):
        raise guard.Setback(f"its solution fails it, or draws random numbers: {failure.setback}")

    arguments = [call.arguments for call in watched.calls]
    survey = guard.attempt(partial(trials.survey, recorded, watched))
    recorded = replace(recorded, survey=list(map(digest, survey)))
    wrong = [
        (sentence, Likelihood.NAMED, slipping(right, recorded.signature, slip))
        for sentence, slip in recorded.exercise.slips.items()
    ]
    if calls:
        for words, slip in mutations.of_arguments(arguments):
            wrong.append((words, Likelihood.COMMON, slipping(right, recorded.signature, slip)))
        wrong += mutations.of_source(cell.source, name, namespace, arguments[0])
    return {
        "docstring": recorded.docstring,
        "module": module,
        "made_from": made_from,
        "parameters": recorded.parameters,
        "examples": [{"source": e.source, "before": e.before, "atol": e.atol} for e in calls],
        "results": results,
        "measures": measures,
        "calls": shown,
        "survey": recorded.survey,
        "settings": list(_settings(recorded, right, arguments)),
        "mistakes": _mistakes(recorded, wrong),
    }


def _small(result: Any) -> examples.Parts | None:
    """Return a result as it is recorded, if it is small enough to be shown."""
    parts = trials.tried(examples.stored, result)
    return parts if parts and len(flat(examples.expected(parts))) <= 40 else None


def _checksum(cell: Cell, setup: str, recorded: Recorded) -> int:
    """Return a checksum of what decides an exercise's part of a recording."""
    files = [__file__, mutations.__file__, trials.__file__]
    files += sorted(map(str, Path(edits.__file__).parent.glob("*.py")))
    files += [str(recorded.home / recorded.module)] if recorded.module else []
    texts = [Path(file).read_text(encoding="utf-8") for file in files]
    texts += [cell.source, setup, recorded.exercise.examples, *recorded.exercise.slips]
    return zlib.crc32("".join(texts).encode())


def _watched(recorded: Recorded, function: Function) -> Watched:
    return Watched(recorded.name, function, recorded.signature, recorded.exercise.returns)


def _settings(recorded: Recorded, right: Function, calls: list[dict[str, Any]]) -> Iterator[Any]:
    """Yield the examples' results with each argument at its default, at 0, and so on."""
    for name, parameter in recorded.signature.parameters.items():
        used = [call.get(name) for call in calls]
        values: list[Any] = [c for c in trials.CORNERS if any(trials.is_corner(a, c) for a in used)]
        if used and all(isinstance(value, int | float | str) for value in used):
            # A default count, such as max_iter, would make the results long.
            values += [parameter.default] if isinstance(parameter.default, float | str) else []
            values += [0.0, 1.0] if any(isinstance(value, float) for value in used) else []
            values.append(min(used, key=str))
        for value in dict.fromkeys(values):
            change = trials.setting(name, value)
            changed = slipping(_watched(recorded, right), recorded.signature, change)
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


def _mistakes(recorded: Recorded, wrong: list[tuple[str, Likelihood, Function]]) -> list[Any]:
    """Return the mistakes that show in some number. An error, NaN or zero could be anything."""
    by_effect: dict[str, list[Any]] = {}
    for sentence, likelihood, function in sorted(wrong, key=lambda each: each[1]):
        watched = _watched(recorded, function)
        if likelihood != Likelihood.NAMED and not _is_worth_a_survey(recorded, watched):
            continue
        found = guard.attempt(partial(trials.survey, recorded, watched.once))
        digests = {at: digest(found[int(at)]) for at in trials.differences(recorded, found)}
        if any(each and 1e-12 < abs(each[1]) < np.inf for each in digests.values()):
            effect = repr({at: each and f"{each[0]} {each[1]:.6e}" for at, each in digests.items()})
            alike = by_effect.setdefault(effect, [])
            if all(other[0] != sentence and other[1] == likelihood for other in alike):
                alike.append([sentence, likelihood, digests])
    return [mistake for alike in by_effect.values() for mistake in alike]


def _is_worth_a_survey(recorded: Recorded, mutant: Watched) -> bool:
    """Most mutants crash at once, or change nothing. The examples show that quickly."""
    found = guard.attempt(partial(trials.outcomes, recorded, mutant.once))
    pairs = zip(found, recorded.results, strict=True)
    return any(parts and not agree(parts, examples.expected(right), 0) for parts, right in pairs)
