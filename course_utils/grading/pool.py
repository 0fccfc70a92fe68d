"""The processes that grade, one for each core."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool

from tqdm import tqdm

from course_utils.course.errors import CourseError
from course_utils.course.settings import CONFIG, Grader
from course_utils.grading import worker
from course_utils.grading.briefing import Briefing
from course_utils.grading.results import NotebookResult
from course_utils.sandbox import confinement


def require_confinement(limits: Grader) -> None:
    if not limits.unconfined and (lack := confinement.missing()):
        raise CourseError(
            f"Students' code cannot be confined here: {lack}. Grade on Linux (a virtual machine or "
            "WSL 2 will do), or let it run with all the rights of your account by setting "
            f"c.Grader.unconfined = True in {CONFIG}."
        )


def results(
    briefings: dict[str, Briefing], limits: Grader, tasks: Sequence[worker.Task]
) -> Iterator[tuple[int, list[NotebookResult]]]:
    """Yield each task's place and its results, as they come."""
    pool = ProcessPoolExecutor(
        min(limits.jobs or os.process_cpu_count() or 1, len(tasks)),
        multiprocessing.get_context(_start_method()),
        worker.start,
        (briefings,),
    )
    try:
        places = {pool.submit(worker.grade, *task): place for place, task in enumerate(tasks)}
        for future in tqdm(as_completed(places), "Grading", len(tasks), unit="", disable=None):
            yield places.pop(future), future.result()
    except BrokenProcessPool:
        raise CourseError(
            "A grading process was killed. Run the command again to resume."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_method() -> str:
    """Fork where that is safe, since a new process would import nbgrader's command again.

    NumPy must not be loaded yet, or its number of threads could no longer be set.
    """
    is_safe = sys.platform == "linux" and threading.active_count() == 1
    return "fork" if is_safe and "numpy" not in sys.modules else "spawn"
