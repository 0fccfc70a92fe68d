"""The source notebooks, read once into plain data: the only truth about cells, tests and points."""

import ast
import copy
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from traitlets.config import Config

from course_utils.course.errors import CourseError

Role = Literal["provided", "setup", "answer", "test", "written"]


@dataclass(frozen=True)
class Cell:
    name: str  # The grade_id if the cell has one, else its id.
    role: Role
    source: str
    released: str  # What students get: a stub for a solution, and no hidden test.
    points: float
    stored: dict[str, Any]  # The cell as it stands in the file.

    @property
    def is_code(self) -> bool:
        return self.stored["cell_type"] == "code"

    @property
    def is_task(self) -> bool:
        """Say whether this is nbgrader's task cell: a question that is answered below it."""
        return bool(self.stored["metadata"].get("nbgrader", {}).get("task"))

    @cached_property
    def exercise(self) -> str:
        """The function that a test cell is about."""
        return re.sub(r"-(check|hidden(-\d+)?)$", "", self.name)

    @property
    def is_hidden(self) -> bool:
        return self.source != self.released

    @property
    def tested(self) -> str:
        """What students are told about a test: the comment on its first line."""
        if not self.is_hidden:
            return "The visible check."
        title = self.released.partition("\n")[0]
        return title.lstrip("# ") if title.startswith("#") else "Hidden test."


@dataclass(frozen=True, eq=False)
class Notebook:
    name: str
    cells: tuple[Cell, ...]
    metadata: dict[str, Any]
    text_stub: str  # What students find in the place of a written answer.
    folder: Path

    def having(self, *roles: Role) -> list[Cell]:
        return [cell for cell in self.cells if cell.role in roles]

    def tests(self, exercise: str) -> list[Cell]:
        return [cell for cell in self.having("test") if cell.exercise == exercise]

    def question(self, written: Cell) -> Cell:
        """Return the cell that asks for a written answer, which is the one before it."""
        return written if written.is_task else self.cells[self.cells.index(written) - 1]

    @cached_property
    def exercises(self) -> list[str]:
        return [cell.name for cell in self.having("answer")]

    @cached_property
    def parameters(self) -> dict[str, list[str]]:
        """The names of each exercise's parameters."""
        return {
            cell.name: [each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)]
            for cell in self.having("answer")
            for node in ast.parse(cell.source).body
            if isinstance(node, ast.FunctionDef) and node.name == cell.name
        }


def load(folder: Path, config: Config | None = None) -> tuple[Notebook, ...]:
    """Read the source notebooks in `folder`."""
    paths = sorted(folder.glob("[!.]*.ipynb"))
    if not paths:
        raise CourseError(
            f"There are no notebooks in {folder}. `optcourse init DIR` provides them."
        )
    return tuple(_read(path, config or Config()) for path in paths)


def _read(path: Path, config: Config) -> Notebook:
    # Imported here: the judges receive notebooks ready-made, and nbgrader is slow to import.
    import nbformat
    from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions

    solutions, tests = ClearSolutions(config=config), ClearHiddenTests(config=config)
    for_tasks = [solutions, tests, ClearMarkScheme(config=config)]
    where = ""
    try:
        source = nbformat.read(path, as_version=4)
        released = copy.deepcopy(source)
        for cell in released.cells:
            where = f" It is in the cell that begins `{cell.source.partition('\n')[0][:60]}`."
            is_task = cell.metadata.get("nbgrader", {}).get("task")
            for step in for_tasks if is_task else [solutions, tests]:
                step.preprocess_cell(cell, {"language": "python"}, 0)
    except (ValueError, RuntimeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} cannot be used as a source notebook: {error}.{where}") from None
    plain = json.loads(json.dumps(source))  # Or each judge would import nbformat to unpickle it.
    for index, stored in enumerate(plain["cells"]):
        stored.setdefault("id", f"cell-{index}")  # Before format 4.5, cells had none.
    cells = tuple(map(_cell, plain["cells"], (cell.source for cell in released.cells), strict=True))
    notebook = Notebook(
        path.stem, cells, plain["metadata"], solutions.text_stub, path.parent.resolve()
    )
    _validate(notebook, path)
    return notebook


def _validate(notebook: Notebook, path: Path) -> None:
    names = [cell.name for cell in notebook.cells]
    for cell in notebook.cells:
        if names.count(cell.name) > 1:
            raise CourseError(f"{path} has two cells with the id {cell.name}. Rename one.")
        if cell.role == "answer" and f"def {cell.name}(" not in cell.released:
            raise CourseError(
                f"In {path}, students would not get `def {cell.name}(`. An answer's id is its "
                "function's name, and only its body goes between ### BEGIN SOLUTION and "
                "### END SOLUTION."
            )
        if cell.role == "test" and "-hidden" in cell.name and not cell.is_hidden:
            raise CourseError(
                f"In {path}, students would see {cell.name}. Put its code between "
                "### BEGIN HIDDEN TESTS and ### END HIDDEN TESTS."
            )
        if cell.role == "test" and cell.exercise not in notebook.exercises:
            raise CourseError(
                f"In {path}, the graded cell {cell.name} belongs to no answer cell. Name a test "
                "after its function: <function>-check, <function>-hidden, <function>-hidden-2."
            )
    if len(notebook.having("setup")) != 1:
        raise CourseError(
            f"{path} needs one read-only cell with the id setup. If it is no notebook of this "
            "assignment, move it out of the folder."
        )


def _cell(stored: dict[str, Any], released: str) -> Cell:
    marks = stored["metadata"].get("nbgrader", {})
    name = marks.get("grade_id") or stored["id"]
    role: Role = "setup" if name == "setup" else "provided"
    if marks.get("task"):
        role = "written"
    elif marks.get("solution"):
        role = "written" if marks.get("grade") else "answer"
    elif marks.get("grade"):
        role = "test"
    return Cell(name, role, stored["source"], released, float(marks.get("points", 0)), stored)
