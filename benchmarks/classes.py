"""Synthetic classes for the benchmarks. No two students hand in the same file."""

import json
import random
import sys
import tempfile
import zipfile
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from coursework import BANK, NOTEBOOKS, ROOT, cell, insert, own, save, solved  # noqa: E402

ENDLESS = "def {}(*args, **kwargs):\n    while True:\n        pass"
EXPERIMENT = """import matplotlib.pyplot as plt

for size in (100, 200, 300):
    values = np.linalg.svd(np.random.default_rng({}).normal(size=(size, size)))[1]
    plt.semilogy(values)
    plt.show()"""


@cache
def _answers(exercise: str, kind: str) -> list[str]:
    return [source for name, source in BANK.items() if name.startswith(f"{exercise}__{kind}")]


@cache
def _outputs(name: str) -> dict[str, list]:
    executed = json.loads((next(ROOT.glob(f"solutions/*/{name}.ipynb"))).read_bytes())
    return {each["id"]: each["outputs"] for each in executed["cells"] if each.get("outputs")}


def hand_in(
    folder: Path,
    number: int,
    realistic: bool = False,
    experiments: bool = False,
    notebooks: tuple = NOTEBOOKS,
) -> None:
    """Write one student's notebooks, run and saved with their pictures.

    Each function is one of the bank's right answers. In a realistic class, every third student
    has three wrong ones in five notebooks, and every twenty-fifth an endless loop. An experiment
    stands below any of the checks.
    """
    rng = random.Random(number)
    exercises = [name for notebook in notebooks for name in notebook.exercises]
    answers = {name: rng.choice(_answers(name, "right")) for name in exercises}
    if realistic and number % 3 == 0:
        wrong = rng.sample(exercises, round(0.6 * len(notebooks)))
        answers |= {name: rng.choice(_answers(name, "wrong")) for name in wrong}
    if realistic and number % 25 == 1:
        name = rng.choice(["gradient_descent", "armijo_step", "subgradient_descent"])
        answers[name] = ENDLESS.format(name)

    for notebook in notebooks:
        stored = solved(notebook, **{k: f"{v}\n# {number}" for k, v in answers.items()})
        for written in notebook.having("written"):
            if not written.is_code:
                text = written.source.partition("=== BEGIN")[0]
                cell(stored, written.name)["source"] = f"{text}So $x_{{{number}}} = 0$."
        for name, outputs in _outputs(notebook.name).items():
            cell(stored, name)["outputs"] = outputs
        if experiments:
            insert(
                stored, f"{rng.choice(notebook.exercises)}-check", own(EXPERIMENT.format(number))
            )
        save(folder, stored, f"{notebook.name}.ipynb")
    save(folder, "2027-01-01 12:00:00 UTC", "timestamp.txt")


def canvas_download(
    out: Path, students: int, notebooks: tuple = NOTEBOOKS, realistic: bool = True
) -> None:
    """Write a class's notebooks into a zip, named as Canvas names them."""
    with (
        tempfile.TemporaryDirectory() as folder,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for number in range(students):
            hand_in(Path(folder), number, realistic, notebooks=notebooks)
            for i, path in enumerate(sorted(Path(folder).glob("*.ipynb"))):
                archive.write(
                    path, f"student_{40000 + number}_{900000 + 5 * number + i}_{path.name}"
                )
