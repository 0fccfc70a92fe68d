"""The still figures of subgradients and the p-norm SVM."""

from __future__ import annotations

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
