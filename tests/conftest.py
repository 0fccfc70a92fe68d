import pytest

from course_utils import cli


@pytest.fixture
def optcourse(capsys):
    """Run a command in this process, which spares it nbgrader's import."""

    def call(*args, ok=True):
        status, printed = cli.main(list(map(str, args))), capsys.readouterr()
        assert (status == 0) == ok, printed
        return printed.out if ok else printed.err

    return call
