"""Find the cause of a wrong result from the examples alone, claiming only what they show."""

from collections.abc import Iterator
from dataclasses import replace
from inspect import Parameter
from typing import Any

import numpy as np

from course_utils.checks import examples, trials
from course_utils.checks.calls import Watched
from course_utils.checks.cases import Case, common_pattern, rows_amiss, wrong_region
from course_utils.checks.examples import Parts
from course_utils.checks.explain import agree, flat
from course_utils.checks.probes import given
from course_utils.checks.recordings import Likelihood, Mistake, Recorded, Setting, fits
from course_utils.checks.trials import CORNERS, is_corner


def cause(recorded: Recorded, watched: Watched, finding: str, is_vague: bool) -> tuple[str, str]:
    """Return a kind of diagnosis and its sentence, or no sentence.

    `finding` is the sentence of a probe, if one has failed. It is vague if it does not say how.
    """
    found = trials.survey(recorded, watched.once)
    places = trials.differences(recorded, found)
    alike = [
        mistake
        for mistake in recorded.mistakes
        if mistake.digests.keys() == places.keys()
        and all(fits(found[int(at)], mistake.digests[at], atol) for at, atol in places.items())
    ]
    if named := [mistake.sentence for mistake in alike if mistake.likelihood == Likelihood.NAMED]:
        return "slip", named[0]

    results: list[Parts | None] = []
    cases: dict[str, list[Case]] = {}
    idle = set()
    for place, example in enumerate(recorded.examples):
        results.append(parts := trials.outcome(recorded, place, watched.once))
        for label, right in examples.expected(recorded.results[place]).items():
            if parts and isinstance(right, np.ndarray):
                case = Case(parts[label], right, watched.calls[-1].arguments, example.atol)
                if _is_cut(watched.calls[-1].raw, case):
                    return "type", _INTEGERS
                cases.setdefault(label, []).append(case)
                idle |= {place} if _is_idle(right, case) else set()
    ignored = list(_ignored(recorded, watched, results))
    telling = [None if place in idle else parts for place, parts in enumerate(results)]
    # Another mistake can hide an argument's effect, so that is only added to what a probe found.
    if ignored and (not finding or _is_right_but_for(ignored, recorded, telling)):
        names = " and ".join(filter(None, [", ".join(ignored[:-1]), ignored[-1]]))
        words = f"{names} {'has' if len(ignored) == 1 else 'have'} no effect on the result"
        start = f"{finding} In" if finding else "in"
        return "argument", f"{start} the calls tried, {words}, but should."

    kind, sentence = (
        ("probe", finding) if finding else next(_findings(recorded, watched, cases), ("", ""))
    )
    # Many mistakes give the same factor, some by a coincidence of shapes.
    if kind == "factor" or ", a factor of " in sentence:
        return kind, sentence
    if finding and not _is_telling(found, places, [m for m in recorded.mistakes if m not in alike]):
        return kind, sentence
    says_how = not is_vague if finding else kind in ("shape", "order", "term", "corner")
    if not (match := _match(alike, sentence if says_how else "")):
        return kind, sentence
    kind = kind if finding or says_how else "mutation"
    return kind, f"{sentence} Its {match}" if sentence else f"its {match}"


def _is_telling(found: list[Any], places: dict[str, float], others: list[Mistake]) -> bool:
    """Say whether some wrong result is one that none of the other mistakes gives.

    Where results take few values, as halved steps do, unlike mistakes agree by chance.
    """
    return any(
        not any(at in m.digests and fits(found[int(at)], m.digests[at], atol) for m in others)
        for at, atol in places.items()
    )


def _match(alike: list[Mistake], how: str) -> str:
    """Return words for the likeliest of the mistakes that give the answer's results, if few do.

    Where a sentence says `how` the results differ, they must add something certain to it.
    """
    likeliest = min((mistake.likelihood for mistake in alike), default=None)
    clauses = list(dict.fromkeys(m.sentence for m in alike if m.likelihood == likeliest))
    is_repeat = "wrong sign" in how and any("wrong sign" in clause for clause in clauses)
    if not 0 < len(clauses) <= 6:  # To name only some might leave out the one that was made.
        return ""
    if how and (len(clauses) > 1 or likeliest == Likelihood.REMOTE or is_repeat):
        return ""
    which = "this mistake" if len(clauses) == 1 else "any one of these mistakes"
    return f"results on the calls tried match {which}: {'; '.join(clauses)}. {_OTHERS}"


_OTHERS = "Another mistake may give the same results."
_INTEGERS = (
    "the result holds integers, so its fractions are cut off. An array made from integers keeps "
    "that type, and np.vectorize takes the type of its first result: write 0.0, not 0."
)


def _is_cut(raw: Any, case: Case) -> bool:
    is_whole = isinstance(raw, np.ndarray) and raw.dtype.kind in "iu"
    return is_whole and not case.is_right and agree(case.found, np.trunc(case.expected), 0)


def _ignored(recorded: Recorded, watched: Watched, results: list[Parts | None]) -> Iterator[str]:
    """Yield each argument on which the solution's results depend, and these never do."""
    for name in dict.fromkeys(setting.argument for setting in recorded.settings):
        unmoved = [
            bool(before and after) and agree(after, before, 0) and np.isfinite(flat(after)).all()
            for setting in recorded.settings
            if setting.argument == name and setting.value not in CORNERS
            for before, after, right, moved in zip(
                results,
                trials.outcomes(recorded, watched.once, trials.setting(name, setting.value)),
                recorded.results,
                setting.results,
                strict=True,
            )
            if moved and not agree(examples.expected(moved), examples.expected(right), 1e-6)
        ]
        # A result that is the same for every example ignores everything, which says nothing.
        varies = any(not agree(result, results[0], 0) for result in results)
        if unmoved and all(unmoved) and varies and not _moves(name, recorded, watched, results):
            yield name


def _moves(name: str, recorded: Recorded, watched: Watched, results: list[Parts | None]) -> bool:
    """Say whether a number changes any result when it is 0 or 1. A limit may bind only there."""
    for value in (0, 1):
        change = given(**{name: lambda old, new=value: old if type(old) is str else type(old)(new)})
        pairs = zip(results, trials.outcomes(recorded, watched.once, change), strict=True)
        if any(before and not agree(after, before, 0) for before, after in pairs):
            return True
    return False


def _is_right_but_for(ignored: list[str], recorded: Recorded, results: list[Parts | None]) -> bool:
    """Say whether some example comes out right, as it is or at a setting of an ignored argument."""
    rights: list[Any] = [recorded.results]
    # Not at 0, where a step size leaves nothing to get wrong.
    rights += [s.results for s in recorded.settings if s.argument in ignored and s.value != 0]
    return any(
        found and right and agree(found, examples.expected(right), example.atol)
        for each in rights
        for found, right, example in zip(results, each, recorded.examples, strict=True)
    )


def _findings(
    recorded: Recorded, watched: Watched, cases: dict[str, list[Case]]
) -> Iterator[tuple[str, str]]:
    """Yield what can be said of the first part that is wrong, the most telling first."""
    label = next((label for label in cases if not all(c.is_right for c in cases[label])), "")
    if not label:
        return
    part = cases[label]
    for other in cases.keys() - {label}:
        pairs = zip(part, cases[other], strict=False)
        if all(agree(a.found, b.expected, a.atol) for a, b in pairs):
            yield "order", f"{label} holds what belongs in {other}. Are they in the wrong order?"
    wrong = [case for case in part if not case.is_right]
    if uneven := [case for case in wrong if case.found.shape != case.expected.shape]:
        yield "shape", f"{label} {rows_amiss(uneven)}"
        return
    if all(
        c.found.ndim > 1 and len(c.found) > 2 and not np.ptp(c.found[1:], 0).any() for c in wrong
    ):
        yield "rows", f"the rows of {label} repeat. Is each a new array, with values of its own?"
    for corner in _corners(recorded, watched, label, part):
        how = common_pattern(wrong) or "is wrong."
        yield "corner", f"right on ordinary input, but where {corner}, {label} {how}"
    if how := common_pattern(part):
        yield "factor", f"{label} {how}"
    region, index = wrong_region(part)
    if region and (how := common_pattern(part, index)):
        yield "factor", f"{label} is wrong only {region}. There it {how}"
    if len(part) == len(recorded.examples):
        yield from _settings(recorded, watched, label, part)
    if region:
        yield "region", f"{label} is wrong only {region}."
    if right := [other for other in cases if all(case.is_right for case in cases[other])]:
        yield "region", f"{right[0]} is right, but {label} is wrong."


def _settings(
    recorded: Recorded, watched: Watched, label: str, part: list[Case]
) -> Iterator[tuple[str, str]]:
    """Yield an argument that spoils the result whenever it has not its neutral value."""
    for setting in recorded.settings:
        name, value = setting.argument, setting.value
        default = recorded.signature.parameters[name].default
        is_neutral = value in (0, 1) if default is Parameter.empty else value == default
        if not (is_neutral or value == 0) or any(
            c.is_right != (c.arguments.get(name) == value) for c in part
        ):
            continue
        rights: list[Any] = [each and examples.expected(each)[label] for each in setting.results]
        fit = [np.shape(right) == c.found.shape for right, c in zip(rights, part, strict=True)]
        if all(fit) and flat(rights).any() and _is_right_at(setting, recorded, watched, label):
            where = f"right at {_at(name, value)}"
            terms = [
                replace(case, found=case.found - right, expected=case.expected - right)
                for case, right in zip(part, rights, strict=True)
            ]
            if value == 0 and (how := common_pattern(terms)):
                yield "term", f"{where}, but the part of {label} that {name} adds {how}"
            if is_neutral and not all(map(_is_idle, rights, part)):
                other = next(case.arguments[name] for case in part if not case.is_right)
                yield "setting", f"{where}, but not at {_at(name, other)}."


def _is_idle(right: np.ndarray, case: Case) -> bool:
    """Say whether a result only repeats an argument, as with a step size of 0. Any answer can."""
    arrays = [value for value in case.arguments.values() if isinstance(value, np.ndarray)]
    return any(a.shape == right.shape[-a.ndim :] and (right == a).all() for a in arrays)


def _at(name: str, value: Any) -> str:
    return f"{name} = {value!r}".removesuffix(".0")


def _corners(recorded: Recorded, watched: Watched, label: str, part: list[Case]) -> Iterator[str]:
    """Yield what is special about each call that goes wrong, if without it they all go right."""
    for setting in recorded.settings:
        name, corner = setting.argument, setting.value
        wrong = [case.arguments.get(name) for case in part if not case.is_right]
        is_common = corner in CORNERS and all(is_corner(array, corner) for array in wrong)
        if is_common and _is_right_at(setting, recorded, watched, label):
            yield f"{name} {corner}"


def _is_right_at(setting: Setting, recorded: Recorded, watched: Watched, label: str) -> bool:
    results = trials.outcomes(
        recorded, watched.once, trials.setting(setting.argument, setting.value)
    )
    return all(
        found and right and agree(found[label], examples.expected(right)[label], example.atol)
        for found, right, example in zip(results, setting.results, recorded.examples, strict=True)
    )
