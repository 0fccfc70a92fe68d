"""The still figures of gradient descent."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np

from course_utils.plots import look
from course_utils.plots.picture import Picture, take


@look.applied()
def step_sizes(runs: Mapping[str, tuple[float, np.ndarray]], limit: float) -> Picture:
    """Draw each run's accepted step sizes, the trials that halving rejected, and the line 2/L.

    A run is its first trial and its accepted sizes. `limit` is 2/L.
    """
    figure = look.new_figure(720, 340)
    axes = figure.subplots()
    look.label(axes, "step", "step size α", logy=True)
    rejected = []
    for (name, (first, accepted)), style in zip(runs.items(), cycle(look.SERIES)):
        sizes = np.where((accepted > 1e-100) & (accepted < 1e100), accepted, np.nan)
        axes.plot(sizes, label=name, **style)
        for step, (trial, size) in enumerate(zip([first, *sizes], sizes, strict=False)):
            halvings = np.nan_to_num(np.round(np.log2(trial / size)))
            rejected += [(step, trial / 2**k) for k in range(int(halvings))]
    axes.plot(*np.reshape(rejected, (-1, 2)).T, "x", color=look.INK, ms=7, label="rejected trial")
    axes.axhline(limit, color=look.GREY, linestyle=":", label="2/L")
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    figure.legend(loc="outside lower center", ncols=5, handlelength=2, columnspacing=1.2)
    return take(figure, f"Accepted and rejected step sizes against the step: {'; '.join(runs)}.")
