"""The Colab edition: a released notebook with one more cell, which unpacks all that it imports."""

import base64
import json
import re

import nbformat

from course_utils.authoring import editions
from course_utils.authoring.files import Files, zipped

FOLDER = "colab"
# Packed, as text. The grader takes 1 MB of code, and the rest is for the notebook and the answers.
MOST_BYTES = 850_000

_GUIDE = """\
**On Colab.** Run the next cell first, and again whenever the runtime has restarted. It installs \
nothing.
To hand in, choose *File → Download → Download .ipynb*.
"""
_EARLIER = """
Some experiments use your earlier answers. Download those notebooks in the same way, and drag them \
into the *Files* pane on the left, which Colab empties when the runtime ends. Your marks do not \
depend on it.
"""
_MISSING = """
Too large to be packed here: {}. Drag each from the handout into the *Files* pane on the left.
"""
_UNPACK = """\
# @title Run this cell first: it unpacks the checks and sliders
def _unpack(packed):
    import base64, io, pathlib, sys, tempfile, zipfile

    home = tempfile.mkdtemp(prefix="course-")
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as archive:
        for name in archive.namelist():
            if name.startswith(("course_utils/", "lessons/")):
                archive.extract(name, home)
            elif not pathlib.Path(name).exists():
                archive.extract(name)
    sys.path.insert(0, home)
    from course_utils import lessons

    lessons.use(pathlib.Path(home))
    print("Ready.")


_unpack("{}")"""


def editions_of(released: Files, package: Files) -> Files:
    """Return the Colab edition of each released notebook, by its path in the handout."""
    beside = {name: data for name, data in released.items() if not name.endswith(".ipynb")}
    made = {name: _edition(released[name], package | beside) for name in released.keys() - beside}
    return {f"{FOLDER}/{name}": data for name, data in sorted(made.items()) if data}


def _edition(released: bytes, files: Files) -> bytes:
    """Return one notebook's edition, or nothing if even its lessons are too large."""
    notebook = nbformat.reads(released.decode(), 4)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    words = set(re.findall(r"\w+", code))
    files = {name: data for name, data in files.items() if _is_needed(name, data, words)}
    # Data files give way, the largest first.
    spare = [name for name in files if not name.startswith(("course_utils/", "lessons/"))]
    spare.sort(key=lambda name: len(files[name]))
    missing: list[str] = []
    while len(packed := base64.b64encode(zipped(files)).decode()) > MOST_BYTES:
        if not spare:
            return b""
        missing.append(spare.pop())
        del files[missing[-1]]

    guide = _GUIDE + (_EARLIER if re.search(r"\bearlier\.\w", code) else "")
    guide += _MISSING.format(", ".join(f"`{name}`" for name in missing)) if missing else ""
    folded = {"cellView": "form", "jupyter": {"source_hidden": True}}  # For Colab, and JupyterLab.
    notebook.cells[:0] = [
        nbformat.v4.new_markdown_cell(guide.strip(), id="colab-guide"),
        nbformat.v4.new_code_cell(_UNPACK.format(packed), id="colab-unpack", metadata=folded),
    ]
    return editions.as_bytes(notebook)


def _is_needed(name: str, data: bytes, words: set[str]) -> bool:
    """Recordings are large, so one is needed only if the code names its explorer or an exercise."""
    if explorer := re.fullmatch(r"(.*/)?lessons/.+/explorer_(\w+)\.npz", name):
        return explorer[2] in words
    if re.fullmatch(r"course_utils/lessons/[^/]+\.json", name):
        return not words.isdisjoint(json.loads(data)["exercises"])
    return True
