"""The still figures of the smooth one-class SVM."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from course_utils.plots import look
from course_utils.plots.picture import Picture, take
from course_utils.plots.svm import ANOMALOUS_SIDE, draw_samples, half_plane


@look.applied()
def boundaries(models: Mapping[str, tuple[np.ndarray, np.ndarray]]) -> Picture:
    """Draw, for each title, samples X of shape (n, 2) and the line of params = [rho, w1, w2]."""
    figure = look.new_figure(min(900, 200 + 320 * len(models)), 380 if len(models) < 3 else 350)
    legend: dict[str, Any] = {}
    for axes, title in zip(look.row(figure, len(models)), models, strict=True):
        X, params = (np.asarray(array, dtype=float) for array in models[title])
        legend["samples"], legend["origin"] = draw_samples(axes, X)
        seen = np.vstack([X[np.isfinite(X).all(axis=1)], [0, 0]])
        centre, radius = (seen.max(0) + seen.min(0)) / 2, 0.58 * np.ptp(seen, axis=0).max() or 1.0
        axes.set(
            title=title, xlim=centre[0] + [-radius, radius], ylim=centre[1] + [-radius, radius]
        )
        if not np.all(np.abs(params) < 1e100):
            look.remark(axes, "no boundary:\nρ or w has diverged", 0.9)
        elif (length := np.hypot(*params[1:])) < 2e-3 * radius:
            look.remark(axes, f"no boundary: w ≈ 0\n‖w‖ = {look.number(length, 2)}", 0.9)
        else:
            corners = half_plane(params, 100 * radius + 2 * abs(params[0]) / length)
            axes.plot(*corners[:2].T, color=look.RED, linewidth=2, label="boundary ⟨w, x⟩ = ρ")
            axes.fill(
                *corners.T,
                facecolor=ANOMALOUS_SIDE,
                edgecolor="#f0cfb0",
                hatch="//",
                linewidth=0,
                label="anomalous side",
            )
        handles, labels = axes.get_legend_handles_labels()
        legend.update(zip(labels, handles, strict=True))
    figure.legend(
        legend.values(),
        legend,
        loc="outside lower center",
        ncols=4,
        columnspacing=1,
        handlelength=2,
    )
    return take(figure, f"Samples, the origin and the decision boundary: {'; '.join(models)}.")
