"""`optcourse build`: make everything that derives from the source, and prove that it grades."""

import os
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from course_utils.authoring import editions, release, samples, shipped
from course_utils.authoring.likeness import alike
from course_utils.authoring.proof import proven
from course_utils.authoring.release import Files, files_in
from course_utils.authoring.stamps import Built, Job, Stamps, digest
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.output import listing, save
from course_utils.course.settings import CONFIG


def build(course: Course, name: str | None = None, check: bool = False) -> str:
    """Bring the built files up to date or, with `check`, fail if any is stale."""
    assignments, stamps = course.select(name), Stamps(course.root)
    stale: list[Path] = []
    gone: list[Path] = []
    for assignment in assignments:  # First, since the checks and explorers read these.
        recordings = stamps.run(_recording(assignment))
        stale += _replace(recordings, check)
        gone += _remove(release.needless_recordings(assignment, recordings), check)

    # The proofs come next, since they are quick and say best what is wrong.
    package = release.package()
    copied: Built = {}
    for assignment in assignments:
        copied |= stamps.run(_proof(assignment, package))
        copied |= _placed(solutions(assignment), release.beside(assignment))
    jobs = [
        job for each in assignments for job in (*_runs(each, package), *_samples(each, package))
    ]
    with ThreadPoolExecutor(
        min(os.process_cpu_count() or 1, 8)
    ) as pool:  # Each job waits for a process.
        computed = {
            path: data for made in pool.map(stamps.run, jobs) for path, data in made.items()
        }

    stale += _replace(copied, check) + _replace(computed, check, alike)
    gone += _remove(_orphans(course, name, {*copied, *computed}), check)
    lines = listing("Stale" if check else "Rebuilt", _names(stale, course), one_a_line=True)
    heading = "Without a source" if check else "Removed, as their source is gone"
    lines += listing(heading, _names(gone, course), one_a_line=True)
    if check and lines:
        raise CourseError("\n".join(["Some files are stale. Run `optcourse build`.", *lines]))
    if not check:
        stamps.save()
    points = sum(c.points for a in assignments for n in a.notebooks for c in n.having("test"))
    summary = f"The solutions score all {points:g} automatic points, and the stubs none."
    return "\n".join([summary, *lines]) if lines else f"{summary} Everything is up to date."


def renew_release(assignment: Assignment) -> None:
    """Do the quick part of a build, which is all that students get."""
    _replace(recordings := release.recordings(assignment))
    _remove(release.needless_recordings(assignment, recordings))
    _replace(released := _placed(assignment.folder("release"), proven(assignment)))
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
    """Return the files that are stale, and replace them."""
    stale = [path for path, data in built.items() if not same(path, data)]
    for path in [] if check else stale:
        path.parent.mkdir(parents=True, exist_ok=True)
        save(path, built[path])
    return stale


def _remove(paths: list[Path], check: bool = False) -> list[Path]:
    for path in [] if check else paths:
        path.unlink()
        if not any(path.parent.iterdir()):
            os.removedirs(path.parent)
    return paths


def _others(folder: Path, wanted: set[Path]) -> list[Path]:
    return [
        path for path in _placed(folder, files_in(folder, release.LITTER)) if path not in wanted
    ]


def _orphans(course: Course, name: str | None, wanted: set[Path]) -> list[Path]:
    """Return the files in release/ and solutions/ that no source accounts for."""
    assignments = set(course.select(name))
    if name is None:  # Also the assignments that have left source/.
        assignments |= {
            Assignment(course, gone)
            for step in ("release", "solutions")
            for gone in release.built_assignments(course, step)
            if not any(course.folder("source", ".", gone).glob("*.ipynb"))
        }
    folders = [folder for a in assignments for folder in (a.folder("release"), solutions(a))]
    return [path for folder in folders for path in _others(folder, wanted)]


def _config(assignment: Assignment) -> Files:
    return {CONFIG: repr(assignment.course.config).encode()}


def _code(files: Files) -> Files:
    """Return the files without their notebooks' prose, whose changes alter no number."""
    return files | {
        name: "\n".join(shipped.code_in(data)).encode()
        for name, data in files.items()
        if name.endswith(".ipynb")
    }


def _recording(assignment: Assignment) -> Job:
    recorded = ("*.json", "*.npz")
    package = release.package(*recorded if assignment.course.root == shipped.CHECKOUT else ())
    source = assignment.folder("source")
    own = {name: data for name, data in files_in(source).items() if not name.startswith("lessons/")}
    lessons = files_in(source / "lessons", (*release.LITTER, *recorded))
    inputs = digest(package, _code(own), lessons)
    return Job(f"recordings of {assignment.name}", inputs, partial(release.recordings, assignment))


def _proof(assignment: Assignment, package: Files) -> Job:
    return Job(
        f"proof of {assignment.name}",
        digest(package, files_in(assignment.folder("source")), _config(assignment)),
        lambda: _placed(assignment.folder("release"), proven(assignment)),
    )


def _runs(assignment: Assignment, package: Files) -> Iterator[Job]:
    """Yield a job for each notebook, which runs it with its solutions."""
    beside = {
        f"{assignment.name}/{name}": data for name, data in release.beside(assignment).items()
    }
    for notebook in assignment.notebooks:
        name = f"{assignment.name}/{notebook.name}.ipynb"
        solved = editions.as_bytes(editions.solved(notebook, assignment.course.config))
        borrows = any("earlier" in cell.source for cell in notebook.cells if cell.is_code)
        around = (_all_sources(assignment.course) if borrows else {}) | beside
        yield Job(
            name,
            digest(package, _code(around), {name: solved}),
            partial(_executed, around | {name: solved}, name, solutions(assignment)),
        )


def _all_sources(course: Course) -> Files:
    """Return what `earlier` may need: every assignment, and the shipped notebooks that none has."""
    files = {
        f"{each.name}/{name}": data
        for each in course.assignments
        for name, data in files_in(each.folder("source")).items()
    }
    names = {Path(name).name for name in files}
    lacking = [p for p in shipped.notebooks(shipped.CORE, shipped.FURTHER) if p.name not in names]
    return files | {f"not-in-this-course/{path.name}": path.read_bytes() for path in lacking}


def _executed(files: Files, name: str, out: Path) -> Built:
    with tempfile.TemporaryDirectory() as temporary:
        # Two folders deep, so that `earlier` sees nothing else nearby.
        release.write(folder := Path(temporary, "course"), files)
        return {out / Path(name).name: editions.executed(folder / name)}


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
