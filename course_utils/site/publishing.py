"""Gather what goes on the site, and write it."""

import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import nbformat

from course_utils.authoring import build, editions, handout, release
from course_utils.authoring.files import write_files
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.output import counted
from course_utils.course.settings import MB, read_section
from course_utils.site import articles, films
from course_utils.site.destination import Destination
from course_utils.site.rendering import FRONT, Week, render
from course_utils.site.settings import Site


def publish(course: Course, names: Sequence[str], folder: Path) -> str:
    """Make `folder` hold the site of the assignments `names`, or else of all."""
    asked = [course.one(name) for name in names] or course.select()
    assignments = [each for each in course.assignments if each in asked]
    settings = read_section(Site, course.config)
    for assignment in assignments:
        release.checked(assignment)
    destination = Destination(folder, course)
    destination.claim([FRONT])

    # Spawned, since a fork would copy the locks that other threads hold.
    spawn = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(os.process_cpu_count() or 1, 8), spawn)
    try:
        weeks = _weeks(assignments, films.Studio(folder, pool))
    finally:
        pool.shutdown(cancel_futures=True)
    files = render(settings, weeks)

    destination.claim(files)
    write_files(folder, files)
    destination.keep_only(files)
    notebooks = counted(sum(len(week.articles) for week in weeks), "notebook")
    explorers = counted(len({f.folder for week in weeks for f in week.films.values()}), "explorer")
    return (
        f"The site has {', '.join(week.name for week in weeks)}: {notebooks} and {explorers}, in "
        f"{sum(map(len, files.values())) / MB:.1f} MB.\nOpen {folder / FRONT}, or upload {folder}."
    )


def _weeks(assignments: list[Assignment], studio: films.Studio) -> list[Week]:
    orders = {}
    for assignment in assignments:
        scenes = films.scenes(assignment)
        called = [name for each in assignment.notebooks for name in articles.explorers_in(each)]
        orders[assignment] = {n: studio.order(scenes[n], assignment) for n in called if n in scenes}
    # The other cores draw meanwhile.
    read = {each: _articles(each, set(orders[each])) for each in assignments}
    return [
        Week(
            name=each.name,
            articles=read[each],
            films={name: wait() for name, wait in orders[each].items()},
            handout=handout.archive(each),
        )
        for each in assignments
    ]


def _articles(assignment: Assignment, explorers: set[str]) -> list[articles.Article]:
    solved = _solved(assignment)
    if not solved:
        build.build(assignment.course, assignment.name)
        solved = _solved(assignment)
    if not solved:
        raise CourseError(f"Remove {build.solutions(assignment)}, and run `optcourse build`.")
    config = assignment.course.config
    return [
        articles.article(notebook, editions.release(notebook, config=config), ran, explorers)
        for notebook, ran in zip(assignment.notebooks, solved, strict=True)
    ]


def _solved(assignment: Assignment) -> list[Any]:
    """Return the solved notebooks with their outputs, or none if one is missing or out of date."""
    found = []
    for notebook in assignment.notebooks:
        try:
            ran = nbformat.read(build.solutions(assignment) / f"{notebook.name}.ipynb", 4)
        except OSError, ValueError:
            return []
        wanted = editions.solved(notebook, assignment.course.config)
        if [cell.source for cell in ran.cells] != [cell.source for cell in wanted.cells]:
            return []
        found.append(ran)
    return found
