"""Run the source notebook's own cells in the judge: its setup, its solutions and its tests."""

import contextlib
import sys
from collections.abc import Iterator
from functools import cache, partial
from types import CodeType
from typing import Any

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
        with beside(notebook):
            return answers()[name](*args, **kwargs)

    return {name: partial(call, name) for name in notebook.exercises}


@contextlib.contextmanager
def beside(notebook: Notebook) -> Iterator[None]:
    """Let a notebook's cells find the data files and modules that lie beside it."""
    sys.path.append(str(notebook.folder))
    try:
        with contextlib.chdir(notebook.folder):
            yield
    finally:
        sys.path.remove(str(notebook.folder))
        for name, file in _modules(notebook).items():  # Another week may have one of that name.
            if getattr(sys.modules.get(name), "__file__", None) == file:
                del sys.modules[name]


@cache
def _modules(notebook: Notebook) -> dict[str, str]:
    return {path.stem: str(path) for path in notebook.folder.glob("*.py")}
