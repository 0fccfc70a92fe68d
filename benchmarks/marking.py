"""How long a marker waits at 10 and at 1,000 students, and how well and fast copies are found.

python benchmarks/marking.py [STUDENTS ...]
"""

import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

import essays  # noqa: E402
from browser import CHROMIUM  # noqa: E402
from coursework import NOTEBOOKS, command, run  # noqa: E402
from written import INDEPENDENT, babbled, reworded  # noqa: E402

from course_utils.marking import copies  # noqa: E402

PRESSES = 100
# From Enter until the next answer has been laid out.
ONE_MARK = """async () => {
    const press = key => document.body.dispatchEvent(
        new KeyboardEvent("keydown", { key, code: "", bubbles: true }));
    press("1");
    await queue;
    const start = performance.now();
    press("Enter");
    await queue;
    document.body.offsetHeight;
    const took = performance.now() - start;
    press("u");
    press("ArrowRight");
    await queue;
    return took;
}"""


def graded_class(root: Path, students: int) -> None:
    """Grade a class in which the last student has copied from the first."""
    assignment = essays.new_course(root)
    texts = [babbled(essays.ANSWERS, number) for number in range(students - 1)]
    texts.append(reworded(texts[0], 0.1, random.Random(0)))
    for number, text in enumerate(texts):
        essays.hand_in(assignment, f"s{number:04}", why=f"{text} So $x_{{{number}}} = 0$.")
    run(root, "optcourse", "grade", "--no-feedback")


def marking(root: Path, browser: Browser) -> str:
    start = time.perf_counter()
    line = command("optcourse", "mark", "--no-browser")
    with subprocess.Popen(line, cwd=root, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = browser.new_page()
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            page.wait_for_selector("body[aria-busy=false]", timeout=300_000)
            first = time.perf_counter() - start
            waits = sorted(page.evaluate(ONE_MARK) for _ in range(PRESSES))
        finally:
            server.terminate()
    return (
        f"first answer after {first:.1f} s; the next in {statistics.median(waits):.0f} ms "
        f"(95% within {waits[int(0.95 * PRESSES) - 1]:.0f} ms)"
    )


def finding(root: Path) -> str:
    start = time.perf_counter()
    named = sorted(set(re.findall(r"\bs\d{4}\b", run(root, "optcourse", "copies"))))
    return f"copies in {time.perf_counter() - start:.1f} s, naming {', '.join(named)}"


def accuracy() -> None:
    quoted = {run for notebook in NOTEBOOKS for run in copies.given(notebook)}

    def named(texts: list[str]) -> int:
        groups = copies.groups({f"s{n}": text for n, text in enumerate(texts)}, quoted)
        return len({who for group in groups for m in group for who in (m.student, m.other)})

    sets = INDEPENDENT.values()
    print(f"Independent answers named: {sum(map(named, sets))} of {sum(map(len, sets))}")
    rng = random.Random(0)
    originals = [text for texts in sets for text in texts if len(text.split()) >= 30] * 10
    for share in (0, 0.1, 0.2, 0.3):
        found = statistics.fmean(named([t, reworded(t, share, rng)]) > 0 for t in originals)
        print(f"Copies found, sentences shuffled and {share:.0%} of words changed: {found:.0%}")

    classes = [[babbled(texts, number) for number in range(1000)] for texts in sets]
    made = time.process_time()
    wrongly, each = sum(map(named, classes)), (time.process_time() - made) / len(classes)
    print(f"Random walks over those answers named: {wrongly} of 3,000, in {each:.1f} s a question")


def main() -> None:
    accuracy()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        for students in map(int, sys.argv[1:] or (10, 1000)):
            with tempfile.TemporaryDirectory() as folder:
                graded_class(root := Path(folder), students)
                print(f"{students} students: {marking(root, browser)}; {finding(root)}", flush=True)


if __name__ == "__main__":
    main()
