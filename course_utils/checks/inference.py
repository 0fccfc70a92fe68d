"""Find the cause of a wrong result from the examples alone, claiming only what they show."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from inspect import Parameter
from itertools import combinations
from typing import Any

import numpy as np

from course_utils.checks import examples, trials
from course_utils.checks.calls import Watched
from course_utils.checks.examples import Parts
from course_utils.checks.explain import agree, close, flat, pattern
from course_utils.checks.recordings import Likelihood, Recorded, Setting, fits
from course_utils.checks.trials import CORNERS, is_corner


@dataclass(frozen=True)
class Case:
    """One part of one example's result."""

    found: np.ndarray
    expected: np.ndarray
    arguments: dict[str, Any]
    atol: float

    @property
    def is_right(self) -> bool:
        return agree(self.found, self.expected, self.atol)

    @property
    def wrong(self) -> np.ndarray:
        return ~close(self.found, self.expected, self.atol)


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
    for place, example in enumerate(recorded.examples):
        results.append(parts := trials.outcome(recorded, place, watched.once))
        for label, right in examples.expected(recorded.results[place]).items():
            if parts and isinstance(right, np.ndarray):
                case = Case(parts[label], right, watched.calls[-1].arguments, example.atol)
                if _is_cut(watched.calls[-1].raw, case):
                    return "type", _INTEGERS
                cases.setdefault(label, []).append(case)
    if ignored := list(_ignored(recorded, watched, results)):
        names = " and ".join(filter(None, [", ".join(ignored[:-1]), ignored[-1]]))
        verb = "has" if len(ignored) == 1 else "have"
        return "argument", f"{names} {verb} no effect on the result, but should."

    # Mistakes that give the same results cannot be told apart, so up to three are named.
    likeliest = min((mistake.likelihood for mistake in alike), default=None)
    sentences = list(dict.fromkeys(m.sentence for m in alike if m.likelihood == likeliest))
    kind, sentence = (
        ("probe", finding) if finding else next(_findings(recorded, watched, cases), ("", ""))
    )
    says_how = not is_vague if finding else kind in ("factor", "term", "corner")
    if not 0 < len(sentences) <= (1 if says_how else 6):
        return kind, sentence
    guess = (
        f"every call tried, it acts like a right answer with {', or with '.join(sentences[-3:])}."
    )
    return (kind, f"{sentence} On {guess}") if finding or says_how else ("mutation", f"on {guess}")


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
        if unmoved and all(unmoved) and varies:
            yield name


def _findings(
    recorded: Recorded, watched: Watched, cases: dict[str, list[Case]]
) -> Iterator[tuple[str, str]]:
    """Yield what can be said of the first part that is wrong, the most telling first."""
    label = next((label for label in cases if not all(c.is_right for c in cases[label])), "")
    if not label:
        return
    part = cases[label]
    wrong = [case for case in part if not case.is_right]
    if uneven := [case for case in wrong if case.found.shape != case.expected.shape]:
        yield "shape", f"{label} {_rows(uneven)}"
        return
    if all(
        c.found.ndim > 1 and len(c.found) > 2 and not np.ptp(c.found[1:], 0).any() for c in wrong
    ):
        yield "rows", f"the rows of {label} repeat. Is one array kept again and again, and changed?"
    for corner in _corners(recorded, watched, label, part):
        how = _pattern(wrong) or "is wrong."
        yield "corner", f"right on ordinary input, but where {corner}, {label} {how}"
    if how := _pattern(part):
        yield (
            "factor",
            (f"{label} {how}"),
        )
    region, index = _region(part)
    if region and (how := _pattern(part, index)):
        yield "factor", f"{label} is right but for {region}, where it {how}"
    if len(part) == len(recorded.examples):
        yield from _settings(recorded, watched, label, part)
    if region:
        yield "region", f"{label} is right but for {region}."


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
            where = f"right at {name} = {value!r}".removesuffix(".0")
            terms = [
                replace(case, found=case.found - right, expected=case.expected - right)
                for case, right in zip(part, rights, strict=True)
            ]
            if value == 0 and (how := _pattern(terms)):
                yield "term", f"{where}, but the part of {label} that {name} adds {how}"
            if is_neutral:
                yield (
                    "setting",
                    f"{where}, but at no other {name} that was tried. How does it enter?",
                )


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


def _pattern(part: list[Case], index: Callable[[Case], Any] = lambda case: ...) -> str:
    """Return how the results differ from the expected ones, if they all do so in one way."""
    found = [np.ravel(case.found[index(case)]) for case in part]
    expected = [np.ravel(case.expected[index(case)]) for case in part]
    named = [_factors(case.arguments) for case in part]
    factors = {
        name: np.repeat([each[name] for each in named], list(map(len, found)))
        for name in named[0]
        if all(name in each for each in named)
    }
    return pattern(flat(found), flat(expected), factors, max(case.atol for case in part))


def _factors(arguments: dict[str, Any]) -> dict[str, float]:
    """Return the numbers that can be made of a call's arguments, the simplest first."""
    simple: dict[str, float] = {}
    for name, value in sorted(arguments.items(), key=lambda each: -getattr(each[1], "ndim", 3)):
        if isinstance(value, int | float) and value > 0:
            simple[name] = value
        elif isinstance(value, np.ndarray) and value.ndim and value.size:
            simple[f"len({name})"] = len(value)
            simple |= {f"{name}.shape[1]": value.shape[1]} if value.ndim > 1 else {}
    factors = dict(simple)
    for name, value in simple.items():
        factors |= {f"{name}²": value**2, f"√{name}": value**0.5, f"2 · {name}": 2 * value}
    for (first, a), (second, b) in combinations(simple.items(), 2):
        factors |= {f"{first} · {second}": a * b, f"{first} / {second}": a / b}
    return factors


def _rows(uneven: list[Case]) -> str:
    case = uneven[0]
    noun = "rows" if case.found.ndim > 1 else "entries"
    sentence = f"has the wrong number of {noun}: {len(case.found)}, not {len(case.expected)}."
    short = len(case.found) < len(case.expected)
    for end, words in [
        (1, f"It starts rightly, and ends too {'early' if short else 'late'}."),
        (-1, f"It ends rightly, but its start is {'missing' if short else 'extra'}."),
    ]:
        rows = [zip(each.found[::end], each.expected[::end], strict=False) for each in uneven]
        if len(case.found) and all(agree(a, b, case.atol) for pairs in rows for a, b in pairs):
            return f"{sentence} {words}"
    return sentence


def _region(part: list[Case]) -> tuple[str, Callable[[Case], Any]]:
    """Return words for the entries outside which every result is right, and a mask for them."""

    def rows(case: Case, index: Any) -> np.ndarray:
        mask = np.zeros(case.found.shape, dtype=bool)
        mask[index] = True
        return mask

    noun = "row" if part[0].found.ndim > 1 else "entry"
    regions: dict[str, Callable[[Case], Any]] = {
        f"its first {noun}": lambda case: rows(case, 0),
        f"its last {noun}": lambda case: rows(case, -1),
    }
    signs = {"zero": np.equal, "negative": np.less, "positive": np.greater}
    for name in part[0].arguments:
        for sign, test in signs.items():
            regions[f"the entries at which {name} is {sign}"] = (
                lambda case, name=name, test=test: test(case.arguments[name], 0)  # type: ignore[misc]
            )
    regions[f"what follows its second {noun}"] = lambda case: rows(case, np.s_[2:])
    regions[f"what follows its first {noun}"] = lambda case: rows(case, np.s_[1:])
    for words, mask in regions.items():
        masks = [trials.tried(mask, case) for case in part]
        if all(
            case.found.ndim and np.shape(inside) == case.found.shape and inside[case.wrong].all()
            for inside, case in zip(masks, part, strict=True)
        ) and not all(inside.all() for inside in masks):
            return words, mask
    return "", lambda case: ...
