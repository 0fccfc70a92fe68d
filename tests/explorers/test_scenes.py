"""Every shipped scene, with right answers and wrong ones; and a scene of an author's own."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from cvxopt import matrix, solvers

from course_utils import datasets, explorers, guard, lessons, reference
from course_utils.explorers import Slider, stills, trials
from course_utils.explorers.canvas import Canvas
from course_utils.lessons.qp import explorers as qp

every_scene = pytest.mark.parametrize("scene", explorers.scenes(), ids=lambda scene: scene.name)


def tried(scene, position=None, **replaced):
    return trials.Trials(scene, vars(reference) | replaced).at(position or scene.start)


def spoiled(name, spoil):
    def function(*arguments):
        result = getattr(reference, name)(*arguments)
        if name == "minimize_lbfgs":
            result.x = spoil(result.x)
            return result
        return tuple(map(spoil, result)) if isinstance(result, tuple) else spoil(result)

    return function


@every_scene
def test_right_answers_agree_with_the_recording_at_both_ends(scene):
    for position in scene.positions()[0], scene.positions()[-1]:
        trial = tried(scene, position)
        assert trial.both.yours.keys() == scene.parts.keys()
        assert not trial.setbacks and not trial.differing
    assert scene.file.stat().st_size < 500_000


@every_scene
@pytest.mark.filterwarnings("error")
def test_each_slider_moves_the_picture_and_wrong_numbers_of_any_size_can_be_shown(scene):
    canvas, start = Canvas(scene), scene.start

    def pixels(position, yours):
        both = explorers.Comparison(scene.expected(position), yours)
        return canvas.draw(both, position).tobytes()

    for axis, slider in enumerate(scene.sliders):
        ends = [(*start[:axis], i, *start[axis + 1 :]) for i in (0, len(slider.values) - 1)]
        assert pixels(ends[0], {}) != pixels(ends[1], {})
    for factor in 0, -1, 1e300:
        wrong = {name: factor * scene.expected(start)[name] for name in scene.parts}
        parts = {name: lambda *_, array=array: array for name, array in wrong.items()}
        known = trials.Trials(replace(scene, parts=parts), vars(reference))
        assert known.at(start).differing and known.numbers(start).keys() == scene.numbers.keys()
        pixels(start, wrong)


@pytest.mark.parametrize("name", ["armijo", "nu_property", "race"])
@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda result: result * np.nan, "NaN"),
        (lambda result: np.array([result, result]), "shape"),
        (lambda result: None, "None"),
        (lambda result: 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_fault_in_any_function_is_a_sentence_that_names_it(name, spoil, words):
    scene = getattr(explorers, name)
    for function in scene.functions:
        sentence = str(tried(scene, **{function: spoiled(function, spoil)}).setbacks[0])
        assert sentence.startswith(function) and words in sentence


def test_a_solver_that_returns_its_start_does_not_agree():
    for scene in explorers.race, explorers.detector:
        assert tried(scene, minimize_lbfgs=spoiled("minimize_lbfgs", np.zeros_like)).differing


def test_the_race_shows_whichever_solvers_exist():
    trial = tried(explorers.race, gradient_descent=None, smooth_ocsvm_hessian=None)
    assert set(trial.both.yours) == {"backtracking", "with doubling", "L-BFGS-B"}


def test_doubling_makes_up_most_of_what_a_sharp_corner_costs_backtracking():
    found = explorers.race.expected((0,))
    plain, doubled = (found[n][-1] - found["minimum"] for n in ("backtracking", "with doubling"))
    assert 0 < doubled < plain / 20


def test_the_nu_property_is_counted_right_at_cvxopts_default_tolerance():
    X = datasets.cloud()
    n, quiet = len(X), {"show_progress": False}
    for i, nu in enumerate(qp.nu_property.sliders[0].values):
        x = np.ravel(solvers.qp(*map(matrix, reference.primal_qp(X, nu)), options=quiet)["x"])
        bounds = np.vstack([-np.eye(n), np.eye(n)]), np.repeat([0, 1 / (n * nu)], n)
        dual = X @ X.T, np.zeros(n), *bounds, np.ones((1, n)), np.ones(1)
        alpha = np.ravel(solvers.qp(*map(matrix, dual), options=quiet)["x"])
        outliers, support = qp.outliers(x[2:-1]), qp.support(alpha, nu)
        assert n * nu - 3 < outliers.sum() <= n * nu <= support.sum() < n * nu + 3
        assert support[outliers].all()
        expected, agree = explorers.nu_property.expected((i,)), qp.nu_property.agree
        assert agree["dual"](alpha, expected["dual"])
        assert agree["primal"](np.roll(x, 1), expected["primal"])


def test_a_still_has_panels_keys_and_numbers_in_both_themes():
    scene = explorers.detector
    light, dark = (stills.still(scene, scene.start, dark) for dark in (False, True))
    assert [panel.image.size for panel in light.panels] == [(600, 600)] * 3
    corners = [picture.panels[0].image.getpixel((0, 0)) for picture in (light, dark)]
    assert corners == [(255, 255, 255), (17, 17, 17)]
    assert light.numbers == {"false alarms": "16 of 78", "misses": "0 of 1619", "AUC": "0.995"}
    assert "this threshold" in [key.words for key in light.keys]
    assert stills.describe(scene, scene.start).endswith("At outlier share ν = 0.1, threshold = 0.")
    assert stills.DARK_FILTER in Path(stills.__file__).with_name("explorer.css").read_text("utf-8")


def test_the_documented_explorer_works_from_a_course_folder(tmp_path, monkeypatch):
    def soft_threshold(x, t):
        return np.sign(x) * (np.abs(x) - t).clip(0)

    manual = (Path(__file__).parents[2] / "docs/explorers.md").read_text("utf-8")
    (module := tmp_path / "lessons/lasso/explorers.py").parent.mkdir(parents=True)
    code = re.search(r"(?s)```python\n(.*?)```", manual)[1]
    module.write_text(f"{code}\nhuber = threshold\n", "utf-8")
    monkeypatch.setattr(lessons, "own", None)
    lessons.use(tmp_path)
    scene = explorers.threshold
    with pytest.raises(guard.Setback, match="`optcourse build` records it"):
        scene()
    np.savez(scene.file, **scene.record({"soft_threshold": soft_threshold}))
    assert scene.file.parent == explorers.huber.file.parent == module.parent
    assert "✓" in scene(soft_threshold).status.value
    assert "✗" in scene(lambda x, t: x * (np.abs(x) > t)).status.value


def test_an_authors_mistakes_are_named():
    scene, many = explorers.detector, Slider("k", range(100), 0)
    for mistake, words in [
        (lambda: Slider("t", (1, 2), 3), "not in its values"),
        (lambda: replace(scene, sliders=scene.sliders[::-1]), "must come last"),
        (lambda: replace(scene, sliders=[many, many]), "10000 positions"),
        (lambda: replace(scene, agree={"score": np.allclose}), "score, which is not a part"),
        (lambda: explorers.step_sizes, "no explorer step_sizes. There are: armijo"),
    ]:
        with pytest.raises((ValueError, AttributeError), match=words):
            mistake()
