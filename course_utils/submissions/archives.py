"""Zips and folders as one kind of listing, and students' files read from it within limits."""

import io
import os
import re
import stat
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from course_utils.submissions.identity import WINDOWS_DEVICE

MAX_MEGABYTES = 200
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_FILES = 2000
MAX_ZIP_DEPTH = 3
MAX_PATH_BYTES = 240

# What systems and tools leave in a folder. A .venv alone would be past every limit.
LITTER = re.compile(
    r"(^|/)(__MACOSX|\.ipynb_checkpoints|__pycache__|\.git|\.venv"
    r"|\.DS_Store|\._[^/]*|Thumbs\.db|desktop\.ini)(/|$)"
)
# A damaged zip can fail in any of these ways, depending on which bytes are wrong.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)


class Refused(Exception):
    """Why an upload cannot be unpacked, in one sentence."""


@dataclass(frozen=True)
class Item:
    """A file that has not been read yet, or a folder if the path ends in a slash."""

    path: str
    size: int
    modified: int  # The digits of the local date and time, which is all that a zip keeps.
    open: Callable[[], IO[bytes]]
    problem: str = ""  # Why it must not be opened, as the end of a sentence.

    @property
    def is_file(self) -> bool:
        return bool(self.path) and not self.path.endswith("/")

    def read(self) -> bytes:
        # Asking for the stated size keeps a zip that understates it from filling the memory.
        with self.open() as stream:
            return stream.read(self.size + 1)

    def opening(self, size: int) -> str:
        """Return the start of the text. If it cannot be read, unpacking will say so."""
        with suppress(*DAMAGE):
            if not self.problem:
                return replace(self, size=min(size, self.size)).read().decode(errors="replace")
        return ""


def list_zip(archive: zipfile.ZipFile) -> Iterator[Item]:
    for info in archive.infolist():
        problem = ""
        if stat.S_ISLNK(info.external_attr >> 16):
            problem = "is a link"
        elif info.flag_bits & 1:
            problem = "is protected by a password"
        elif info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # zipfile cannot bound what the other methods expand to.
            problem = "is compressed by a method other than the usual one, Deflate"
        path = re.sub(r"^(\./)+", "", info.filename.replace("\\", "/"))
        if path and not LITTER.search(path):
            opener = partial(archive.open, info)
            yield Item(path, info.file_size, digits(info.date_time), opener, problem)


def list_folder(folder: Path, prefix: str = "") -> Iterator[Item]:
    for child in sorted(folder.iterdir()):
        if LITTER.search(child.name):
            continue
        status = child.lstat()
        path = prefix + child.name + ("/" if child.is_dir() else "")
        problem = ""
        if child.is_symlink():
            problem = "is a link"
        elif not (child.is_file() or child.is_dir()) or not os.access(child, os.R_OK):
            problem = "cannot be read"
        modified = digits(time.localtime(status.st_mtime)[:6])
        yield Item(path, status.st_size, modified, partial(io.FileIO, child), problem)
        if child.is_dir() and not problem:
            yield from list_folder(child, path)


def unpack(items: list[Item]) -> tuple[list[tuple[str, bytes]], str]:
    """Return the paths and contents of one attempt, zips opened, and the first refusal if any."""
    count = size = 0

    def expand(item: Item, depth: int) -> Iterator[tuple[str, bytes]]:
        nonlocal count, size
        shown = repr(item.path[-80:]) if item.path else "The student's folder"
        if item.problem:
            raise Refused(f"{shown} {item.problem}.")
        if not item.is_file:
            return
        path = _safe_path(item.path, shown)
        count, size = count + 1, size + item.size
        if count > MAX_FILES:
            raise Refused(f"The upload holds more than {MAX_FILES} files.")
        if size > MAX_BYTES:
            raise Refused(f"The upload is larger than {MAX_MEGABYTES} MB when unpacked.")
        try:
            if not is_zip(path):
                yield path, item.read()
                return
            if depth == MAX_ZIP_DEPTH:
                raise Refused(f"The upload holds zips nested more than {MAX_ZIP_DEPTH} deep.")
            beside = path[: path.rfind("/") + 1]
            with zipfile.ZipFile(io.BytesIO(item.read())) as archive:
                for inner in list_zip(archive):
                    _safe_path(inner.path, repr(inner.path[-80:]))
                    yield from expand(replace(inner, path=beside + inner.path), depth + 1)
        except DAMAGE:
            raise Refused(f"{shown} is damaged and cannot be unpacked.") from None

    files: list[tuple[str, bytes]] = []
    refusal = ""
    for item in items:
        try:
            files += list(expand(item, 0))  # The list first, so that a zip is taken whole or not.
        except Refused as cause:
            refusal = refusal or str(cause)
    return files, refusal


def is_zip(path: str) -> bool:
    return path.lower().endswith(".zip")


def _safe_path(path: str, shown: str) -> str:
    """Return `path` as every system can write it."""
    parts = PurePosixPath(path).parts
    if ".." in parts or re.match(r"/|[A-Za-z]:/", path):
        raise Refused(f"The path {shown} leads out of the student's folder.")
    parts = tuple(re.sub(r'[\x00-\x1f<>:"|?*\\\ud800-\udfff]|[. ]$', "_", p) for p in parts)
    safe = "/".join(f"_{part}" if WINDOWS_DEVICE.match(part) else part for part in parts)
    if len(safe.encode()) > MAX_PATH_BYTES:
        raise Refused(f"The path that ends in {shown} is longer than {MAX_PATH_BYTES} bytes.")
    return safe or "_"


def digits(moment: tuple[int, ...]) -> int:
    """Return a date and time as one number, such as 20250303140509."""
    return int("".join(f"{part:02}" for part in moment))
