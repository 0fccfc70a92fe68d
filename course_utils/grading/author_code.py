"""Run the source notebook's own cells in the judge: its setup, its solutions and its tests."""

from functools import cache, partial
from types import CodeType
from typing import Any

from course_utils import needs
from course_utils.course.notebook import Notebook, Role
from course_utils.grading.session import Functions


@cache
def compiled(source: str) -> CodeType:
    # With optimize=0, so that `python -O` cannot remove the tests' assertions.
    return compile(source, "<test>", "exec", dont_inherit=True, optimize=0)


def namespace(notebook: Notebook, *roles: Role) -> dict[str, Any]:
    """Return new globals in which the source's setup cell has run, and the cells of `roles`."""
    names: dict[str, Any] = {"__name__": "judge"}
    for cell in notebook.having("setup", *roles):
        exec(compiled(cell.source), names)
    return names


def solutions(notebook: Notebook) -> Functions:
    """Return the source notebook's own answers. Its setup runs only if one is called."""
    answers = cache(partial(namespace, notebook, "answer"))

    def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
        with needs.inside(notebook.folder):
            return answers()[name](*args, **kwargs)

    return {name: partial(call, name) for name in notebook.exercises}
