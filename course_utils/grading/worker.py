"""What each grading process does: one student at a time, from submitted/ to autograded/."""

import contextlib
import gc
import importlib
import multiprocessing
import os
import signal
import threading
from pathlib import Path

from course_utils.course.notebook import Notebook
from course_utils.course.settings import Grader
from course_utils.grading.results import NotebookResult

_course: tuple[Notebook, ...]
_limits: Grader


def start(course: tuple[Notebook, ...], limits: Grader) -> None:
    global _course, _limits
    _course, _limits = course, limits
    # Every core has a process of its own already. One thread also makes sums repeatable.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
    with contextlib.suppress(AttributeError, OSError):  # Linux only.
        # A judge and its student take turns, and gain nothing from interrupting each other.
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the main process's business.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    importlib.import_module("course_utils.grading.graded_notebook")
    gc.freeze()  # Or every full collection would walk through all the libraries.


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        for child in multiprocessing.active_children():
            child.kill()
        os._exit(1)


def grade(submitted: Path, autograded: Path) -> list[NotebookResult]:
    # Imported here so that the main process, which only names this function, need not load them.
    from course_utils.grading import graded_notebook
    from course_utils.grading.grade import grade_folder

    graded = grade_folder(submitted, _course, _limits)
    autograded.mkdir(parents=True, exist_ok=True)
    for notebook, each in zip(_course, graded, strict=True):
        graded_notebook.write(autograded, notebook, each)
    return [each.result for each in graded]
