"""What a student, an author or an instructor waits for, in seconds.

    python benchmarks/waits.py [STUDENTS ...]

Without a number: each notebook, and the commands that need no class. With one: the commands on a
class of that size, which hands in all eight weeks.
"""

import shutil
import statistics
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

import nbformat
from classes import ROOT, canvas_download
from coursework import run
from nbclient import NotebookClient

from course_utils.course.folder import Course

RUNS = 3


def cell_seconds(path: Path) -> dict[str, float]:
    """Run a notebook in a new kernel, and return how long each code cell took."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, resources={"metadata": {"path": str(path.parent)}})
    client.extra_arguments = ["--log-level=ERROR"]
    seconds = {}
    for cell in client.execute().cells:
        if stamps := cell.metadata.get("execution"):
            busy, idle = (
                datetime.fromisoformat(stamps[f"iopub.status.{s}"]) for s in ("busy", "idle")
            )
            seconds[cell.id] = (idle - busy).total_seconds()
    return seconds


def notebooks(folder: Path) -> None:
    print("| Notebook | Setup cell | First explorer | Slowest check | Run All |")
    print("|---|--:|--:|--:|--:|")
    for path in sorted(folder.glob("*/*.ipynb"), key=lambda path: path.name):
        runs = [cell_seconds(path) for _ in range(RUNS)]
        cells = {name: statistics.median(each[name] for each in runs) for name in runs[0]}
        check = max(
            seconds for name, seconds in cells.items() if name.endswith("-check") and "_" in name
        )
        total = statistics.median(sum(each.values()) for each in runs)
        figures = (
            cells["setup"],
            next(v for k, v in cells.items() if k.endswith("explorer")),
            check,
            total,
        )
        print(f"| {path.stem} | {' | '.join(f'{figure:.2f}' for figure in figures)} |", flush=True)


def seconds_of(where: Path, line: str) -> float:
    began = time.perf_counter()
    run(where, "optcourse", *line.split())
    return time.perf_counter() - began


def timed(where: Path, line: str, remark: str = "") -> None:
    print(f"| `{line}` {remark} | {seconds_of(where, line):.1f} |", flush=True)


def side_by_side(where: Path, *lines: str) -> None:
    """Time commands that change nothing in turns, and print their medians."""
    rounds = [[seconds_of(where, line) for line in lines] for _ in range(RUNS)]
    for line, seconds in zip(lines, zip(*rounds, strict=True), strict=True):
        print(f"| `{line}` with nothing new | {statistics.median(seconds):.1f} |", flush=True)


def alone(folder: Path) -> None:
    notebooks(shutil.copytree(ROOT / "solutions", folder / "solved"))
    print("\n| Command | Seconds |\n|---|--:|")
    for line in ["--help", "score solved/optimization", "init course --weekly"]:
        timed(folder, line)
    for line in ["build", "build", "handout --assignment week1 -o week1.zip", "upgrade"]:
        timed(folder / "course", line)


def semester(folder: Path, students: int) -> None:
    run(folder, "optcourse", "init", root := folder / f"class{students}", "--weekly")
    print(f"\n| Command, {students} students | Seconds |\n|---|--:|")
    *earlier, last = Course.open(root).assignments
    for week in [*earlier, last]:
        canvas_download(root / f"{week.name}.zip", students, week.notebooks, realistic=False)
    for week in earlier:
        run(root, "optcourse", "import", f"{week.name}.zip")
    timed(root, "grade --no-feedback", "for seven weeks")
    timed(root, f"import {last.name}.zip")
    timed(root, f"grade --assignment {last.name}", "with feedback")
    only = f"--assignment {last.name}"
    side_by_side(root, "grade --no-feedback", "export -o semester.csv")
    side_by_side(root, f"grade {only}", f"grade --no-feedback {only}", f"export -o week.csv {only}")
    for line in ["feedback -o feedback.zip", "report", "copies"]:
        timed(root, f"{line} {only}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for size in sys.argv[1:]:
            semester(Path(temporary), int(size))
        if not sys.argv[1:]:
            alone(Path(temporary))
