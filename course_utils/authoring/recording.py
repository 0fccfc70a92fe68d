"""Make the recordings that the checks and explorers of an assignment compare with."""

import ast
import contextlib
import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from course_utils import explorers, guard, lessons, needs, reference
from course_utils.authoring import measuring
from course_utils.authoring.likeness import alike
from course_utils.checks import recordings
from course_utils.checks.examine import examine
from course_utils.course.errors import CourseError
from course_utils.course.notebook import Cell, Notebook
from course_utils.explorers.scene import Scene


def files(folder: Path, notebooks: Sequence[Notebook]) -> dict[Path, bytes]:
    """Return the recordings for all the notebooks in a source folder.

    A file whose numbers have moved only by rounding keeps its bytes.
    """
    lessons.use(folder)
    own = folder.resolve() / "lessons"
    is_shipped = folder.resolve().parents[1] == lessons.SHIPPED.parents[1] and not own.is_dir()
    home = lessons.SHIPPED if is_shipped else own
    made = {}
    functions = dict(vars(reference))
    with needs.inside(notebooks[0].folder):
        for notebook in notebooks:
            namespace = solutions(notebook)
            if text := checks(notebook, namespace, home):
                made[home / f"{notebook.name}.json"] = text
            functions |= {} if is_shipped else {n: namespace[n] for n in notebook.exercises}
        for scene in _scenes(home, notebooks):
            made[scene.file] = _frames(scene, functions)
    return made


def solutions(notebook: Notebook) -> dict[str, Any]:
    """Return the globals after a notebook's setup cell and answers have run."""
    namespace: dict[str, Any] = {"__name__": "solutions"}
    for cell in notebook.having("setup", "answer"):
        with _blaming(f"In {notebook.name}, the cell {cell.name} does not run"):
            exec(cell.source, namespace)
    return namespace


@contextlib.contextmanager
def _blaming(what: str) -> Iterator[None]:
    """Turn an error in an author's code into a sentence. A busy machine must not cause one."""
    timed, guard.timed = guard.timed, False
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            yield
    except CourseError:
        raise
    except Exception as error:
        words = error if isinstance(error, guard.Setback) else f"{type(error).__name__}: {error}"
        if isinstance(error, NameError):
            words = f"{words}. A solution sees only the setup cell and the answers."
        raise CourseError(f"{what}: {words}") from None
    finally:
        guard.timed = timed


def checks(notebook: Notebook, namespace: dict[str, Any], home: Path) -> bytes | None:
    """Return a notebook's recording, or None if a shipped one serves it as it is."""
    modules = {}
    for path in sorted([*home.glob("*/checks.py"), *home.glob("*/challenge.py")]):
        with _blaming(f"{path} gives no list EXERCISES"):
            modules[path] = [exercise.name for exercise in lessons.load(path).EXERCISES]
    # Of two lessons with an exercise of the same name, the one that is more like the notebook.
    ranked = sorted(modules, key=lambda path: -len({*modules[path]} & {*notebook.exercises}))
    entries, old = {}, {}
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        old = json.loads((home / f"{notebook.name}.json").read_bytes())["exercises"]
    for cell in notebook.having("answer"):
        paths = (path for path in ranked if cell.name in modules[path])
        module = next((path.relative_to(home).as_posix() for path in paths), "")
        with _blaming(f"In {notebook.name}, the check of {cell.name} cannot be recorded"):
            entries[cell.name] = _entry(notebook, cell, namespace, home, module, old.get(cell.name))

    for file, shipped in recordings.shipped().items():
        names = [name for name, each in shipped.items() if name in entries or not each.is_challenge]
        if entries == {name: {"shipped": file} for name in names}:
            return None
    return _text(_setup(notebook), entries)


def _entry(
    notebook: Notebook, cell: Cell, namespace: dict[str, Any], home: Path, module: str, old: Any
) -> dict[str, Any]:
    name, function = cell.name, namespace[cell.name]
    examples = measuring.examples_in(function.__doc__ or "", name, _setup(notebook))
    for file, shipped in recordings.shipped().items():
        if home != lessons.SHIPPED and not module and (recorded := shipped.get(name)):
            known = {example.source for example in recorded.examples}
            unchanged = recorded.parameters == measuring.parameters(function)
            unchanged = unchanged and all(example.source in known for example in examples)
            if unchanged and not examine(recorded, function):
                return {"shipped": file}
    if module or examples:
        return measuring.entry(cell, namespace, home, module, _setup(notebook), old)
    if any(re.search(rf"\bcheck\(\s*{name}\s*\)", test.source) for test in notebook.tests(name)):
        raise guard.Setback(
            "it is new or differs from the shipped exercise, and its docstring has no example. "
            f"Add a few lines such as `>>> {name}(...)`."
        )
    return {"docstring": recordings.checksum(function)}


def _setup(notebook: Notebook) -> str:
    """Return the setup cell as students have it, for the examples to run after."""
    statements = ast.parse(notebook.having("setup")[0].released).body
    return "\n".join(line for line in map(ast.unparse, statements) if line != "begin()")


def _text(setup: str, entries: dict[str, dict[str, Any]]) -> bytes:
    """Return JSON with a line for each field, so that git can show and merge changes."""

    def line(key: str, value: Any) -> str:
        rounded = json.loads(json.dumps(value), parse_float=lambda n: float(f"{float(n):.11g}") + 0)
        return f'  "{key}": {json.dumps(rounded, ensure_ascii=False, separators=(",", ":"))}'

    blocks = [
        f' "{name}": {{\n' + ",\n".join(line(*field) for field in entry.items()) + "\n }"
        for name, entry in entries.items()
    ]
    exercises = ",\n".join(blocks)
    return f'{{"setup": {json.dumps(setup)}, "exercises": {{\n{exercises}\n}}}}\n'.encode()


def _scenes(home: Path, notebooks: Sequence[Notebook]) -> Iterator[Scene]:
    """Yield the scenes in `home`: all of an author's, or the shipped ones that these call."""
    code = "\n".join(cell.source for each in notebooks for cell in each.cells if cell.is_code)
    for path in sorted(home.glob("*/explorers.py")):
        with _blaming(f"{path} cannot be imported"):
            scenes = explorers.scenes_in(lessons.load(path))
        yield from (s for s in scenes if home != lessons.SHIPPED or f"explorers.{s.name}(" in code)


def _frames(scene: Scene, functions: dict[str, Any]) -> bytes:
    with _blaming(f"The explorer {scene.name} cannot be recorded"):
        arrays: dict[str, Any] = scene.record(functions)
    np.savez_compressed(content := io.BytesIO(), **arrays)
    new = content.getvalue()
    return scene.file.read_bytes() if alike(scene.file, new) else new
