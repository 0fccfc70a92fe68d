"""`optcourse build`: make everything that derives from the source, and prove that it grades."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from course_utils.authoring import editions, recording, release, samples, shipped
from course_utils.authoring.likeness import alike
from course_utils.authoring.release import Files, files_in
from course_utils.authoring.stamps import Stamps, digest
from course_utils.course import notebook as sources
from course_utils.course.errors import CourseError
from course_utils.course.folder import Assignment, Course
from course_utils.course.notebook import Notebook
from course_utils.course.output import listing, save
from course_utils.course.settings import CONFIG
from course_utils.grading.grade import grade_folder, own_work_limits

Built = dict[Path, bytes]


@dataclass(frozen=True)
class _Job:
    """A slow step, which is skipped while its inputs and the files that it made are unchanged."""

    name: str
    inputs: str
    make: Callable[[], Built]


def build(course: Course, name: str | None = None, check: bool = False) -> str:
    """Bring the built files up to date or, with `check`, fail if any is stale."""
    assignments = course.select(name)
    stamps = Stamps(course.root)
    stale: list[Path] = []
    for assignment in assignments:  # First, since the checks and explorers read these.
        stale += _record(assignment, stamps, check)

    exact: Built = {}
    for assignment in assignments:
        exact |= _placed(assignment.folder("release"), release.released(assignment))
        exact |= _placed(solutions(assignment), release.beside(assignment))
    package = release.package()
    # The proofs come first, since they are quick and say best what is wrong.
    exact |= _run([_proof(each, package) for each in assignments], stamps)
    built = _run([job for each in assignments for job in _jobs(each, package)], stamps)

    stale += _replace(built, exact, check)
    gone = _orphans(course, name, {*built, *exact})
    lines = listing("Stale" if check else "Rebuilt", _names(stale, course), one_a_line=True)
    heading = "Without a source" if check else "Removed, as their source is gone"
    lines += listing(heading, _names(gone, course), one_a_line=True)
    if check and lines:
        raise CourseError("\n".join(["Some files are stale. Run `optcourse build`.", *lines]))
    if not check:
        _remove(gone)
        stamps.save()
    points = sum(c.points for a in assignments for n in a.notebooks for c in n.having("test"))
    summary = f"The solutions score all {points:g} automatic points, and the stubs none."
    return "\n".join([summary, *lines]) if lines else f"{summary} Everything is up to date."


def renew_release(assignment: Assignment) -> None:
    """Do the quick part of a build, which is all that students get."""
    _replace({}, _proven(assignment), check=False)


def solutions(assignment: Assignment) -> Path:
    return Path(assignment.course.directory.format_path("solutions", ".", assignment.name))


def _names(paths: list[Path], course: Course) -> list[str]:
    return sorted(Path(os.path.relpath(path, course.root)).as_posix() for path in paths)


def _placed(folder: Path, files: Files) -> Built:
    return {folder / name: data for name, data in files.items()}


def _run(jobs: Sequence[_Job], stamps: Stamps) -> Built:
    """Return what the jobs make. Their work is done in other processes, so threads will do."""

    def run(job: _Job) -> Built:
        made = stamps.kept(job.name, job.inputs) or job.make()
        stamps.note(job.name, job.inputs, made)
        return made

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return {path: data for made in pool.map(run, jobs) for path, data in made.items()}


def _replace(built: Built, exact: Built, check: bool) -> list[Path]:
    """Return the stale files, and replace them. Those that were computed may differ by rounding."""
    stale = {path: data for path, data in built.items() if not alike(path, data)}
    stale |= {p: data for p, data in exact.items() if not p.is_file() or p.read_bytes() != data}
    for path in [] if check else stale:
        path.parent.mkdir(parents=True, exist_ok=True)
        save(path, stale[path])
    return list(stale)


def _orphans(course: Course, name: str | None, wanted: set[Path]) -> list[Path]:
    """Return the files in release/ and solutions/ that no source accounts for."""
    names = {each.name for each in course.select(name)}
    if name is None:  # Also the assignments that have left source/.
        names |= {
            gone
            for step in ("release", "solutions")
            for gone in release.built_assignments(course, step)
            if not any(course.folder("source", ".", gone).glob("*.ipynb"))
        }
    assignments = [Assignment(course, each) for each in names]
    return [
        folder / file
        for each in assignments
        for folder in (each.folder("release"), solutions(each))
        for file in files_in(folder, release.LITTER)
        if folder / file not in wanted
    ]


def _remove(paths: list[Path]) -> None:
    for path in paths:
        path.unlink()
        if not any(path.parent.iterdir()):
            os.removedirs(path.parent)


def _record(assignment: Assignment, stamps: Stamps, check: bool) -> list[Path]:
    """Renew an assignment's recordings, and return those that were stale."""
    source, name = assignment.folder("source"), f"recordings of {assignment.name}"
    without = ("*.json", "*.npz") if assignment.course.root == shipped.CHECKOUT else ()
    code = {
        n.name: "".join(c.source for c in n.cells if c.is_code).encode()
        for n in assignment.notebooks
    }
    own = files_in(source / "lessons", (*release.LITTER, "*.json", "*.npz"))
    inputs = digest(release.package(*without), code, own)
    made = stamps.kept(name, inputs) or recording.files(source, assignment.notebooks)
    stamps.note(name, inputs, made)
    gone = [path for path in (source.resolve() / "lessons").glob("*.json") if path not in made]
    _remove([] if check else gone)
    return _replace({}, made, check) + gone


def _proof(assignment: Assignment, package: Files) -> _Job:
    inputs = digest(package, files_in(assignment.folder("source")), _config(assignment))
    return _Job(f"proof of {assignment.name}", inputs, partial(_proven, assignment))


def _config(assignment: Assignment) -> Files:
    return {CONFIG: (assignment.course.root / CONFIG).read_bytes()}


def _solved(notebooks: Sequence[Notebook], course: Course) -> Files:
    return {
        f"{notebook.name}.ipynb": editions.as_bytes(editions.solved(notebook, course.config))
        for notebook in notebooks
    }


def _proven(assignment: Assignment) -> Built:
    """Return the release, once the solutions have earned all points and the stubs none."""
    released, faults = release.released(assignment), []
    for files, should_pass, fault in [
        (
            released | _solved(assignment.notebooks, assignment.course),
            True,
            "fails on the solution",
        ),
        (released, False, "passes on the stub"),
    ]:
        with tempfile.TemporaryDirectory() as temporary:
            release.write(Path(temporary), files)
            for graded in grade_folder(Path(temporary), assignment.notebooks, own_work_limits()):
                if graded.result.unreadable:
                    faults.append(graded.result.unreadable)
                faults += [
                    f"{verdict.cell} {fault}. {graded.details[verdict.cell] or verdict.message}"
                    for verdict in graded.result.verdicts
                    if verdict.passed != should_pass
                ]
    if faults:
        raise CourseError("\n".join(["No notebook was built. Mend these in the source:", *faults]))
    return _placed(assignment.folder("release"), released)


def _jobs(assignment: Assignment, package: Files) -> Iterator[_Job]:
    course, beside = assignment.course, release.beside(assignment)
    for notebook in assignment.notebooks:
        earlier = _earlier(notebook, course)
        files = beside | _solved([*earlier, notebook], course)
        code = {n.name: "".join(c.source for c in n.cells if c.is_code).encode() for n in earlier}
        name = f"{notebook.name}.ipynb"
        yield _Job(
            f"{assignment.name}/{name}",
            digest(package, beside, code, {name: files[name]}),
            partial(_executed, files, solutions(assignment) / name),
        )
    source = files_in(assignment.folder("source"))
    for student, files in samples.submissions(assignment).items():
        tests = {name: data for name, data in source.items() if name in files or name in beside}
        yield _Job(
            f"{assignment.name} of {student}",
            digest(package, tests, files, _config(assignment)),
            partial(_sample, assignment, student, files),
        )


def _earlier(notebook: Notebook, course: Course) -> list[Notebook]:
    """Return the notebooks whose answers this one asks for: the course's, or else shipped ones."""
    code = "".join(cell.source for cell in notebook.cells if cell.is_code)
    if "earlier" not in code:
        return []
    own = {each.name: each for assignment in course.assignments for each in assignment.notebooks}
    defined = {name for each in own.values() for name in each.exercises}
    lacking = [
        each
        for folder in sorted((shipped.ROOT / "source").glob("*/"))
        if course.root != shipped.ROOT
        for each in sources.load(folder)
        if each.name not in own and not defined & set(each.exercises)
    ]
    return [
        each
        for each in [*own.values(), *lacking]
        if each.name != notebook.name and any(name in code for name in each.exercises)
    ]


def _executed(files: Files, out: Path) -> Built:
    with tempfile.TemporaryDirectory() as temporary:
        release.write(folder := Path(temporary, "course", out.parent.name), files)
        return {out: editions.executed(folder / out.name)}


def _sample(assignment: Assignment, student: str, files: Files) -> Built:
    graded = samples.graded(assignment, student, files)
    return _placed(assignment.folder("autograded", student), graded)
