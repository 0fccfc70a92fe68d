"""Checks for notebook 3."""

from course_utils.lessons.lp_svm import descent_checks, norm_checks, svm_checks

EXERCISES = [*norm_checks.EXERCISES, *svm_checks.EXERCISES, *descent_checks.EXERCISES]
