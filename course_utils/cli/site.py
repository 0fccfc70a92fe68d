"""The commands for the course site."""

from course_utils.cli.declaring import Commands


def declare(commands: Commands) -> None:
    pass
