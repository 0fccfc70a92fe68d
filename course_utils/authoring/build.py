"""`optcourse build`: make everything that derives from the source, and prove that it grades."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from course_utils.authoring import release, samples, shipped
from course_utils.authoring.cells import code_in
from course_utils.authoring.files import Files, digest, files_in, package_files
from course_utils.authoring.likeness import alike
from course_utils.authoring.proof import proven
from course_utils.authoring.solving import Run
from course_utils.authoring.stamps import Built, Job, Stamps
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.output import counted, listing, save
from course_utils.course.settings import CONFIG

_RECORDED = ("*.json", "*.npz")


def build(course: Course, name: str | None = None, check: bool = False) -> str:
    """Bring the built files up to date or, with `check`, fail if any is stale."""
    assignments, stamps = course.select(name), Stamps(course.root)
    stale: list[Path] = []
    gone: list[Path] = []
    # The checkout's build writes recordings into the package, so they are no input of that step.
    package = _package(*_RECORDED) if course.root == shipped.CHECKOUT else _package()
    for assignment in assignments:  # First, since the checks and explorers read these.
        recordings = stamps.run(_recording(assignment, package))
        stale += _replace(recordings, check)
        gone += _remove(release.needless_recordings(assignment, recordings), check)

    # The proofs come next, since they are quick and say best what is wrong.
    package = _package()
    copied: Built = {}
    runs: dict[Path, Run] = {}
    for assignment in assignments:
        copied |= stamps.run(_proof(assignment, package))
        beside = release.beside(assignment)
        copied |= _placed(solutions(assignment), beside)
        for notebook in assignment.notebooks:
            path = solutions(assignment) / f"{notebook.name}.ipynb"
            runs[path] = Run(assignment, notebook, beside)
    jobs = [run.job(package) for run in runs.values()]
    jobs += [job for assignment in assignments for job in _samples(assignment, package)]
    computed: Built = {}
    with ThreadPoolExecutor(min(os.process_cpu_count() or 1, 8)) as pool:
        for made in pool.map(stamps.run, jobs):  # Each job waits for a process.
            computed |= made
    outputs = {run.kept: computed.pop(run.kept) for run in runs.values()}
    computed |= {path: run.finished(outputs[run.kept]) for path, run in runs.items()}

    _replace(outputs, check)
    stale += _replace(copied, check) + _replace(computed, check, alike)
    sourceless = _sourceless(course)
    cleared = sourceless if name is None else []
    gone += _remove(_orphans([*assignments, *cleared], {*copied, *computed}), check)
    for assignment in cleared:
        gone += _remove(release.needless_recordings(assignment, {}), check)

    lines = listing("Stale" if check else "Rebuilt", _names(stale, course), one_a_line=True)
    heading = "Without a source" if check else "Removed, as their source is gone"
    lines += listing(heading, _names(gone, course), one_a_line=True)
    if check and lines:
        raise CourseError("\n".join(["Some files are stale. Run `optcourse build`.", *lines]))
    if not check:
        stamps.save()
    points = sum(c.points for a in assignments for n in a.notebooks for c in n.having("test"))
    summary = f"The solutions score all {points:g} automatic points, and the stubs none."
    for assignment in sourceless:
        lines += ["", _loss(assignment)]
    return "\n".join([summary, *lines]) if lines else f"{summary} Everything is up to date."


def renew_release(assignment: Assignment) -> None:
    """Do the quick part of a build, which is all that students get."""
    recordings = release.recordings(assignment)
    _replace(recordings)
    _remove(release.needless_recordings(assignment, recordings))
    released = _placed(assignment.folder("release"), proven(assignment))
    _replace(released)
    _remove(_others(assignment.folder("release"), set(released)))


def solutions(assignment: Assignment) -> Path:
    return Path(assignment.course.directory.format_path("solutions", ".", assignment.name))


def _names(paths: list[Path], course: Course) -> list[str]:
    return sorted(Path(os.path.relpath(path, course.root)).as_posix() for path in paths)


def _placed(folder: Path, files: Files) -> Built:
    return {folder / name: data for name, data in files.items()}


def _equal(path: Path, data: bytes) -> bool:
    return path.is_file() and path.read_bytes() == data


def _replace(
    built: Built, check: bool = False, same: Callable[[Path, bytes], bool] = _equal
) -> list[Path]:
    """Return the files that are stale, and replace them unless this is only a check."""
    stale = [path for path, data in built.items() if not same(path, data)]
    if not check:
        for path in stale:
            path.parent.mkdir(parents=True, exist_ok=True)
            save(path, built[path])
    return stale


def _remove(paths: list[Path], check: bool = False) -> list[Path]:
    if not check:
        for path in paths:
            path.unlink()
            if not any(path.parent.iterdir()):
                os.removedirs(path.parent)
    return paths


def _others(folder: Path, wanted: set[Path]) -> list[Path]:
    return [
        path for path in _placed(folder, files_in(folder, release.LITTER)) if path not in wanted
    ]


def _sourceless(course: Course) -> list[Assignment]:
    """Return the assignments that were built, and whose notebooks have all left source/."""
    built = {
        n for step in ("release", "solutions") for n in release.built_assignments(course, step)
    }
    assignments = [Assignment(course, name) for name in sorted(built)]
    return [each for each in assignments if not any(each.folder("source").glob("*.ipynb"))]


def _loss(assignment: Assignment) -> str:
    words = f"{assignment.name} is no assignment any more, since its source has no notebook."
    if students := assignment.students():
        words += (
            f"\nThe work of {counted(len(students), 'student')} on it stays in submitted/, but "
            "that assignment is neither graded nor exported until a notebook is back."
        )
    return words


def _orphans(assignments: list[Assignment], wanted: set[Path]) -> list[Path]:
    """Return the built files that no source accounts for."""
    folders = [folder for a in assignments for folder in (a.folder("release"), solutions(a))]
    return [path for folder in folders for path in _others(folder, wanted)]


def _config(assignment: Assignment) -> Files:
    return {CONFIG: repr(assignment.course.config).encode()}


def _code(files: Files) -> Files:
    """Return the files without their notebooks' prose, whose changes alter no number."""
    return files | {
        name: "\n".join(code_in(data)).encode()
        for name, data in files.items()
        if name.endswith(".ipynb")
    }


def _package(*without: str) -> Files:
    return {"course_utils": digest(package_files(*without)).encode()}


def _recording(assignment: Assignment, package: Files) -> Job:
    source = assignment.folder("source")
    own = {name: data for name, data in files_in(source).items() if not name.startswith("lessons/")}
    lessons = files_in(source / "lessons", (*release.LITTER, *_RECORDED))
    inputs = digest(package, _code(own), lessons)
    return Job(f"recordings of {assignment.name}", inputs, partial(release.recordings, assignment))


def _proof(assignment: Assignment, package: Files) -> Job:
    return Job(
        f"proof of {assignment.name}",
        digest(package, files_in(assignment.folder("source")), _config(assignment)),
        lambda: _placed(assignment.folder("release"), proven(assignment)),
    )


def _samples(assignment: Assignment, package: Files) -> Iterator[Job]:
    source = files_in(assignment.folder("source"))
    for student, files in samples.submissions(assignment).items():
        tests = {n: data for n, data in source.items() if n in files or not n.endswith(".ipynb")}
        yield Job(
            f"{assignment.name} of {student}",
            digest(package, tests, files, _config(assignment)),
            partial(_sample, assignment, student, files),
        )


def _sample(assignment: Assignment, student: str, files: Files) -> Built:
    graded = samples.graded(assignment, student, files)
    return _placed(assignment.folder("autograded", student), graded)
