"""Find the cause of a wrong result from the examples alone, claiming only what they show."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from course_utils.checks import examples
from course_utils.checks.calls import Watched, slipping
from course_utils.checks.examples import Example, Parts
from course_utils.checks.explain import agree, close, flat, pattern
from course_utils.checks.probes import Function, given
from course_utils.checks.recordings import Recorded, fits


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


def tried(job: Callable[..., Any], *args: Any) -> Any:
    """Return what `job` gives, or None if it fails."""
    try:
        return job(*args)
    except Exception:
        return None


def outcome(example: Example, like: Parts, function: Function) -> Parts:
    return examples.read(example.run(function), like)


def measures(recorded: Recorded, function: Function) -> list[np.ndarray | None]:
    """Return the numbers of each probe and then of each example, or None where it fails."""
    jobs: list[Callable[[], Any]] = [lambda p=p: p.run(function) for p in recorded.probes]  # type: ignore[misc]
    results = [tried(job) for job in jobs]
    for example, like in zip(recorded.examples, recorded.results, strict=True):
        results.append(tried(outcome, example, like, function))
    return [None if result is None else flat(result) for result in results]


def differences(recorded: Recorded, found: list[np.ndarray | None]) -> dict[str, float]:
    """Return the places of those `measures` that are not the solution's, with their tolerances."""
    right = [*recorded.measures, *map(examples.expected, recorded.results)]
    atols = [each.atol for each in recorded.probes] + [each.atol for each in recorded.examples]
    return {
        str(place): atols[place]
        for place, numbers in enumerate(found)
        if numbers is None or not agree(numbers, flat(right[place]), atols[place])
    }


def cause(recorded: Recorded, watched: Watched, finding: str) -> tuple[str, str]:
    """Return a kind of diagnosis and its sentence, or no sentence. `finding` is a probe's."""
    found = measures(recorded, watched.once)
    places = differences(recorded, found)
    alike = [
        mistake
        for mistake in recorded.mistakes
        if mistake.digests.keys() == places.keys()
        and all(fits(found[int(at)], mistake.digests[at], atol) for at, atol in places.items())
    ]
    if named := [mistake.sentence for mistake in alike if mistake.by_author]:
        return "slip", named[0]

    results, cases = [], {}  # type: ignore[var-annotated]
    for example, like in zip(recorded.examples, recorded.results, strict=True):
        results.append(parts := tried(outcome, example, like, watched.once))
        for label, right in examples.expected(like).items():
            if parts and isinstance(right, np.ndarray):
                case = Case(parts[label], right, watched.calls[-1].arguments, example.atol)
                if _is_cut(watched.calls[-1].raw, case):
                    return "type", _INTEGERS
                cases.setdefault(label, []).append(case)
    if ignored := list(_ignored(recorded, watched, results)):
        verb = "has" if len(ignored) == 1 else "have"
        return "argument", f"{' and '.join(ignored)} {verb} no effect on the result, but should."

    # Mistakes that give the same results cannot be told apart, so all of them are named.
    sentences = list(dict.fromkeys(mistake.sentence for mistake in alike))
    like_this = ""
    if 0 < len(sentences) <= 3:
        like_this = f"acts like a right answer with {', or with '.join(sentences)}."
    if finding:
        return "probe", f"{finding} On every call tried, it {like_this}" if like_this else ""
    kind, sentence = next(_findings(recorded, watched, cases), ("", ""))
    if like_this and kind not in ("factor", "term"):
        return "mutation", f"{sentence} It {like_this}" if sentence else f"it {like_this}"
    return kind, sentence


_INTEGERS = (
    "the result holds integers, so its fractions are cut off. An array made from integers keeps "
    "that type, and np.vectorize takes the type of its first result: write 0.0, not 0."
)


def _is_cut(raw: Any, case: Case) -> bool:
    is_whole = isinstance(raw, np.ndarray) and raw.dtype.kind in "iu"
    return is_whole and not case.is_right and agree(case.found, np.trunc(case.expected), 0)


def _set(recorded: Recorded, watched: Watched, name: str, value: Any) -> list[Parts | None]:
    """Return the function's results on the examples, with one argument set to `value`."""
    changed = slipping(watched.once, recorded.signature, given(**{name: value}))
    pairs = zip(recorded.examples, recorded.results, strict=True)
    return [tried(outcome, example, like, changed) for example, like in pairs]


def _ignored(recorded: Recorded, watched: Watched, results: list[Parts | None]) -> Iterator[str]:
    """Yield each argument on which the solution's results depend, and these never do."""
    for name in dict.fromkeys(setting.argument for setting in recorded.settings):
        unmoved = [
            bool(before and after) and agree(after, before, 0)
            for setting in recorded.settings
            if setting.argument == name
            for before, after, right, moved in zip(
                results,
                _set(recorded, watched, name, setting.value),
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
    if how := _pattern(part):
        yield (
            "factor" if np.isfinite(flat([c.found for c in part])).all() else "range",
            (f"{label} {how}"),
        )
    region, index = _region(part)
    if region and (how := _pattern(part, index)):
        yield "factor", f"{label} is right but for {region}, where it {how}"
    for setting in recorded.settings if len(part) == len(recorded.examples) else ():
        results = _set(recorded, watched, setting.argument, setting.value)
        rights: list[Any] = [r and examples.expected(r)[label] for r in setting.results]
        if not all(
            result
            and agree(result[label], right, case.atol)
            and np.shape(right) == case.found.shape
            for result, right, case in zip(results, rights, part, strict=True)
        ):
            continue
        where = f"right at {setting.argument} = {setting.value!r}"
        terms = [
            Case(case.found - right, case.expected - right, case.arguments, case.atol)
            for case, right in zip(part, rights, strict=True)
        ]
        if how := _pattern(terms):
            yield "term", f"{where}, but the part of {label} that {setting.argument} adds {how}"
        if len(flat(rights)) > np.sum(flat(rights) == 0):
            yield "setting", f"{where}, but not elsewhere. How does {setting.argument} enter?"
    if region:
        yield "region", f"{label} is right but for {region}."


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
    sentence = f"has {len(case.found)} {noun}, where {len(case.expected)} belong."
    short = len(case.found) < len(case.expected)
    count = min(len(case.found), len(case.expected))
    if count and agree(case.found[:count], case.expected[:count], case.atol):
        return f"{sentence} It starts rightly, and ends too {'early' if short else 'late'}."
    if count and agree(case.found[-count:], case.expected[-count:], case.atol):
        return f"{sentence} It ends rightly, but its start is {'missing' if short else 'extra'}."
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
        masks = [tried(mask, case) for case in part]
        if all(
            case.found.ndim and np.shape(inside) == case.found.shape and inside[case.wrong].all()
            for inside, case in zip(masks, part, strict=True)
        ) and not all(inside.all() for inside in masks):
            return words, mask
    return "", lambda case: ...
