"""The package behind the optimization course.

The student half is what the notebooks import. It holds no solution, and it is all that the
handout contains and all that graded code can read. The rest is the instructor half.
"""

STUDENT_HALF = (
    "checks",
    "datasets",
    "earlier",
    "explorers",
    "guard",
    "lessons",
    "plots",
    "recorded",
    "structured_qp",
)
