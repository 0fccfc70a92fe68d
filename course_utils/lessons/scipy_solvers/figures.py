"""The still figures of Newton's method."""

from collections.abc import Sequence

import numpy as np

from course_utils.plots import look
from course_utils.plots.picture import Picture, take


@look.applied()
def newton_parabolas(starts: Sequence[float]) -> Picture:
    """Draw √(1 + x²) with its parabola at each start, and the Newton step to its foot."""
    figure = look.new_figure(900, 320)
    x = np.linspace(-3.3, 2.3, 281)
    row = look.row(figure, len(starts), sharey=True)
    for axes, start in zip(row, starts, strict=True):
        value = np.hypot(1, start)
        slope, curvature, end = start / value, value**-3, -(start**3)
        parabola = value + slope * (x - start) + curvature / 2 * (x - start) ** 2
        foot = value + slope * (end - start) / 2
        axes.plot(x, np.hypot(1, x), color=look.INK, linewidth=2.2, label="f(x) = √(1 + x²)")
        axes.plot(x, parabola, "--", color=look.BLUE, label="the parabola")
        axes.plot(start, value, "o", color=look.BLUE, markersize=8, label="start")
        step = [end, end], [foot, np.hypot(1, end)]
        axes.plot(*step, "D:", color=look.RED, ms=7, markevery=[1], label="after one Newton step")
        title = f"from x = {look.number(start)} to x = {look.number(end)}"
        axes.set(title=title, xlabel="x", xlim=(x[0], x[-1]), ylim=(-0.2, 3.4))
    row[0].set_ylabel("f(x)")
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return take(
        figure, "Newton's step lands near the minimum from close by, and overshoots from afar."
    )
