"""What a site holds, and what writing it does to the folder."""

import base64
import html
import io
import json
import re
import shutil
import zipfile
from urllib.parse import unquote

import pytest

from course_utils.cli import main
from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.site import films
from course_utils.site.destination import LIST
from course_utils.site.publishing import publish

PAGE = "week1/a shrinking.html"


def read(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def unpacked(files):
    """Yield all names and contents, also those inside handouts and Colab editions."""
    for name, data in files.items():
        yield from (name.encode(), data)
        packed = [base64.b64decode(text) for text in re.findall(rb"UEsDB[\w+/=]{999,}", data)]
        for archive in map(zipfile.ZipFile, map(io.BytesIO, [data] if ".zip" in name else packed)):
            yield from unpacked({inner: archive.read(inner) for inner in archive.namelist()})


def holds(folder, words):
    return any(words.encode() in data for data in unpacked(read(folder)))


@pytest.fixture
def copied(site, tmp_path):
    return shutil.copytree(site, tmp_path / "site")


def test_no_solution_hidden_test_rubric_or_model_answer_is_anywhere(course, site):
    assert holds(course.root / "solutions", "SECRET")
    assert not holds(site, "SECRET")
    assert not holds(site, "course_utils/reference")


def test_a_page_has_the_stub_and_what_the_experiments_give(site):
    page = (site / PAGE).read_text("utf-8")
    assert "Move each entry of x towards zero by t." in page
    assert "shrunk to 5.5" in page
    assert page.count("would give an answer away") == 2
    assert "Why?" in page
    assert '<h2 id="The-soft-rule">' in page  # With a macro from another cell.
    for absent in ["withheld 7", "YOUR ANSWER", "Hidden test", "checks pass", "<script>doc"]:
        assert absent not in page


def test_the_front_page_is_made_of_the_settings_and_the_notebooks(site):
    page = (site / "index.html").read_text("utf-8")
    for words in ["Zeros &amp; &lt;ones&gt;", "Sums.", "Week 2", "b later", "4 points"]:
        assert words in page
    assert "Where do zeros come from?" in page
    assert "<li>count its zeros</li>" in page


def test_every_address_leads_to_a_file_or_place_of_the_site(site):
    found = set()
    for page in site.rglob("*.html"):
        for address in re.findall(r'(?:href|src)="([^"]*)"', page.read_text("utf-8")):
            path, _, place = unquote(html.unescape(address)).partition("#")
            target = (page.parent / (path.partition("?")[0] or page.name)).resolve()
            assert target.is_file(), address
            assert not place or f'id="{place}"' in target.read_text("utf-8"), address
            found.add(target.relative_to(site.resolve()).as_posix())
    assert {"week1/files/data/table.csv", "week1/week1.zip", "week2/colab/b_later.ipynb"} <= found
    assert len([name for name in found if name.startswith("static/pictures/")]) == 2


def test_a_week_that_is_no_longer_asked_for_goes_and_other_files_stay(course, copied, monkeypatch):
    theirs = {"CNAME": b"example.org", "week2/slides.pdf": b"slides", "static/logo.png": b"logo"}
    for name, data in theirs.items():
        (copied / name).write_bytes(data)
    assert holds(copied, "A LATER topic")
    monkeypatch.chdir(course.root)
    assert main(["site", "-o", str(copied), "--assignment", "week1"]) == 0
    assert not holds(copied, "A LATER topic")
    assert [name for name in read(copied) if "week2" in name] == ["week2/slides.pdf"]
    assert not re.search(r'href="[^"]*week2', (copied / PAGE).read_text("utf-8"))
    assert theirs.items() <= read(copied).items()


def test_when_nothing_has_changed_nothing_is_drawn_or_written(course, copied, monkeypatch):
    monkeypatch.setattr(films.Studio, "_start", None)
    before = {path: path.stat().st_mtime_ns for path in copied.rglob("*.*") if path.name != LIST}
    publish(course, [], copied)
    assert before == {path: path.stat().st_mtime_ns for path in before}


def test_an_edited_explorer_is_drawn_again_and_missing_outputs_are_built(course, copied, tmp_path):
    root = shutil.copytree(course.root, tmp_path / "course")
    for step in ("source", "release"):
        lesson = root / step / "week1/lessons/shrinking/explorers.py"
        lesson.write_text(lesson.read_text().replace("x <itself>", "the diagonal"))
    shutil.rmtree(root / "solutions")
    publish(Course.open(root), ["week1"], copied)
    assert holds(copied, "the diagonal</li>")
    assert holds(copied, "shrunk to 5.5")
    assert len(list(copied.glob("static/shrinkage-*"))) == 1


def test_a_file_that_is_not_ours_is_never_replaced(course, tmp_path):
    (tmp_path / "index.html").write_text("My home page")
    with pytest.raises(CourseError, match="index.html is in the way"):
        publish(course, [], tmp_path)
    assert read(tmp_path) == {"index.html": b"My home page"}


def test_the_list_of_files_reaches_nothing_outside_the_folder(course, copied):
    (outside := copied.parent / "notes.txt").write_text("mine")
    names = json.loads((copied / LIST).read_text())
    (copied / LIST).write_text(json.dumps([*names, "../notes.txt", str(outside)]))
    publish(course, [], copied)
    assert outside.exists()


@pytest.mark.parametrize("folder", [".", "..", "source/week1/site", "solutions", "release/site"])
def test_a_site_lies_apart_from_solutions_and_students_work(course, folder):
    with pytest.raises(CourseError, match="must lie apart"):
        publish(course, [], course.root / folder)


def test_an_unknown_week_or_an_unbuilt_edit_is_refused(course, tmp_path):
    with pytest.raises(CourseError, match="Choose from week1, week2"):
        publish(course, ["week1", "week9"], tmp_path / "site")
    root = shutil.copytree(course.root, tmp_path / "course")
    (root / "source/week1/data/table.csv").write_text("3,4\n")
    with pytest.raises(CourseError, match="optcourse build"):
        publish(Course.open(root), [], tmp_path / "site")
    assert not (tmp_path / "site").exists()
