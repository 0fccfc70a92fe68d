"""How many of the bank's wrong answers get a specific diagnosis, and what a passing check costs.

    python benchmarks/diagnoses.py [--show examples|shipped] [--bank FOLDER] [NOTEBOOK ...]

Each exercise is checked twice: from its example calls alone, as an author's is who edits only the
notebook, and as shipped. A diagnosis counts as specific if it says more than that a result is
wrong. Whether it is true takes a reader: --show prints each one below the mistake that was made.
"""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

import bank  # noqa: E402

from course_utils.authoring import measuring, recording  # noqa: E402
from course_utils.checks import recordings  # noqa: E402
from course_utils.checks.examine import examine  # noqa: E402
from course_utils.course import notebook as sources  # noqa: E402

# These say where a result is wrong, but not how.
VAGUE = {"example", "region", "setting"}


def from_examples(notebook, shipped):
    """Record the notebook anew, as if each exercise had its examples and nothing else."""
    namespace, recorded = recording.solutions(notebook), {}
    setup = notebook.having("setup")[0].source
    for cell in notebook.having("answer"):
        if shipped[cell.name].examples:
            namespace[cell.name].__doc__ += "\n\n" + shipped[cell.name].exercise.examples
            entry = measuring.entry(cell, namespace, ROOT, "", setup)
            recorded[cell.name] = recordings.parse(cell.name, entry, ROOT, setup)
    return recorded


def kinds(notebook, recorded, answers, show):
    """Yield the kind of diagnosis that each answer to this notebook gets."""
    for answer in answers:
        if answer.exercise in recorded:
            namespace = recording.solutions(notebook) | {"__name__": "__main__"}
            for cell in notebook.having("answer"):
                exec(answer.source if cell.name == answer.exercise else cell.source, namespace)
            failure = examine(recorded[answer.exercise], namespace[answer.exercise])
            if answer.is_right:
                assert not failure, f"{answer.name} is right, but is told: {failure.setback}"
                continue
            if show:
                print(f"{answer.name}: {answer.mistake}")
                print(f"    [{failure.kind}] {failure.setback}" if failure else "    [passes]")
            yield failure.kind if failure else "passes"


def cost(notebook, shipped):
    """Return the calls and the CPU seconds that the notebook's checks take when they pass."""
    namespace, calls = recording.solutions(notebook), Counter()
    start = time.process_time()
    for name in filter(lambda name: not shipped[name].is_challenge, shipped):

        def counted(*args, name=name, **kwargs):
            calls[name] += 1
            return namespace[name](*args, **kwargs)

        assert not examine(shipped[name], counted)
    return calls.total(), time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("notebooks", nargs="*", help="the start of a name, such as 02")
    parser.add_argument("--show", choices=["examples", "shipped"], help="print these diagnoses")
    parser.add_argument("--bank", type=Path, help="another folder of answers")
    options = parser.parse_args()
    answers = bank.ALL
    if options.bank:
        answers = [
            each for path in sorted(options.bank.rglob("*.py")) for each in bank.answers_in(path)
        ]

    counts = {"examples": Counter(), "shipped": Counter()}
    folders = sorted(ROOT.glob("source/*/"), reverse=True)
    for notebook in [each for folder in folders for each in sources.load(folder)]:
        if notebook.name.startswith(tuple(options.notebooks) or ""):
            shipped = recordings.shipped()[notebook.name]
            bare = from_examples(notebook, shipped)
            for way, recorded in [("examples", bare), ("shipped", {n: shipped[n] for n in bare})]:
                counts[way].update(kinds(notebook, recorded, answers, options.show == way))
            calls, seconds = cost(notebook, shipped)
            print(f"{notebook.name}: passing takes {calls} calls and {1000 * seconds:.0f} ms")
    for way, count in counts.items():
        vague = sum(count[kind] for kind in VAGUE)
        specific = count.total() - vague - count["passes"]
        print(
            f"{way}: of {count.total()} wrong answers, {specific} ({specific / count.total():.0%}) "
            f"are specific, {vague} vague, and {count['passes']} pass. {dict(count.most_common())}"
        )


if __name__ == "__main__":
    main()
