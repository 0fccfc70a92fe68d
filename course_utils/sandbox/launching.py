"""Start student processes: as copies of a template with the libraries loaded, where confined."""

import contextlib
import multiprocessing
import os
import socket
import subprocess
import sys
from functools import cache

from course_utils.course.errors import CourseError
from course_utils.course.settings import Grader

# Of the instructor's environment, only what finds and sets up the libraries.
_INHERITED = (
    "HOME",
    "PATH",
    "LD_LIBRARY_PATH",
    "PYTHONPATH",
    "PYTHONUSERBASE",
    "OPENBLAS_CORETYPE",
)


@cache
def template() -> tuple[subprocess.Popen[bytes], socket.socket]:
    """Start the template without waiting for it, and return it with the socket for requests."""
    ours, theirs = socket.socketpair()
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    environment |= dict.fromkeys(
        ["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MALLOC_ARENA_MAX"], "1"
    )
    environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg"}
    program = f"import {__package__}.student_process as p; p.fork_on_request({theirs.fileno()})"
    with theirs:
        # It ends when our end of the socket closes, however we die, and its copies die with it.
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", program],
            env=environment,
            pass_fds=[theirs.fileno()],
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        )
    return process, ours


def launch(connection: socket.socket, limits: Grader) -> int:
    """Start a student process on `connection`, and return its id."""
    if limits.unconfined:
        from course_utils.sandbox import student_process

        context = multiprocessing.get_context("spawn")
        (process := context.Process(target=student_process.serve, args=(connection,))).start()
        return process.pid or 0
    requests = template()[1]
    with contextlib.suppress(OSError):
        socket.send_fds(requests, [b"."], [connection.fileno()])
        if pid := int.from_bytes(requests.recv(4)):
            return pid
    raise CourseError("The process that runs students' code has failed. Run the command again.")
