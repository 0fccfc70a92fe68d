"""A submitted notebook's code as Run All meets it, and the states in which to try an answer."""

import builtins
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from course_utils import needs
from course_utils.course.notebook import Notebook
from course_utils.submissions.recognition import squeezed

Places = tuple[int, ...]  # Of statements in the script, in rising order.


@dataclass(frozen=True)
class State:
    """One way to bring a kernel to a point of the notebook."""

    end: int  # The place of the first statement after that point.
    needed: Places  # What the answer depends on by name.
    run: Places  # Those, and any others that are run with them.
    # With every statement of the student's, and their own answers from other notebooks.
    whole: bool = False
    # Undo a slip such as `min = 0.5` or `norm = norm(w)`, which turns a function into data.
    forgiving: bool = False


@cache
def _provided(notebook: Notebook) -> frozenset[str]:
    code = [cell.released for cell in notebook.cells if cell.is_code]
    return frozenset(statement.text for cell in code for statement in needs.statements(cell))


@cache
def _check(notebook: Notebook, exercise: str) -> frozenset[str]:
    """Return the statements of the visible check that call on the answer."""
    return frozenset(
        squeezed(statement.text)
        for cell in notebook.tests(exercise)
        for statement in needs.statements(cell.released)
        if exercise in statement.uses
    )


class Script:
    """The statements of all code cells, after those of the course's own setup cell.

    `beside` has the code cells of the student's other notebooks, by their paths from this one.
    """

    def __init__(
        self, notebook: Notebook, cells: Sequence[str], beside: Mapping[str, list[str]]
    ) -> None:
        self.notebook = notebook
        setup = notebook.having("setup")[0].released
        self.cells = [setup, *(cell for cell in cells if cell != setup)]
        unused = dict(beside)  # Each is spelt out once, which bounds the script's length.
        found = [
            (number, statement)
            for number, cell in enumerate(self.cells)
            for statement in needs.spelt_out(cell, lambda path: unused.pop(path, []))
        ]
        self.cell_of = [number for number, _ in found]
        self.statements = [statement for _, statement in found]
        provided = _provided(notebook)
        self.own = [i for i, each in enumerate(self.statements) if each.text not in provided]
        self._data = {place for place in self.own if not self.statements[place].is_definition}
        # What any answer needs at its check runs for all, so that one process serves them in turn.
        self._shared = set(range(self.cell_of.count(0)))
        self._points = {name: self._checked_at(name) for name in notebook.exercises}
        for name, points in self._points.items():
            self._shared.update(self.needed([name], points[0]))

    def needed(self, names: Sequence[str], end: int) -> Places:
        """Return what `names` depend on, and whatever may change the student's data among that."""
        script = self.statements[:end]
        found = needs.needed(script, names)
        data = [script[place] for place in self._data.intersection(found)]
        touching = self._touching([name for each in data for name in each.binds], end)
        uses = [name for place in touching for name in script[place].uses]
        return tuple(sorted({*found, *touching, *(needs.needed(script, uses) if uses else ())}))

    def _touching(self, names: list[str], end: int) -> set[int]:
        """Return the student's statements that use these names, also by way of their helpers."""
        users: dict[str, list[int]] = defaultdict(list)
        for place in (place for place in self.own if names and place < end):
            for name in self.statements[place].uses:
                users[name].append(place)
        found = set()
        while names:
            for place in users.pop(names.pop(), ()):
                if place in self._data:
                    found.add(place)
                else:
                    names += self.statements[place].binds.difference(self.notebook.exercises)
        return found

    def states(self, exercise: str) -> Iterator[State]:
        """Yield the states that differ for this answer: at each of its checks, and at the end."""
        seen, last = set(), len(self.statements)
        for end in self._points[exercise]:
            needed = self.needed([exercise], end)
            for state in self._ways(end, needed):
                if (state.run, state.whole) not in seen:
                    seen.add((state.run, state.whole))
                    yield state
        finally_needed = self.needed([exercise], last)
        is_opaque = any(self.statements[place].is_opaque for place in self.own if place >= end)
        if finally_needed != needed or is_opaque or self._hides_a_function(needed):
            yield from self._ways(last, finally_needed, forgiving=True)

    def definition(self, exercise: str, state: State) -> str:
        """Return the cell in which the student defines the answer that counts in this state."""
        last = max((i for i in state.needed if self._defines(i, exercise)), default=None)
        return self.cells[self.cell_of[last]] if last in self.own else ""

    def may_answer(self, exercise: str, state: State) -> bool:
        """Say whether anything but the untouched stub can stand under that name in this state."""
        own = [self.statements[place] for place in self.own if place < state.end]
        return any(exercise in statement.binds or statement.is_opaque for statement in own)

    def _ways(self, end: int, needed: Places, forgiving: bool = False) -> Iterator[State]:
        lean = {*needed, *(place for place in self._shared if place < end)}
        yield State(end, needed, tuple(sorted(lean)), False, forgiving)
        # Names do not show everything: a statement may write a file, or set up a library.
        own = [place for place in self.own if place < end]
        statements = [self.statements[place] for place in own]
        if not lean.issuperset(own) or any("earlier" in each.uses for each in statements):
            uses = [name for each in statements if not each.is_definition for name in each.uses]
            run = lean.union(own, self.needed(uses, end))
            yield State(end, needed, tuple(sorted(run)), True, forgiving)

    def _checked_at(self, exercise: str) -> list[int]:
        """Return the places of an answer's checks. Without one, it counts as its cells leave it."""
        check = _check(self.notebook, exercise)
        defining = [place for place in self.own if self._defines(place, exercise)]
        checks = [
            place
            for place, statement in enumerate(self.statements)
            if exercise in statement.uses
            and squeezed(statement.text) in check
            and place > min(defining, default=-1)
        ]
        cells = dict.fromkeys(self.cell_of[place] for place in defining)
        ends = [sum(number <= cell for number in self.cell_of) for cell in cells]
        return checks or ends or [len(self.statements)]

    def _defines(self, place: int, exercise: str) -> bool:
        statement = self.statements[place]
        return exercise in statement.binds and (
            statement.is_definition or exercise not in statement.uses
        )

    def _hides_a_function(self, needed: Places) -> bool:
        functions = set(vars(builtins))
        for statement in (self.statements[place] for place in needed):
            if statement.is_definition:
                functions |= statement.binds
            elif not functions.isdisjoint(statement.binds):
                return True
        return False
