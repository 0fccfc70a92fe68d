"""What an instructor waits for between the LMS and the course folder, in seconds.

python benchmarks/lms.py [STUDENTS ...]
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from classes import canvas_download
from coursework import run

STEPS = {
    "`import`": "import ../download.zip",
    "`import`, nothing new": "import ../download.zip",
    "": "grade --no-feedback",
    "`export`": "export -o ../grades.csv",
    "`export --template`": "export --template ../gradebook.csv -o ../upload.csv",
    "`feedback`": "feedback -o ../feedback.zip",
}


def measure(folder: Path, students: int) -> None:
    canvas_download(folder / "download.zip", students)
    rows = ["Student,ID,Optimization (5501)", "Points Possible,,100"]
    rows += [f"Student,{40000 + number}," for number in range(students)]
    (folder / "gradebook.csv").write_text("\n".join(rows), encoding="utf-8")
    run(folder, "optcourse", "init", "course")
    for name, line in STEPS.items():
        began, before = time.perf_counter(), os.times()
        run(folder / "course", "optcourse", *line.split())
        wall, cpu = time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])
        if name:
            print(f"| {name} | {students} | {wall:.1f} | {cpu:.1f} |", flush=True)


if __name__ == "__main__":
    print("| Command | Students | Seconds | CPU seconds |\n|---|--:|--:|--:|")
    for size in map(int, sys.argv[1:] or (30, 1000)):
        with tempfile.TemporaryDirectory() as temporary:
            measure(Path(temporary), size)
