"""Run nbgrader's command line in a process that need not import it again, which takes seconds."""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["nbgrader.apps", "course_utils.classroom.nbgrader_hooks"])


def run(cwd, args):
    """Return the exit status, and all that was printed."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        process = _CONTEXT.Process(target=_main, args=(cwd, args, dict(os.environ), log))
        process.start()
        process.join()
        return process.exitcode, log.read_text("utf-8")


def _main(cwd, args, environment, log):
    from nbgrader.apps.nbgraderapp import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    with log.open("wb") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    sys.argv = ["nbgrader", *map(str, args)]
    main()
