"""The still figures: they display, stay small, and survive what a wrong answer gives them."""

import base64
import io
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image
from sklearn.metrics import roc_auc_score, roc_curve

from course_utils import datasets, plots, reference
from course_utils.plots import digits, look, svm

pytestmark = pytest.mark.filterwarnings("error")

CLOUD = datasets.cloud()
FIGURES = {
    "curves": lambda v: plots.curves({"a": v * np.arange(1, 50), "b": ([1, 2], [3, v])}, "x", "y"),
    "log curves": lambda v: plots.curves(
        {"a": (np.arange(4), np.full(4, v))}, "x", "y", logx=True, logy=True, marks={"2/L": 2}
    ),
    "panels": lambda v: plots.panels({"one": {"a": [1, v, 2]}, "two": {"a": []}}, "x", "y"),
    "rows of panels": lambda v: plots.panels(
        {"one": {"a": [1, v]}, "two": {"b": [v, 2]}}, "x", ["y", "z"], rows=2
    ),
    "step_sizes": lambda v: plots.step_sizes({"a": (1.0, np.array([0.25, v, 0.1]))}, 0.3),
    "boundaries": lambda v: plots.boundaries({"a": (CLOUD, np.array([3, v, v]))}),
    "weights": lambda v: plots.weights({"a": np.full(10, v), "b": np.arange(10)}),
    "qp_blocks": lambda v: plots.qp_blocks(np.full((6, 6), v), -np.eye(6), 2),
    "images": lambda v: plots.images({"a": np.full(64, v), "b": np.arange(64) - 9}),
    "detector": lambda v: plots.detector(
        np.append(np.arange(11), v), np.arange(12) > 3, np.full(64, v), np.eye(12, 64)
    ),
}


def pixels(picture: plots.Picture) -> np.ndarray:
    return np.asarray(Image.open(io.BytesIO(picture.png)).convert("RGB"))


@pytest.mark.parametrize("value", [1.0, 0.0, 1e300, np.inf, np.nan])
@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_displays_as_a_small_png_with_alt_text(name, value):
    picture = FIGURES[name](value)
    data, metadata = DisplayFormatter().format(picture)
    assert base64.b64decode(data["image/png"]) == picture.png
    assert metadata["image/png"]["alt"] == data["text/plain"] != ""
    assert len(picture.png) < 40_000
    assert pixels(picture)[0, 0].tolist() == [255, 255, 255]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("supporting_lines", ()),
        ("shrinking_hull", (CLOUD, [0.2, 1.0])),
        ("newton_parabolas", ([1],)),
    ],
)
def test_an_illustration_is_found_in_its_lesson(name, arguments):
    picture = getattr(plots, name)(*arguments)
    assert picture.alt and (pixels(picture) < 128).any()


def test_the_hulls_nearest_point_is_the_dual_solution():
    picture = plots.shrinking_hull(CLOUD, [0.21])
    assert f"‖w‖ = {np.linalg.norm(reference.solve_primal(CLOUD, 0.21)[0]):.2f}" in picture.alt


def test_the_notebooks_own_style_neither_matters_nor_changes():
    plain = FIGURES["curves"](1.0)
    with matplotlib.rc_context({"axes.facecolor": "black", "font.size": 30}):
        assert FIGURES["curves"](1.0).png == plain.png
        assert matplotlib.rcParams["font.size"] == 30


def test_imports_are_light_and_drawing_leaves_pyplot_alone():
    script = (
        "import sys; from course_utils import explorers, plots\n"
        "heavy = {'matplotlib', 'ipywidgets', 'scipy', 'sklearn', 'cvxopt'}\n"
        "assert not heavy & set(sys.modules)\n"
        "plots.curves({'a': [1, 2]}, 'x', 'y'); explorers.race()\n"
        "assert not {'matplotlib.pyplot', 'course_utils.reference'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_roc_agrees_with_scikit_learn_when_scores_tie():
    state = np.random.RandomState(0)
    is_anomaly = state.rand(200) < 0.3
    scores = state.randint(8, size=200) + 2 * is_anomaly
    found = plots.roc(scores, is_anomaly)
    np.testing.assert_allclose(found, roc_curve(is_anomaly, scores, drop_intermediate=False)[:2])
    assert digits.area(*found) == pytest.approx(roc_auc_score(is_anomaly, scores))


@pytest.mark.parametrize("params", [(3, 1, 2), (-1, -2, 0.5), (0, 0, 1)])
def test_the_shaded_side_is_the_anomalous_one(params):
    params = np.array(params, dtype=float)
    scores = reference.anomaly_scores(params, svm.half_plane(params))
    np.testing.assert_allclose(scores[:2], 0, atol=1e-9)
    assert (scores[2:] > 0).all()


def test_a_tiny_pixel_looks_different_from_a_zero():
    zero = np.eye(1, 64)[0]
    tiny = np.where(zero == 0, 1e-12, 1.0)
    changed = pixels(plots.images({"w": zero})) != pixels(plots.images({"w": tiny}))
    assert changed.mean() > 0.2


@pytest.mark.parametrize(
    ("value", "text"),
    [(-0.0, "0"), (-0.25, "−0.25"), (1000, "1000"), (1e-4, "10⁻⁴"), (-2.5e11, "−2.5×10¹¹")],
)
def test_numbers_read_as_in_print(value, text):
    assert look.number(value) == text
