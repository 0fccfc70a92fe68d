"""What each grading process does: one student at a time, from submitted/ to autograded/."""

import contextlib
import gc
import importlib
import json
import multiprocessing
import os
import signal
import threading
from pathlib import Path

from course_utils.course.output import save
from course_utils.grading.briefing import Briefing
from course_utils.grading.results import PICTURES, NotebookResult
from course_utils.sandbox import launching

Task = tuple[str, Path, list[Path], dict[str, Path], Path]  # The arguments of `grade`.

_briefings: dict[str, Briefing] = {}  # By assignment.


def start(briefings: dict[str, Briefing]) -> None:
    _briefings.update(briefings)
    # Every core has a process of its own already. One thread also makes sums repeatable.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    with contextlib.suppress(AttributeError, OSError):  # Linux only.
        # A judge and its student take turns, and gain nothing from interrupting each other.
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's business.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if not any(briefing.limits.unconfined for briefing in briefings.values()):
        launching.template()  # It loads its libraries while this process loads its own.
    gc.disable()  # Importing leaves no garbage.
    importlib.import_module("course_utils.grading.graded_notebook")
    gc.freeze()  # Or every full collection would walk through all the libraries.
    gc.enable()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        for child in multiprocessing.active_children():
            child.kill()
        os._exit(1)


def grade(
    assignment: str, submitted: Path, before: list[Path], origins: dict[str, Path], autograded: Path
) -> list[NotebookResult]:
    """Grade a student. `origins` says where else they handed in a notebook that has been moved."""
    # Imported here so that the main process, which only names this function, need not load them.
    from course_utils.grading import graded_notebook
    from course_utils.grading.grade import grade_folder

    briefing = _briefings[assignment]
    graded = grade_folder(submitted, briefing, before)
    for folder in dict.fromkeys(origins.values()):
        graded = [
            there if origins.get(here.result.name) == folder and not here.work.answers else here
            for here, there in zip(graded, grade_folder(folder, briefing, before), strict=True)
        ]
    autograded.mkdir(parents=True, exist_ok=True)
    for notebook, each in zip(briefing.notebooks, graded, strict=True):
        graded_notebook.write(autograded, notebook, each, briefing.limits.output_characters)
    assigned = {notebook.name for notebook in briefing.notebooks}
    for path in autograded.glob("*.ipynb"):
        if path.stem not in assigned:
            path.unlink()
    if pictures := {name: picture for each in graded for name, picture in each.pictures.items()}:
        save(autograded / PICTURES, json.dumps(pictures).encode())
    else:
        (autograded / PICTURES).unlink(missing_ok=True)
    return [each.result for each in graded]
