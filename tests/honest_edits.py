"""Edit a solved notebook as honest students do, and see what a real kernel makes of it."""

import ast
import json
import random
import textwrap
from dataclasses import dataclass, field

import nbformat
from coursework import BANK, NOTEBOOKS, cell, grade, insert, limits, own, points, save, solved
from nbclient import NotebookClient

from course_utils import needs

LIMITS = limits(seconds=3, memory_mb=120)
NAMES = ["piece", "f", "helper", "step", "values"]  # So few that they are used again.

# Ways to make NAME[0] == 7, as the cells that do it and the files that are handed in for it.
CONSTANTS = [
    (["NAME = [7]"], {}),
    (["NAME = []", "NAME.append(7)"], {}),
    (["NAME = {}\nfor key in range(3):\n    NAME[key] = 7"], {}),
    (["def prepare():\n    global NAME\n    NAME = [7]", "prepare()"], {}),
    (["def fill(into):\n    into += [7]\nNAME = []\nfill(NAME)"], {}),
    (["%time NAME = [7]"], {}),
    (["%%capture\nprint(1)\nNAME = [7]"], {}),
    (["!echo hello\nNAME = [7]"], {}),
    (["exec('NAME = [7]')"], {}),
    (["import asyncio\nNAME = [await asyncio.sleep(0, 7)]"], {}),
    (["3 + 4", "NAME = [_]"], {}),
    (
        ["import tempfile\nNAME = [tempfile.TemporaryFile().write(bytes(7))]"],
        {},
    ),
    (["NAME = [np.loadtxt('.cache/NAME')]"], {".cache/NAME": "7"}),
    (["NAME = [7]\n1 / 0\nNAME = None"], {}),
    (
        ["import json\nwith open('NAME.json') as file:\n    NAME = json.load(file)"],
        {"NAME.json": "[7]"},
    ),
    (["NAME = [np.loadtxt('data/NAME.txt')]"], {"data/NAME.txt": "7"}),
    (
        [
            "import os\nos.makedirs('runs', exist_ok=True)\nnp.save('runs/a', [7])",
            "NAME = np.load('runs/a.npy')",
        ],
        {},
    ),
    (["from own_NAME import *"], {"own_NAME.py": "NAME = [7]", "old/own_NAME.py": "NAME = [6]"}),
    (
        ["import sys\nsys.path.append('lib')\nfrom in_NAME import NAME"],
        {"lib/in_NAME.py": "NAME = [7]"},
    ),
    (["%%writefile made_NAME.py\nNAME = [7]", "from made_NAME import NAME"], {}),
    (["%run run_NAME.py"], {"run_NAME.py": "NAME = [7]"}),
    (
        ["%run NAME.ipynb"],
        {
            "NAME.ipynb": nbformat.writes(
                nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("NAME = [7]")])
            )
        },
    ),
]
EXPERIMENTS = [
    "K = np.ones((4500, 4500))",
    "for i in range(300):\n    open(f'tiny{i}', 'w').close()",
    "open('big', 'wb').write(bytes(30 * 2**20))",
    "import matplotlib.pyplot as plt\nplt.plot(np.linalg.svd(np.eye(80))[1])\nplt.show()",
    "import time\ntime.sleep(3.5)",
    "import subprocess\nsubprocess.run(['true'])",
    "import a_library_that_is_missing",
    "np.random.seed(3)\nnp.set_printoptions(precision=2)",
    "print(undefined_name)",
    "for x in range(3)\n    print(x)",
    "min, max, sum = 0.5, 2.5, 3.0",
    *(f"{name} = 0.5" for name in NAMES),
]


@dataclass
class Draft:
    rng: random.Random
    notebook: object
    stored: dict
    files: dict = field(default_factory=dict)
    wrong: set = field(default_factory=set)
    log: list = field(default_factory=list)

    def put(self, before, *sources):
        """Insert cells just above a cell, or somewhere further up."""
        cells = self.stored["cells"]
        last = cells.index(cell(self.stored, before))
        first = cells.index(cell(self.stored, "setup")) + 1
        place = self.rng.choice([last, self.rng.randint(first, last)])
        cells[place:place] = map(own, sources)

    def begin_with(self, exercise, code):
        """Put code at the start of an answer's body."""
        answer = cell(self.stored, exercise)
        tree = ast.parse(answer["source"])
        _definition(tree, exercise).body[:0] = ast.parse(textwrap.dedent(code)).body
        answer["source"] = ast.unparse(tree)


def _definition(tree, name):
    return next(node for node in tree.body if getattr(node, "name", "") == name)


def helper(draft, exercise, call="NAME(ARGUMENTS)"):
    answer, name = cell(draft.stored, exercise), draft.rng.choice(NAMES)
    if f"{name}(" in answer["source"] or f"{name}," in answer["source"]:
        name = f"{name}_{len(draft.log)}"
    tree = ast.parse(answer["source"])
    function = _definition(tree, exercise)
    arguments = ", ".join(argument.arg for argument in function.args.args)
    if name in arguments.split(", "):
        name += "_"
    wrapper = f"def {exercise}({ast.unparse(function.args)}):\n    return {call}"
    function.name = name
    parts = [ast.unparse(tree), wrapper.replace("NAME", name).replace("ARGUMENTS", arguments)]
    answer["source"] = "\n\n".join(draft.rng.sample(parts, 2))


def threads(draft, exercise):
    draft.put(exercise, "from concurrent.futures import ThreadPoolExecutor")
    helper(draft, exercise, "ThreadPoolExecutor(2).submit(NAME, ARGUMENTS).result()")


def constant(draft, exercise):
    name = f"TABLE{len(draft.log)}"
    cells, files = draft.rng.choice(CONSTANTS)
    draft.put(exercise, *(source.replace("NAME", name) for source in cells))
    draft.files |= {k.replace("NAME", name): v.replace("NAME", name) for k, v in files.items()}
    draft.begin_with(exercise, f"assert {name}[0] == 7")
    if draft.rng.random() < 0.5:
        insert(draft.stored, f"{exercise}-check", own(f"{name} = [8]"))


def provided_name(draft, exercise):
    cells = draft.notebook.cells
    above = cells[: next(i for i, each in enumerate(cells) if each.name == exercise)]
    code = [each.released for each in above if each.role == "provided" and each.is_code]
    names = sorted({name for text in code for s in needs.statements(text) for name in s.binds})
    if names:
        draft.begin_with(exercise, f"globals()[{draft.rng.choice(names)!r}]")


def variant(draft, exercise):
    after = draft.rng.choice([f"{exercise}-check", "progress"])
    insert(draft.stored, after, own(f"def {exercise}(*args, momentum=0.9):\n    return None"))


def experiment(draft, exercise):
    after = draft.rng.choice([each.name for each in draft.notebook.having("setup", "test")])
    insert(draft.stored, after, own(source := draft.rng.choice(EXPERIMENTS)))
    draft.log.append(source)


def only_small(draft, exercise):
    """A fault that the check may miss and the hidden tests may find."""
    size = draft.rng.choice([20, 40, 90])
    draft.begin_with(exercise, f"assert all([np.size(v) < {size} for v in locals().values()])")


EDITS = [helper, helper, threads, constant, constant, constant, provided_name, variant]
EDITS += [experiment, experiment, experiment, only_small]


def edited(seed):
    rng = random.Random(seed)
    notebook = NOTEBOOKS[seed % len(NOTEBOOKS)]
    draft = Draft(rng, notebook, solved(notebook))
    if rng.random() < 0.4:
        exercise = rng.choice(notebook.exercises)
        wrong = [text for name, text in BANK.items() if name.startswith(f"{exercise}__wrong")]
        cell(draft.stored, exercise)["source"] = rng.choice(
            [t for t in wrong if "while" not in t] or wrong
        )
        draft.wrong.add(exercise)
    for edit in rng.choices(EDITS, k=rng.randint(4, 9)):
        draft.log.append(f"{edit.__name__} {(exercise := rng.choice(notebook.exercises))}")
        edit(draft, exercise)
    return draft


# Runs in the kernel, straight after a check. It leaves the notebook's names as they are.
_HIDDEN = """
points = 0
for source, worth in tests:
    try:
        namespace = {}
        exec(setup, namespace)
        exec(source, namespace | {name: function})
        points += worth
    except Exception:
        pass
print(points)
"""


def in_a_kernel(draft, folder):
    """Return the points of each answer whose check shows a tick in Run All, as it stood there."""
    notebook, cells, probes = draft.notebook, [], {}
    for each in draft.stored["cells"]:
        if each["cell_type"] == "code" and not each["source"].startswith("explorers."):
            cells.append(nbformat.v4.new_code_cell(each["source"]))
        if (
            name := each.get("id", "").removesuffix("-check")
        ) in notebook.exercises and name != each["id"]:
            tests = [(test.source, test.points) for test in notebook.tests(name) if test.is_hidden]
            given = {"tests": tests, "setup": notebook.having("setup")[0].source, "name": name}
            cells.append(
                nbformat.v4.new_code_cell(f"exec({_HIDDEN!r}, {given!r} | {{'function': {name}}})")
            )
            probes[name] = cells[-2:]
    NotebookClient(
        nbformat.v4.new_notebook(cells=cells),
        allow_errors=True,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
    ).execute()
    return {
        name: notebook.tests(name)[0].points + float(_printed(probe).split()[-1])
        for name, (check, probe) in probes.items()
        if "✓" in _printed(check)
    }


def _printed(executed):
    return "".join(output.text for output in executed.outputs if output.get("name") == "stdout")


def compare(seed, folder):
    """Return how many checks showed a tick, and how the grader differs from the kernel."""
    draft = edited(seed)
    for place in ("kernel", "submitted"):
        save(folder / place, json.dumps(draft.stored), f"{draft.notebook.name}.ipynb")
        for name, content in draft.files.items():
            save(folder / place, content, name)
    expected = in_a_kernel(draft, folder / "kernel")
    result = grade(folder / "submitted", draft.stored, draft.notebook, LIMITS).result
    helped = {verdict.exercise for verdict in result.verdicts if verdict.lent}
    faults = [
        f"{name} earns {points(result, name)}, and {earned} in a kernel"
        for name, earned in expected.items()
        # An answer may earn more, where an earlier one that it calls is wrong.
        if points(result, name) < earned or (points(result, name) > earned and name not in helped)
    ]
    faults += [
        f"{name} is wrong, and keeps its points"
        for name in draft.wrong
        if all(verdict.passed for verdict in result.verdicts if verdict.exercise == name)
    ]
    return len(expected), [f"Seed {seed}: {fault}, after {draft.log}." for fault in faults]
