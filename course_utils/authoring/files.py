"""Folders as values: read, write, zip and fingerprint a set of files."""

import fnmatch
import hashlib
import io
import json
import zipfile
from pathlib import Path

import course_utils
from course_utils.course.output import save

Files = dict[str, bytes]  # By their paths inside a folder, with forward slashes.


def files_in(folder: Path, without: tuple[str, ...] = (".*", "__pycache__")) -> Files:
    """Return the files below `folder`, but for files and folders whose names match `without`."""
    files: Files = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else []:
        if any(fnmatch.fnmatch(path.name, pattern) for pattern in without):
            continue
        if path.is_dir():
            files |= {f"{path.name}/{name}": data for name, data in files_in(path, without).items()}
        else:
            files[path.name] = path.read_bytes()
    return files


def package_files(*without: str) -> Files:
    """Return this package's own files."""
    return files_in(Path(course_utils.__file__).parent, (".*", "__pycache__", "bundled", *without))


def write_files(folder: Path, files: Files) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        save(folder / name, data)


def zipped(files: Files) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in sorted(files.items()):
            # With a fixed date, the same course gives the same zip.
            entry = zipfile.ZipInfo(name, (2027, 1, 1, 0, 0, 0))
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def digest(*folders: Files) -> str:
    """Return a fingerprint of some files' names and contents."""
    parts = [{name: hashlib.sha256(data).hexdigest() for name, data in f.items()} for f in folders]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
