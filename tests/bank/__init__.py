"""Right and wrong answers, found in <lesson>/<exercise>.py. Models wrote them all.

A function is named `<exercise>__right_<slug>` or `<exercise>__wrong_<slug>`, and runs after its
notebook's setup and solutions. A wrong one's docstring says the mistake, and then after `Told:`
the words that its diagnosis must hold.
"""

import ast
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Answer:
    name: str
    exercise: str
    source: str  # Renamed to its exercise.
    mistake: str
    told: str

    @property
    def is_right(self):
        return "__right" in self.name


def answers_in(module):
    text = module.read_text(encoding="utf-8")
    lines = text.split("\n")
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef) and "__" in node.name:
            exercise = node.name.partition("__")[0]
            source = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            mistake, _, told = " ".join((ast.get_docstring(node) or "").split()).partition("Told: ")
            yield Answer(
                node.name, exercise, source.replace(node.name, exercise), mistake.strip(), told
            )


ALL = [each for path in sorted(Path(__file__).parent.rglob("*.py")) for each in answers_in(path)]
ANSWERS = {answer.name: answer for answer in ALL}
BANK = {answer.name: answer.source for answer in ALL}
