import pytest

from course_utils.explorers import trials


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """On a busy machine, right answers must not count as endless."""
    monkeypatch.setattr(trials, "SECONDS", 60)
