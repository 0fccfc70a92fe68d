"""What passes its check in a real kernel is judged in that same state.

benchmarks/kernel_campaign.py tries many more seeds.
"""

import pytest
from honest_edits import compare


@pytest.mark.parametrize("seed", [0, 1, 3])
def test_the_grader_agrees_with_a_kernel_on_honest_edits(seed, tmp_path):
    ticks, faults = compare(seed, tmp_path)
    assert ticks and not faults
