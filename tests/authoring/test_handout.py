"""What students get, by handout and by exchange."""

import json
import re
import shutil
import tomllib
import zipfile

import pytest
import yaml
from coursework import ROOT, save
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeError, ExchangeFactory

from course_utils.authoring import handout
from course_utils.authoring.files import files_in
from course_utils.authoring.history import Record
from course_utils.course.folder import Course
from course_utils.course.settings import read_config


def test_each_week_has_a_folder_and_a_guide_of_its_own(course, optcourse):
    assert "week1, week2" in optcourse("handout", "-o", "all.zip", ok=False)
    save(course, "1,2", "source/week2/points.csv")
    save(course, "1,2", "release/week2/points.csv")
    optcourse("handout", "--assignment", "week2", "-o", "week2.zip")
    with zipfile.ZipFile(course / "week2.zip") as archive:
        names, guide = archive.namelist(), archive.read("week2/README.md").decode()
    assert all(name.startswith("week2/") and "double" not in name for name in names)
    assert {"week2/points.csv", "week2/lessons/02_triple.json"} < set(names)
    assert "| `02_triple.ipynb` | Tripling | 1 | 1 | 4 |" in guide and "double" not in guide


def hand_out(course, optcourse, route):
    """Return the words with which week 1 is refused."""
    if route == "handout":
        return optcourse("handout", "--assignment", "week1", "-o", "week1.zip", ok=False)
    config = read_config(course)
    config.Exchange.root = str(course.parent / "exchange")
    directory = CourseDirectory(config=config, root=str(course), assignment_id="week1")
    with pytest.raises(ExchangeError) as refusal:
        ExchangeFactory(config=config).ReleaseAssignment(coursedir=directory, config=config).start()
    return str(refusal.value)


@pytest.mark.parametrize("route", ["handout", "exchange"])
@pytest.mark.parametrize("fault", ["edited", "leaking", "foreign", "recording"])
def test_a_stale_or_leaking_release_never_goes_out(course, optcourse, edit, route, fault):
    source, built = course / "source/week1", course / "release/week1"
    if fault == "edited":
        edit(source, "Read on", "Go on")
    elif fault == "leaking":
        shutil.copy(source / "01_double.ipynb", built)
    elif fault == "foreign":
        save(built, "def double(x): ...", "reference/mine.py")
    else:
        for folder in (source, built):
            save(folder, {"setup": "", "exercises": {}}, "lessons/01_double.json")
    assert "Run `optcourse build" in hand_out(course, optcourse, route)
    assert not [*course.glob("*.zip"), *course.parent.glob("exchange/**/*.ipynb")]


def test_the_exchange_gets_the_release_with_its_lessons(course):
    config = read_config(course)
    config.Exchange.root = str(course.parent / "exchange")
    directory = CourseDirectory(config=config, root=str(course), assignment_id="week1")
    ExchangeFactory(config=config).ReleaseAssignment(coursedir=directory, config=config).start()
    (outbound,) = course.parent.glob("exchange/*/outbound/week1")
    assert set(files_in(outbound)) == {"01_double.ipynb", "lessons/01_double.json"}
    assert Record.read(course).given == ["week1"]


@pytest.mark.parametrize("name", [path.name for path in ROOT.glob("source/*")])
def test_a_shipped_handout_holds_no_solution_test_or_rubric(name):
    def squeezed(text):
        return "".join(text.split())

    course = Course.open(ROOT)
    files, texts = handout.files(course.one(name)), []
    for path, data in files.items():
        assert not re.search("reference|grading|authoring|classroom|bank|cli/", path)
        if path.endswith(".ipynb"):
            texts += ["".join(each["source"]) for each in json.loads(data)["cells"]]
        elif not path.endswith(".npz"):
            texts.append(data.decode())
    everything = squeezed("".join(texts))

    notebooks = course.one(name).notebooks
    secrets = [
        line
        for notebook in notebooks
        for each in notebook.having("answer", "test", "written")
        for line in set(each.source.split("\n")) - set(each.released.split("\n"))
        if len(squeezed(line)) > 32 and "import" not in line
    ]
    assert len(secrets) > 30 * len(notebooks)
    assert [line for line in secrets if squeezed(line) in everything] == []
    code = "".join(data.decode() for path, data in files.items() if path.endswith(".py"))
    exercises = {name for notebook in notebooks for name in notebook.exercises}
    assert not set(re.findall(r"def (\w+)", code)) & exercises


@pytest.mark.parametrize("folder", [ROOT, ROOT / "course_utils/authoring/handout_files"])
def test_pip_and_conda_install_the_same(folder):
    pip = tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    conda = yaml.safe_load((folder / "environment.yml").read_text("utf-8"))["dependencies"]
    names = {re.sub("-base|-python", "", str(name).replace("_", "-")) for name in conda}
    left_to_pip = (folder / "environment.yml").read_text("utf-8").partition("- pip:")[2]
    assert all(re.match(r"[\w-]+", each)[0] in left_to_pip for each in set(pip) - names)
