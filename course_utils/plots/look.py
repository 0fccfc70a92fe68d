"""The look that all figures and explorers share."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure, FigureBase

# Okabe and Ito's colours, which stay distinct under every common colour blindness.
BLUE, RED, GREEN, PINK, AMBER = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00"
INK, GREY, FAINT = "#22262b", "#6b727a", "#c9ced4"

# Each series differs in dash and marker too, so that colour is never the only cue.
SERIES: tuple[dict[str, Any], ...] = (
    {"color": BLUE, "linestyle": "-", "marker": "o"},
    {"color": RED, "linestyle": "--", "marker": "s"},
    {"color": GREEN, "linestyle": "-.", "marker": "^"},
    {"color": PINK, "linestyle": (0, (3, 1)), "marker": "D"},
    {"color": AMBER, "linestyle": (0, (6, 2)), "marker": "v"},
    {"color": INK, "linestyle": ":", "marker": "P"},
)

DPI = 100
# Pixels in a picture for each pixel on the page: sharp on a dense screen.
DENSITY = 2

_SETTINGS: dict[str, Any] = {
    # Opaque, because a picture cannot know whether the page behind it is light or dark.
    "figure.facecolor": "white",
    "figure.constrained_layout.w_pad": 0.08,
    "figure.constrained_layout.h_pad": 0.07,
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,
    "axes.titlesize": 10.5,
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e9ecef",
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "legend.handlelength": 2.6,
    "lines.linewidth": 1.7,
    "lines.markersize": 4.5,
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@contextmanager
def applied() -> Iterator[None]:
    """Draw in the course's look, whatever style the notebook has chosen for its own figures."""
    from matplotlib import style

    with style.context(["default", _SETTINGS]):
        yield


def new_figure(width: float, height: float, *, fit: bool = True) -> Figure:
    """Return a figure of that many pixels, unknown to pyplot. `fit` makes room for the labels."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = Figure((width / DPI, height / DPI), DPI, layout="constrained" if fit else None)
    FigureCanvasAgg(figure)
    return figure


def number(value: float, digits: int = 3) -> str:
    """Write a number with a real minus sign, and a power of ten where it is long."""
    plain = f"{value:.{digits - 1}e}" if 0 < abs(value) < 1e-3 else f"{value + 0.0:.{digits}g}"
    mantissa, _, exponent = plain.partition("e")
    if exponent and 0 < int(exponent) < 5:
        mantissa = f"{float(f'{mantissa}e{exponent}'):.0f}"
    elif exponent:
        power = "10" + str(int(exponent)).translate(_SUPERSCRIPTS)
        mantissa = power if float(mantissa) == 1 else f"{float(mantissa):g}×{power}"
    return mantissa.replace("-", "−")


def label(axes: Axes, xlabel: str, ylabel: str, *, logx: bool = False, logy: bool = False) -> None:
    """Give a panel its labels, scales and grid."""
    axes.set(xlabel=xlabel, ylabel=ylabel)
    axes.grid(True)
    if logx:
        axes.set_xscale("log")
        _plain_log_ticks(axes.xaxis)
    if logy:
        axes.set_yscale("log")
        _plain_log_ticks(axes.yaxis)


def _plain_log_ticks(axis: Axis) -> None:
    # Matplotlib's own labels need its TeX parser, which is slow to start and not thread-safe.
    from matplotlib.ticker import NullLocator

    axis.set_major_formatter(lambda value, _: number(value, 4))
    axis.set_minor_locator(NullLocator())


def remark(axes: Axes, words: str, height: float = 0.5) -> None:
    """Say in a panel why it lacks what it should show."""
    box = {"facecolor": "white", "edgecolor": FAINT, "boxstyle": "round,pad=0.5", "alpha": 0.93}
    axes.text(0.5, height, words, transform=axes.transAxes, ha="center", va="center", bbox=box)


def row(figure: FigureBase, count: int, **options: Any) -> list[Axes]:
    """Return `count` panels side by side."""
    return list(figure.subplots(1, count, squeeze=False, **options)[0])
