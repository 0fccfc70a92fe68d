"""Read a student's folder, and find each notebook in it by content rather than by name."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from course_utils.course.notebook import Notebook
from course_utils.course.settings import MB, Grader
from course_utils.submissions import identity
from course_utils.submissions.archives import LITTER
from course_utils.submissions.notebook_file import SubmittedFile, clean, parse
from course_utils.submissions.recognition import defines_an_exercise

Files = Mapping[str, bytes]  # By their paths inside a folder, with forward slashes.

MAX_FOLDER_MB = 500

# What tools, installing the handout and fetching feedback leave in a student's folder.
_SKIPPED_FOLDERS = re.compile(
    r"\.(git|ipynb_checkpoints|virtual_documents|idea|vscode|Trash.*|\w+_cache)"
    r"|__MACOSX|__pycache__|course_utils|feedback|.*\.egg-info"
)
_INSTALLATION = {"pyproject.toml", "environment.yml", "requirements.txt"}
# Files that may well be a whole notebook, saved in a form that cannot be graded.
_WORK_SUFFIXES = {".ipynb", ".zip", ".rar", ".7z", ".gz", ".pdf", ".html", ".docx"}
_SEAL = re.compile(r"\s*<!-- unchanged: (\w+) -->\s*\Z")
_FIRST_GUIDE = "341ebec37a09"  # The checksum of the guide of release 1.0.0, which has no seal.


@dataclass
class Submission:
    files: dict[str, bytes] = field(default_factory=dict)  # All of the student's own.
    notebooks: list[SubmittedFile] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)  # Why each other file is no notebook.
    refused: str = ""  # Why `optcourse import` could not take the latest upload.

    def code(self) -> str:
        """Return all code cells and modules as one text."""
        cells = [cell.source for file in self.notebooks for cell in file.cells if cell.is_code]
        modules = [data for name, data in self.files.items() if name.endswith(".py")]
        return "\n".join([*cells, *(data.decode(errors="replace") for data in modules)])

    def doubts(self, notebook: Notebook, assigned: Sequence[Notebook]) -> list[str]:
        """Say which unread files might hold the work for `notebook`."""
        others = [other.name.lower() for other in assigned if other is not notebook]

        def might_hold_it(name: str) -> bool:
            content, suffix = self.files.get(name, b""), Path(name).suffix.lower()
            if suffix == ".py" and defines_an_exercise(content, notebook):
                return True
            if notebook.name.lower() in name.lower():
                return True
            return suffix in _WORK_SUFFIXES and not any(other in name.lower() for other in others)

        return [f"{name} {why}." for name, why in self.unread.items() if might_hold_it(name)]


def read(folder: Path, limits: Grader, handed_out: Files) -> Submission:
    """Return what is the student's in `folder`: no bookkeeping, and nothing as we gave it out."""
    submission, room = Submission(), MAX_FOLDER_MB * MB
    given = {(Path(name).name, content) for name, content in handed_out.items()}
    for name, path in _files(folder):
        name = clean(name)
        if name.endswith("/"):
            submission.files[name] = b""
            continue
        obstacle = _obstacle(path, limits)
        if not obstacle and (room := room - path.stat().st_size) < 0:
            obstacle = f"is past the first {MAX_FOLDER_MB} MB of the submission"
        if obstacle:
            if not _is_hidden(name):
                submission.unread[name] = obstacle
        elif name == identity.REFUSED:
            submission.refused = path.read_text(encoding="utf-8", errors="replace").strip()[:500]
        elif name not in identity.BOOKKEEPING:
            submission.files[name] = content = path.read_bytes()
            if (path.name, content) in given or _holds_no_answer(name):
                continue
            try:
                submission.notebooks.append(parse(name, content))
            except ValueError as error:
                if ".ipynb" in name.lower():
                    submission.unread[name] = str(error)
                elif content.strip() and not (path.suffix == ".md" and _is_untouched(content)):
                    submission.unread[name] = "is not a notebook (.ipynb)"
    return submission


def files_beside(folder: Path) -> Files:
    """Return the lessons and data files that lie beside the notebooks in `folder`."""
    paths = {name: path for name, path in _files(folder) if not _is_hidden(name)}
    return {n: p.read_bytes() for n, p in paths.items() if p.is_file() and p.suffix != ".ipynb"}


def fingerprint(folder: Path, limits: Grader, format_1: bool = False) -> str:
    """Return a digest of all in `folder` that grading looks at."""
    digest = hashlib.sha256()
    for name, path in _files(folder):
        if format_1:
            counts = not re.search(r"(^|/)\.|/$", name)
        else:
            counts = name != identity.FILE_NAME and not LITTER.search(name)
        if counts:
            digest.update(os.fsencode(name))
            if not _obstacle(path, limits):
                digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def sealed(guide: str) -> str:
    """Add a checksum to a Markdown file, which tells it from one that a student wrote into."""
    return f"{guide.rstrip()}\n\n<!-- unchanged: {_checksum(guide)} -->\n"


def _is_untouched(guide: bytes) -> bool:
    text = guide.decode("utf-8-sig", "replace")
    if seal := _SEAL.search(text[-100:]):
        return _checksum(text.removesuffix(seal[0])) == seal[1]
    return _checksum(text) == _FIRST_GUIDE


def _checksum(text: str) -> str:
    return hashlib.sha256("".join(text.split()).encode()).hexdigest()[:12]


def _files(folder: Path) -> Iterator[tuple[str, Path]]:
    """Yield each file, and each empty folder with a slash at the end of its name."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not _SKIPPED_FOLDERS.fullmatch(name) and not _is_environment(Path(parent, name))
        )
        for path in (Path(parent, name) for name in sorted(names)):
            yield path.relative_to(folder).as_posix(), path
        if not folders and not names and Path(parent) != folder:
            yield f"{Path(parent).relative_to(folder).as_posix()}/", Path(parent)


def _holds_no_answer(name: str) -> bool:
    """Say whether this is a file that code may read, but in which nobody answers a question."""
    path = Path(name)
    is_lesson = "lessons" in path.parts and path.suffix in (".py", ".json", ".npz")
    return is_lesson or path.name in _INSTALLATION or _is_hidden(name)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or "/." in name or bool(LITTER.search(name))


def _is_environment(folder: Path) -> bool:
    return folder.name == "site-packages" or os.path.lexists(folder / "pyvenv.cfg")


def _obstacle(path: Path, limits: Grader) -> str:
    # A link could point at the source notebooks, or at another student's work.
    if path.is_symlink() or not path.is_file():
        return "is a link or a device, not a file"
    if not os.access(path, os.R_OK):
        return "cannot be opened with your account's rights"
    if path.stat().st_size > limits.notebook_mb * MB:
        return f"is larger than {limits.notebook_mb:g} MB (c.Grader.notebook_mb)"
    return ""
