"""The package behind the optimization course.

The student half is what the notebooks import. It holds no solution, and it is all that the
handout contains. The rest is the instructor half.
"""

# All of the package that graded code can import or read.
OPEN_TO_ANSWERS = (
    "__init__",
    "checks",
    "datasets",
    "earlier",
    "explorers",
    "guard",
    "lessons",
    "needs",
    "plots",
    "recorded",
)
# Students get this for their experiments, but calling it would answer an exercise.
PROVIDED_SOLVER = "structured_qp"
STUDENT_HALF = (*OPEN_TO_ANSWERS, PROVIDED_SOLVER)
