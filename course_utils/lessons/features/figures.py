"""The still figure of notebook 8."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np

from course_utils.plots import look
from course_utils.plots.picture import Picture, take


@look.applied()
def stairs(runs: Mapping[str, np.ndarray], levels: np.ndarray) -> Picture:
    """Draw the losses of each run, over a dotted line for the level of 0, 1, … units."""
    figure = look.new_figure(720, 340)
    (axes,) = look.row(figure, 1)
    axes.set(xlabel="step", ylabel="loss f")
    for level in levels:
        axes.axhline(level, color=look.GREY, linestyle=":", linewidth=1.1)
    names = axes.secondary_yaxis("right")
    names.set_ticks(levels, [f"{j} unit{'' if j == 1 else 's'}" for j in range(len(levels))])
    names.spines[:].set_visible(False)
    for (label, losses), style in zip(runs.items(), cycle(look.SERIES)):
        axes.plot(losses, label=label, markevery=0.15, **style)
    figure.legend(loc="outside lower center", ncols=len(runs))
    return take(figure, f"The loss against the step, and the levels of PCA: {'; '.join(runs)}.")
