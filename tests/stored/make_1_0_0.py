"""Make course-1.0.0.tar.xz with version 1.0.0 itself: `python make_1_0_0.py CHECKOUT_OF_1.0.0`.

The three students are made up. Aa solves all five notebooks, Bb is late and makes mistakes in two,
and Cc solves the first and waits for marks. `grades.csv` is what that version exported at the end.
"""

import ast
import json
import os
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from nbgrader.api import Gradebook

OLD = Path(sys.argv[1]).resolve()


def optcourse(folder, *args):
    program = "import sys, course_utils.cli as cli; sys.exit(cli.main())"
    environment = os.environ | {"PYTHONPATH": str(OLD)}
    subprocess.run([sys.executable, "-c", program, *args], cwd=folder, env=environment, check=True)


def worked(release, sample=None):
    """Return a release with a sample's functions, or else the right ones, and written answers."""
    notebook = json.loads(release.read_bytes())
    cells = json.loads((OLD / "source/optimization" / release.name).read_bytes())["cells"]
    code = {c["id"]: re.sub(r".*### \w+ SOLUTION\n?", "", "".join(c["source"])) for c in cells}
    if sample:
        text = (OLD / "samples" / sample).read_text("utf-8")
        functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
        code = {node.name: ast.get_source_segment(text, node) for node in functions}
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("solution"):
            written = f"My answer to {cell['id']}: it is stable while $\\alpha < 2/L$."
            is_code = cell["cell_type"] == "code"
            cell["source"] = code.get(cell["id"], cell["source"]) if is_code else written
    return json.dumps(notebook, indent=1)


def anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


with tempfile.TemporaryDirectory() as temporary:
    optcourse(temporary, "init", "course")
    root = Path(temporary, "course")
    with (root / "nbgrader_config.py").open("a") as config:
        config.write("\nc.Grader.seconds = 6.0\n")
    releases = sorted(root.glob("release/optimization/*.ipynb"))
    with zipfile.ZipFile(download := Path(temporary, "submissions.zip"), "w") as archive:
        for number, release in enumerate(releases):
            archive.writestr(f"aaa_101_{9000 + number}_{release.name}", worked(release))
        for number, sample in enumerate(["sample_a.py", "sample_b.py"]):
            name = f"bbb_LATE_102_{9100 + number}_{releases[number].name}"
            archive.writestr(name, worked(releases[number], sample))
        archive.writestr("ccc_103_9200_my first notebook.ipynb", worked(releases[0]))
    optcourse(root, "import", "../submissions.zip")
    optcourse(root, "grade")

    with Gradebook(f"sqlite:///{root}/gradebook.db") as book:  # As Formgrader marks.
        for student, share in [("aaa-101", 1.0), ("bbb-102", 0.5)]:
            for notebook in book.find_submission("optimization", student).notebooks:
                for grade in notebook.grades:
                    if grade.needs_manual_grade:
                        grade.manual_score = share * grade.max_score
                        grade.needs_manual_grade = False
        first = book.find_submission_notebook(releases[0].stem, "optimization", "bbb-102")
        written = {grade.name: grade for grade in first.grades if grade.manual_score is not None}
        written[min(written)].extra_credit = 0.25
        comment = next(each for each in first.comments if each.name == min(written))
        comment.manual_comment = "Say what $L$ is."
        book.db.commit()
    optcourse(root, "grade")
    optcourse(root, "export", "-o", "grades.csv")

    with tarfile.open(Path(__file__).with_name("course-1.0.0.tar.xz"), "w:xz") as archive:
        archive.add(root, "course", filter=anonymous)
