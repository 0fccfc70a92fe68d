"""Compare the grader with a real kernel on many honestly edited notebooks.

python benchmarks/kernel_campaign.py [NOTEBOOKS [FIRST_SEED]]
"""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from honest_edits import compare  # noqa: E402


def main(count: int = 200, first: int = 0) -> int:
    all_ticks = all_faults = 0
    for seed in range(first, first + count):
        with tempfile.TemporaryDirectory() as folder:
            ticks, faults = compare(seed, Path(folder))
        all_ticks, all_faults = all_ticks + ticks, all_faults + len(faults)
        print(*faults or [f"Seed {seed} agrees on {ticks} answers."], sep="\n", flush=True)
    print(f"{count} notebooks, {all_ticks} answers with a tick, {all_faults} differences.")
    return 1 if all_faults else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
