"""Every exercise function under its own name. The notebooks' docstrings are the contracts.

Each lesson has a module of its name here, and each public function that the module defines is
`reference.<function>`. These are derived differently from the solutions in the source notebooks,
on purpose: the build runs the hidden tests on those solutions, and so each checks the other.
"""

import importlib
import inspect
import pkgutil
from collections.abc import Callable
from typing import Any


def _discover() -> dict[str, Callable[..., Any]]:
    lessons = [found.name for found in pkgutil.iter_modules(__path__) if found.name != "testing"]
    return {
        name: function
        for module in (importlib.import_module(f"{__name__}.{lesson}") for lesson in lessons)
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    }


_FUNCTIONS = _discover()
__all__ = sorted(_FUNCTIONS)
globals().update(_FUNCTIONS)
