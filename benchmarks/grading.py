"""Whole grading commands against stock nbgrader, and how they scale.

    python benchmarks/grading.py [stock] [bare] [experiments] [scale] [realistic]

Stock nbgrader gets the same submissions without their experiments and explorers, so that both run
the same cells: the setup, the answers and the tests.
"""

import io
import json
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import redirect_stdout, suppress
from itertools import product
from pathlib import Path

import psutil
from classes import canvas_download, hand_in
from coursework import NOTEBOOKS, book, cell, command, new_course, run, submitted
from threadpoolctl import threadpool_limits

from course_utils import guard
from course_utils.grading.author_code import compiled, namespace

STOCK_STUDENTS = 10


def timed(root: Path, *words: str) -> tuple[float, float]:
    """Run a command. Return its seconds, and the peak megabytes of all its processes together."""
    began, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen(command(*words), cwd=root, stdout=log, stderr=log)
        while True:
            with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                failed = process.wait(2)
                break
            used = 0
            for each in [process, *process.children(recursive=True)]:
                with suppress(psutil.Error):
                    used += each.memory_full_info().pss  # Shared pages count once.
            peak = max(peak, used)
        seconds = time.perf_counter() - began
        if failed:
            log.seek(0)
            sys.exit(log.read().decode())
    return seconds, peak / 2**20


def course(root: Path, students: int, experiments: bool = False) -> Path:
    new_course(root)
    for number in range(students):
        hand_in(submitted(root, f"student{number:04}"), number, experiments=experiments)
    return root


def stock_course(root: Path) -> Path:
    course(root, STOCK_STUDENTS)
    for path in [*root.glob("nbgrader_config.*"), root / "gradebook.db"]:
        path.unlink()
    for path in root.rglob("*.ipynb"):
        stored = json.loads(path.read_bytes())
        stored["cells"] = [
            cell
            for cell in stored["cells"]
            if cell["cell_type"] != "code" or "nbgrader" in cell["metadata"]
        ]
        path.write_text(json.dumps(stored), encoding="utf-8")
    run(root, "nbgrader", "generate_assignment", "optimization", "--force")
    return root


def scores(root: Path) -> dict[str, float]:
    with book(root) as gradebook:
        submissions = gradebook.assignment_submissions("optimization")
        return {s.student_id: s.code_score for s in submissions}


def bare(root: Path) -> float:
    """Return the CPU seconds of one student's test cells alone, in the process of their answers."""
    folders, spent = list(root.glob("submitted/*/*")), 0.0
    guard.timed = False
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for folder, notebook in product(folders, NOTEBOOKS):
            names = namespace(notebook)
            stored = json.loads((folder / f"{notebook.name}.ipynb").read_bytes())
            for exercise in notebook.exercises:
                exec("".join(cell(stored, exercise)["source"]), names)
            with threadpool_limits(1):
                began = time.process_time()
                for test in notebook.having("test"):
                    exec(compiled(test.source), names)
                spent += time.process_time() - began
    return spent / len(folders)


def row(root: Path, label: str, line: str, baseline: float = 0.0) -> float:
    """Time one command, print its row, and return its notebooks a second."""
    seconds, megabytes = timed(root, *line.split())
    students = len(list(root.glob("submitted/*")))
    rate = 5 * students / seconds
    cells = [f"{label} `{line}`".strip(), students, f"{seconds:.1f}", f"{rate:.2f}"]
    cells += [f"**{rate / baseline:.1f}**" if baseline else "", f"{megabytes:.0f}"]
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
    return rate


def main() -> None:
    parts = sys.argv[1:] or ["stock", "bare", "experiments", "scale", "realistic"]
    autograde, feedback = (
        f"nbgrader {verb} optimization" for verb in ("autograde", "generate_feedback")
    )
    print("| Command | Students | Seconds | Notebooks a second | Times stock | Peak MB |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        folder, grading, verdict = Path(temporary), 0.0, ""
        if "stock" in parts:
            stock, ours = stock_course(folder / "stock"), course(folder / "ours", STOCK_STUDENTS)
            grading = row(stock, "stock", autograde)
            pages = row(stock, "stock", feedback)
            row(ours, "", autograde, grading)
            row(ours, "", feedback, pages)
            # Every answer is right, so anything else than 80 is a wrong score.
            short = [sum(score != 80 for score in scores(root).values()) for root in (stock, ours)]
            verdict = "Right answers that lost points: {} students with stock, {} here.".format(
                *short
            )
        quick = "optcourse grade --no-feedback"
        row(course(folder / "plain", 100), "", quick, grading)
        if "bare" in parts:
            verdict += f"\nTests alone: {1000 * bare(folder / 'plain'):.0f} ms of CPU a student."
        if "experiments" in parts:
            row(course(folder / "experiments", 100, True), "with experiments:", quick, grading)
        if "scale" in parts:
            row(course(folder / "large", 1000), "", quick, grading)
        if "realistic" in parts:
            root = new_course(folder / "realistic")
            canvas_download(root / "canvas.zip", 300)
            for line in ["import canvas.zip", "grade", "grade", "export -o grades.csv", "report"]:
                row(root, "realistic:", f"optcourse {line}")
    print(f"\n{verdict}")


if __name__ == "__main__":
    main()
