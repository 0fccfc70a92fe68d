"""The still figures of subgradients and the p-norm SVM."""

from collections.abc import Mapping

import numpy as np

from course_utils.plots import look
from course_utils.plots.picture import Picture, take


@look.applied()
def weights(vectors: Mapping[str, np.ndarray]) -> Picture:
    """Draw, for each title, a bar for each entry of |w| / max|w|."""
    figure = look.new_figure(min(900, 160 + 240 * len(vectors)), 250)
    row = look.row(figure, len(vectors), sharey=True)
    for axes, (title, w) in zip(row, vectors.items(), strict=True):
        sizes = np.abs(np.asarray(w, dtype=float))
        places = np.arange(1, len(sizes) + 1)
        axes.set(title=title, xlabel="coordinate j", xlim=(0.3, len(sizes) + 0.7), ylim=(0, 1.05))
        axes.set_xticks(places[:: 1 + len(sizes) // 7])
        axes.grid(axis="y")
        if not np.isfinite(sizes).all():
            look.remark(axes, "w holds\ninf or NaN")
        elif not sizes.any():
            look.remark(axes, "w = 0")
        else:
            axes.bar(places, sizes / sizes.max(), color=look.BLUE)
    row[0].set_ylabel("|wⱼ| / max |w|")
    return take(figure, f"The relative size of each coordinate of w: {'; '.join(vectors)}.")


@look.applied()
def supporting_lines() -> Picture:
    """Draw lines through a smooth point and through a kink of a convex function."""
    figure = look.new_figure(900, 320)
    x = np.linspace(-1.5, 1.5, 301)
    graph = np.abs(x) + x**2 / 2
    cases = {
        "at x = 0.5: only the slope 1.5": (0.5, [1.5], 0.5),
        "at the kink: every slope from −1 to 1": (0.0, [-1, -0.5, 0, 0.5, 1], 1.7),
    }
    row = look.row(figure, 2, sharey=True)
    for axes, (title, (at, slopes, wrong)) in zip(row, cases.items(), strict=True):
        height = np.interp(at, x, graph)
        axes.set(title=title, xlabel="x", xlim=(-1.5, 1.5), ylim=(-0.9, 2.2))
        keys = axes.plot(x, graph, color=look.INK, linewidth=2.4, zorder=3)
        keys += axes.plot(x, height + np.outer(x - at, slopes), color=look.BLUE, linewidth=1.2)[:1]
        line = height + wrong * (x - at)
        keys += axes.plot(x, line, "--", color=look.RED)
        axes.fill_between(x, graph, np.maximum(line, graph), color=look.RED, alpha=0.25, lw=0)
        axes.plot(at, height, "o", color=look.INK, markersize=7, zorder=4)
    row[0].set_ylabel("f(x)")
    names = ["f(x) = |x| + x²/2", "a subgradient: never above f", "not one: above f somewhere"]
    figure.legend(keys, names, loc="outside lower center", ncols=3)
    return take(figure, "One line supports a convex graph at a smooth point, and a fan at a kink.")
