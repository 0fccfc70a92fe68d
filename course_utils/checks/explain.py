"""Compare measured numbers with the expected ones, and say how they differ."""

from collections.abc import Mapping
from typing import Any

import numpy as np


def flat(value: Any) -> np.ndarray:
    """Return all the numbers in a result, however it is nested."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        return np.concatenate([np.zeros(0), *map(flat, value)])
    array = np.asarray(value).ravel()
    return array.astype(float) if array.dtype.kind in "fiub" else np.zeros(0)


@np.errstate(all="ignore")
def close(found: np.ndarray, expected: np.ndarray, atol: float) -> np.ndarray:
    """Return `np.isclose`, with a shorter way for the usual case that all entries are."""
    near = abs(found - expected) - 1e-7 * abs(expected) <= atol
    return near if near.all() else np.isclose(found, expected, 1e-7, atol, equal_nan=True)


def agree(found: Any, expected: Any, atol: float) -> bool:
    """Say whether two arrays, plain values or dicts of those are the same up to rounding."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return all(agree(found.get(key), expected[key], atol) for key in expected)
    if isinstance(found, (np.ndarray, float)) and isinstance(expected, (np.ndarray, float)):
        found, expected = np.asarray(found), np.asarray(expected)
        return found.shape == expected.shape and bool(close(found, expected, atol).all())
    return type(found) is type(expected) and bool(found == expected)


def direction(found: np.ndarray, expected: np.ndarray, atol: float) -> str:
    """Return the end of a sentence on numbers that are wrong in no pattern."""
    excess = found - expected
    if np.abs(excess).max() < 1e-5 * np.abs(expected).max():
        return "is off, though only from about the sixth digit on."
    # "Too high" would mislead for a step or a gradient, whose entries have both signs.
    if (expected >= 0).all() and ((excess >= -atol).all() or (excess <= atol).all()):
        return f"is too {'high' if excess.sum() > 0 else 'low'}."
    return "is wrong."


def not_finite(found: np.ndarray) -> str:
    """Return the end of a sentence on numbers that are not all finite, or nothing."""
    if np.isnan(found).any():
        return "is NaN, as after 0/0, an empty mean, arithmetic with inf, or √ or log below zero."
    if np.isinf(found).any():
        return "is infinite, as after an overflow, log(0) or a division by zero."
    return ""


def pattern(
    found: np.ndarray, expected: np.ndarray, factors: Mapping[str, Any], atol: float
) -> str:
    """Return the end of a sentence, such as "is 4 times too small, a factor of nu.", or nothing.

    A factor is a number, or an array with one for each entry.
    """
    if found.shape != expected.shape:
        return f"has {len(found)} numbers, where {len(expected)} belong."
    if how := not_finite(found):
        return how
    if np.abs(found).max() <= atol:
        is_partly = np.abs(expected).min() <= atol
        return f"is zero{' throughout' if is_partly else ''}, and should not be."
    if np.abs(expected).max() <= atol:
        return "should be zero, and is not."

    precision = max(1e-6, 10 * atol)

    def is_times(factor: Any) -> bool:
        return np.allclose(found, factor * expected, rtol=precision, atol=atol)

    if is_times(-1):
        return "has the wrong sign."
    ratio = found @ expected / (expected @ expected)
    if ratio < 0 and len(found) == 1:  # One number has some ratio, and two faults are a stretch.
        return ""
    sign = "has the wrong sign, and " if ratio < 0 else ""
    size, large = max(abs(ratio), 1 / abs(ratio or 1)), abs(ratio) > 1
    times = f"{sign}is {size:.3g} times too {'large' if large else 'small'}"
    if ratio > 0 and size < 1.01 and is_times(ratio):
        return f"is too {'large' if large else 'small'}, by less than 1%."
    if is_times(np.sign(ratio) * (2 if large else 0.5)):
        return f"{times}."
    for name, factor in factors.items():
        for power, verb in [(1, "multiplied"), (-1, "divided")]:
            if is_times(np.sign(ratio) * np.asarray(factor, dtype=float) ** power):
                if np.ptp(factor):
                    return f"{sign}is the right one {verb} by {name}."
                return f"{times}, a factor of {name}."
    # Any one number is some multiple of any other, and says nothing.
    several = np.ptp(expected) > precision and np.count_nonzero(expected) > 1
    if several and is_times(ratio):
        return f"{times}."
    if np.allclose(np.sort(found), np.sort(expected), rtol=precision, atol=atol):
        return "has the right numbers in the wrong order."
    if several and expected.min() < -precision:
        if np.allclose(found, np.abs(expected), rtol=precision, atol=atol):
            return "has the right sizes, but is never negative. Where do the signs go?"
        if np.allclose(found, np.maximum(expected, 0), rtol=precision, atol=atol):
            return "is zero wherever it should be negative."
    top = found.max()
    above, below = expected[expected > top + precision], found[(found > 0) & (found < top)]
    if len(set(above)) > 1 and len(below) and np.allclose(found, np.minimum(expected, top)):
        return f"is cut off at {top:.3g}."
    excess = found - expected
    if several and np.ptp(excess) <= precision < abs(excess[0]):
        return f"is too {'large' if excess[0] > 0 else 'small'} by {abs(excess[0]):.3g}."
    return ""
