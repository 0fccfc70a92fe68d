"""The noisy bowls of notebook 7's challenge, on which a schedule's mean gap is known exactly."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from course_utils.guard import as_array

GOAL = 5  # In limits.


@dataclass(frozen=True)
class Bowl:
    """One problem. `start` is the gap before the first step, in limits."""

    kind: str
    steps: int
    mu: float
    L: float
    start: float

    def gap(self, alphas: np.ndarray) -> tuple[float, float]:
        """Return the two parts of the last point's mean gap, in limits: the start and the noise.

        With noise of variance c on an axis of curvature c, that axis's limit is 1/(2·steps).
        """
        scaled = np.outer(np.geomspace(self.mu, self.L, 8), alphas[::-1])
        with np.errstate(all="ignore"):  # Steps that are too long overflow.
            # Column j: the share of a gap that outlasts the last j steps.
            kept = np.cumprod(np.insert((1 - scaled) ** 2, 0, 1.0, axis=1), axis=1)
            noise = self.steps * np.sum(scaled**2 * kept[:, :-1], axis=1)
            return float(self.start * kept[:, -1].mean()), float(noise.mean())


# For each kind, two far corners of its range in the notebook's table.
BOWLS = [
    Bowl("round", 300, 0.5, 2.5, 1000),
    Bowl("round", 1500, 40.0, 80.0, 100),
    Bowl("narrow", 1000, 0.01, 1.0, 100),
    Bowl("narrow", 1500, 5.0, 300.0, 110),
    Bowl("far", 400, 2.0, 40.0, 10_000),
    Bowl("far", 1000, 0.003, 0.12, 10_000),
]


def table(schedule: Callable[[int, float, float], np.ndarray]) -> str:
    """Return a table of the gaps that `schedule(steps, mu, L)` leaves on the check's bowls."""
    lines = ["kind    steps   L/μ   left of the start  +    noise  =  gap in limits"]
    for bowl in BOWLS:
        left, noise = bowl.gap(as_array(schedule(bowl.steps, bowl.mu, bowl.L), (bowl.steps,)))
        verdict = "✓" if left + noise <= GOAL else "✗"
        lines.append(
            f"{bowl.kind:7}{bowl.steps:6}{bowl.L / bowl.mu:6.0f}"
            f"{left:20.2f}{noise:12.2f}{left + noise:16.2f} {verdict}"
        )
    return "\n".join(lines)
