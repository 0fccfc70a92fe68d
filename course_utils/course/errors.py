"""The one error that commands show without a traceback."""


class CourseError(Exception):
    """Something for the user to put right, in a sentence or two that say how."""
