"""The still figures of the quadratic program and its dual."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from course_utils.plots import look
from course_utils.plots.picture import Picture, take
from course_utils.plots.svm import draw_samples


@look.applied()
def qp_blocks(P: np.ndarray, G: np.ndarray, d: int) -> Picture:
    """Draw the signs of the entries of P and G, whose columns are w (d of them), ξ and ρ."""
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    # One is dark and one is light, for those who cannot tell the hues apart.
    colours = {"negative": "#f3b469", "zero": "white", "positive": look.BLUE, "NaN": look.INK}
    figure = look.new_figure(720, 400)
    matrices = {"P": np.asarray(P, dtype=float), "G": np.asarray(G, dtype=float)}
    for axes, (name, matrix) in zip(look.row(figure, 2), matrices.items(), strict=True):
        rows, columns = matrix.shape
        signs = np.nan_to_num(np.sign(matrix), nan=2)
        palette = ListedColormap(list(colours.values()))
        axes.imshow(signs, palette, vmin=-1.5, vmax=2.5, interpolation="nearest")
        if max(rows, columns) <= 40:
            axes.hlines(np.arange(rows) - 0.5, -0.5, columns - 0.5, look.FAINT, linewidth=0.5)
            axes.vlines(np.arange(columns) - 0.5, -0.5, rows - 0.5, look.FAINT, linewidth=0.5)
        if max(rows, columns) <= 24:
            for (i, j), sign in np.ndenumerate(signs):
                words, colour = {1: ("+", "white"), -1: ("−", look.INK)}.get(sign, ("", "none"))
                axes.text(j, i, words, color=colour, ha="center", va="center_baseline")
        edges = np.array([0, d, columns - 1, columns]) - 0.5
        axes.vlines(edges[1:3], -0.5, rows - 0.5, look.INK, linewidth=1.5)
        axes.set_xticks([(a + b) / 2 for a, b in pairwise(edges)], ["w", "ξ", "ρ"])
        axes.tick_params("x", length=0, labelsize=12, labelcolor=look.INK)
        axes.set_yticks([0, rows - 1], ["1", str(rows)])
        axes.set(title=f"{name}, {rows} × {columns}", xlabel="columns", ylabel="row", anchor="N")
        axes.spines[:].set_visible(True)
    if not any(np.isnan(matrix).any() for matrix in matrices.values()):
        del colours["NaN"]
    keys = [Patch(facecolor=colours[name], edgecolor=look.GREY, label=name) for name in colours]
    figure.legend(handles=keys, loc="outside lower center", ncols=4, handlelength=1.2)
    return take(figure, "The signs of the entries of P and G, in column blocks for w, ξ and ρ.")


@look.applied()
def shrinking_hull(X: np.ndarray, nus: Sequence[float]) -> Picture:
    """Draw, for each ν, the averages of points in the plane that the dual allows, and its w."""
    figure = look.new_figure(900, 300)
    turn = np.linspace(0, 2 * np.pi, 1441)
    ranked = X[np.argsort(np.column_stack([np.cos(turn), np.sin(turn)]) @ X.T)]
    for axes, nu in zip(look.row(figure, len(nus), sharey=True), nus, strict=True):
        # The average that reaches furthest in a direction fills the caps of the furthest points.
        corners = np.clip(len(X) * nu - np.arange(len(X)), 0, 1) / (len(X) * nu) @ ranked
        edges = np.linspace(corners[:-1], corners[1:], 50).reshape(-1, 2)
        w = edges[np.hypot(*edges.T).argmin()]
        keys: list[Any] = draw_samples(axes, X, look.GREY)
        keys += axes.fill(*corners.T, facecolor=f"{look.BLUE}40", edgecolor=look.BLUE, zorder=3)
        keys += axes.plot([0, w[0]], [0, w[1]], "D-", color=look.RED, markevery=[1], zorder=4)
        axes.set_title(f"nν = {len(X) * nu:g}: ‖w‖ = {np.hypot(*w):.2f}")
        axes.label_outer()
    names = ["samples", "origin", "allowed averages", "w, the nearest of them"]
    figure.legend(keys, names, loc="outside lower center", ncols=4)
    titles = "; ".join(axes.get_title() for axes in figure.axes)
    return take(figure, f"The averages that the dual allows shrink as ν grows. {titles}.")
