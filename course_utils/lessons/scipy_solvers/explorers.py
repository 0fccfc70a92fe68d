"""Notebook 5: a race of five solvers, and the digit detector."""

from course_utils.lessons.scipy_solvers.detector import detector
from course_utils.lessons.scipy_solvers.race import race

__all__ = ["detector", "race"]
