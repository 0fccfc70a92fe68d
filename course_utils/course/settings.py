"""The settings in nbgrader_config.py, read as nbgrader reads them."""

import logging
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from traitlets import Bool, Float, Int, TraitError
from traitlets.config import Application, Config, Configurable

from course_utils.course.errors import CourseError

CONFIG = "nbgrader_config.py"
MB = 2**20


class Grader(Configurable):
    """What a student's code and files may use."""

    seconds = Float(4.0, min=0.01, help="For one statement or one test.").tag(config=True)
    memory_mb = Float(512, min=1, help="On top of the libraries.").tag(config=True)
    output_characters = Int(10_000, min=1, help="Kept from one cell.").tag(config=True)
    written_mb = Float(20, min=0.01, help="In the scratch folder.").tag(config=True)
    notebook_mb = Float(100, min=0.01, help="The size of one submitted file.").tag(config=True)
    jobs = Int(0, min=0, help="Students graded at once; 0 is one for each core.").tag(config=True)
    unconfined = Bool(False, help="Run students' code with your own rights.").tag(config=True)


def values(section: Configurable) -> dict[str, Any]:
    """Return each setting of a section by its name."""
    return {name: getattr(section, name) for name in sorted(section.trait_names(config=True))}


def read_config(root: Path) -> Config:
    """Load the config files for the course in `root`. Unlike nbgrader, stop if one is faulty."""
    loader = Application(raise_config_file_errors=True, log_level=logging.ERROR)
    try:
        loader.load_config_file(CONFIG, [str(root), *jupyter_config_path()])
    except Exception as error:
        raise CourseError(f"{root / CONFIG} fails with {error!r}. Mend it and try again.") from None
    return loader.config


def read_section[Section: Configurable](kind: type[Section], config: Config) -> Section:
    """Return one class's settings. A misspelt name is an error, where traitlets would go on."""
    known = kind.class_trait_names(config=True)
    if unknown := set(config[kind.__name__]) - set(known):
        raise CourseError(
            f"c.{kind.__name__}.{min(unknown)} is no setting. Choose from {', '.join(known)}."
        )
    try:
        return kind(**config[kind.__name__])
    except TraitError as error:
        raise CourseError(f"{error} Mend c.{kind.__name__} in {CONFIG}.") from None
