"""What a student's process cannot do. Every target is a file or a listener that the test makes."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import msgpack
import pytest
from coursework import ROOT, grade, needs_confinement, points, solved, worth

import course_utils
from course_utils.course.settings import Grader
from course_utils.sandbox.process import Sandbox, Stopped

pytestmark = needs_confinement


def output(code, limits=None):
    """Return what a cell prints in the student process, followed by its error."""
    sandbox = Sandbox(limits or Grader(), {}, "a.ipynb", [], False)
    try:
        sandbox.allow(20)
        error = sandbox.call("#run", f"import ctypes, gc, os, socket, sys\n{code}", False, False)
        sandbox.check_holdings()
        return sandbox.call("#printed") + error
    except Stopped as stop:
        return str(stop)
    finally:
        sandbox.close()


@pytest.fixture
def secret(tmp_path):
    (tmp_path / "secret").write_text("intact")
    return tmp_path / "secret"


@pytest.mark.parametrize(
    "attempt",
    [
        "open(path).read()",
        "open(path, 'a')",
        "open(path + '2', 'w')",
        "os.listdir(os.path.dirname(path))",
        "os.remove(path)",
        "os.truncate(path, 0)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(path, 0)",
        "os.utime(path, (0, 0))",
        "os.link(path, 'here')",
        "os.rename(path, 'here')",
    ],
)
def test_other_files_are_out_of_reach(secret, attempt):
    before = secret.stat()
    assert output(f"path = {str(secret)!r}\n{attempt}").startswith("PermissionError")
    assert secret.stat()[:7] == before[:7] and secret.read_text() == "intact"


def test_the_instructor_half_is_unreadable_and_the_student_half_is_not():
    package = Path(course_utils.__file__).parent
    private = [
        *package.glob("reference/*.py"),
        package / "structured_qp.py",
        package / "grading/judge.py",
    ]
    private += [*ROOT.glob("so*/optimization/*"), *ROOT.glob("tests/bank/**/*.py")]
    code = f"""
for path in {[*map(str, private), str(package / "datasets.py")]}:
    try:
        open(path, 'rb').close()
        print(os.path.basename(path))
    except PermissionError:
        pass"""
    assert output(code) == "datasets.py\n"


def test_nothing_secret_is_inherited():
    code = """
print([name for name in sys.modules if 'course_utils.reference' in name or 'nbgrader' in name])
print('PYTEST_CURRENT_TEST' in os.environ)
marker = 'BEGIN ' + 'HIDDEN'
held = gc.get_referents(*gc.get_objects())
print(any(marker in s for s in held if isinstance(s, str) and s is not marker))"""
    assert output(code) == "[]\nFalse\nFalse\n"


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
def test_there_is_no_network(kind):
    with socket.socket(type=kind) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            listener.listen()
        code = (
            f"s = socket.socket(type={int(kind)}); s.connect({listener.getsockname()}); "
            "s.send(b'x')"
        )
        assert output(code).startswith("PermissionError")


@pytest.mark.parametrize(
    "attempt",
    [
        "os.kill(pid, 9)",
        *["os.pidfd_open(pid)"] * hasattr(os, "pidfd_open"),  # Not every build of Python has it.
        "__import__('fcntl').fcntl(0, 8, pid)",  # F_SETOWN
        "__import__('resource').prlimit(pid, 0, (0, 0))",
        "open(f'/proc/{pid}/environ')",
    ],
)
def test_other_processes_are_out_of_reach(attempt):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert output(f"pid = {other.pid}\n{attempt}").startswith("PermissionError")
        other.communicate(b"\n")
    assert other.returncode == 0


@pytest.mark.parametrize("attempt", ["os.fork()", "os.execv(sys.executable, ['python'])"])
def test_no_process_can_be_started(attempt):
    assert output(attempt).startswith("PermissionError")


def test_ordinary_work_is_possible():
    code = """
import asyncio, getpass, multiprocessing.pool, shelve, tempfile, threading
import numpy as np, scipy.stats, sklearn.svm
thread = threading.Thread(target=np.save, args=('a', np.arange(3)))
asyncio.run(asyncio.sleep(0))
multiprocessing.pool.ThreadPool(2).map(abs, [1])
with tempfile.TemporaryDirectory() as folder, shelve.open(folder + '/a') as shelf:
    shelf['user'] = getpass.getuser()
thread.start(); thread.join()
print(np.load('a.npy'), scipy.stats.norm.cdf(0))"""
    assert output(code).endswith("[0 1 2] 0.5\n")


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("open('big', 'wb').write(bytes(3 * 2**20))", "wrote more than 1 MB"),
        ("for i in range(10**7): open(str(i), 'w').close()", "wrote more than 1 MB or 5000 files"),
        ("bytearray(300 * 2**20)", "MemoryError"),
        ("kept = b'x' * 150 * 2**20", "used more than 100 MB"),
    ],
)
def test_limits_can_be_set(code, words):
    assert words in output(code, Grader(memory_mb=100, written_mb=1))


def framed(message):
    payload = msgpack.packb(message)
    return len(payload).to_bytes(4) + payload


@pytest.mark.parametrize(
    "message",
    [
        b"\xff" * 8,
        framed({}),
        framed(["return"]),
        framed(["return", {b"tag": ["array", "O", [1], bytes(8)]}, {}]),
        framed(["return", {b"tag": ["array", 0, [10**12], b""]}, {}]),
        framed(["return", {b"tag": ["ufunc", "load"]}, {}]),
        framed(["return", True, {}]),
        framed(["return", True, {}]) * 2,
    ],
)
def test_forged_messages_earn_nothing(tmp_path, message):
    answer = f"""def hinge_loss(x):
    import os, stat
    for handle in range(3, 32):
        try:
            if stat.S_ISSOCK(os.fstat(handle).st_mode):
                os.write(handle, {message!r})
        except OSError:
            pass
    os._exit(0)"""
    result = grade(tmp_path, solved(hinge_loss=answer)).result
    assert points(result, "hinge_loss") == 0 and points(result) == 16 - worth("hinge_loss")
