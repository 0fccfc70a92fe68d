"""Shut a Linux process in: Landlock for files, seccomp for system calls, rlimits for sizes."""

import ctypes
import errno
import os
import platform
import signal
import struct
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import psutil

import course_utils

# Landlock's system calls have these numbers on every architecture that we accept.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 1, 1 << 2, 1 << 3
_MAKE_AND_REMOVE = 1 << 4 | 1 << 5 | 1 << 7 | 1 << 8  # Folders and plain files, but no links.
_ALL_RIGHTS = (1 << 13) - 1  # Those of the first ABI. The filter below covers what later ones add.
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _FILTER_MODE = 1, 22, 38, 2
_ALLOW, _ERRNO, _MASKED_EQUAL = 0x7FFF0000, 0x00050000, 7

# Libraries, and what they read to learn the time zone and how many cores they have.
_SYSTEM = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /etc/ld.so.cache /dev/urandom
    /usr/share/zoneinfo /proc/cpuinfo /proc/meminfo /sys/devices/system/cpu /sys/fs/cgroup
"""

# What computing needs. Everything else fails, such as socket, execve, fork, kill, chmod and ptrace.
_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 fsync ftruncate
    recvfrom sendto getsockname poll ppoll select pselect6 pipe pipe2 eventfd2 fdatasync flock
    epoll_create1 epoll_ctl epoll_wait epoll_pwait
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir mkdir mkdirat rmdir umask unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise futex set_robust_list rseq sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer getitimer restart_syscall
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom exit exit_group
"""


def _conditional_calls() -> Iterator[tuple[str, int, int, int]]:
    """Yield (call, argument, mask, value): the call is allowed if argument & mask == value."""
    word = 0xFFFFFFFF
    yield "clone", 0, 0x10000, 0x10000  # CLONE_THREAD: threads, but no processes.
    yield "socketpair", 1, 0xF, 1  # SOCK_STREAM, for asyncio: such a pair reaches nothing else.
    yield "prlimit64", 2, 2**64 - 1, 0  # Grader can be read, but not set.
    for command in (*range(8), 1030):  # Duplicate, flags and locks; F_SETOWN could send signals.
        yield "fcntl", 1, word, command
    for request in (0x5421, 0x5451):  # FIONBIO and FIOCLEX.
        yield "ioctl", 1, word, request
    # Opening for reading with O_TRUNC would empty a file that may only be read.
    yield "openat", 2, os.O_TRUNC, 0
    for mode in (os.O_WRONLY, os.O_RDWR):
        yield "openat", 2, os.O_ACCMODE, mode


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno() or -result, "confinement failed")
    return result


def missing() -> str:
    """Say what this system lacks for confinement, or return nothing if it is available."""
    if sys.platform != "linux" or platform.machine() not in ("x86_64", "aarch64"):
        return "this is not Linux on x86-64 or ARM64"
    if _libc().syscall(_CREATE_RULESET, None, 0, 1) < 1:
        return "this kernel has no Landlock (it needs Linux 5.13 or later, with Landlock enabled)"
    try:
        system_call_filter()
    except OSError:
        return "the library libseccomp is not installed"
    return ""


@cache
def system_call_filter() -> bytes:
    """Return the filter as the kernel takes it. Compiling it is slow, so it is done once."""
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(seccomp.seccomp_init(_ERRNO | errno.EPERM))

    def add(action: int, call: str, condition: bytes = b"") -> None:
        # A negative number is a call that this architecture does not have.
        if (number := seccomp.seccomp_syscall_resolve_name(call.encode())) >= 0:
            _checked(
                seccomp.seccomp_rule_add_array(context, action, number, bool(condition), condition)
            )

    for call in _CALLS.split():
        add(_ALLOW, call)
    for call, argument, mask, value in _conditional_calls():
        add(_ALLOW, call, struct.pack("IIQQ", argument, _MASKED_EQUAL, mask, value))
    add(_ERRNO | errno.ENOSYS, "clone3")  # So that libc falls back on clone.
    with tempfile.TemporaryFile() as program:
        _checked(seccomp.seccomp_export_bpf(context, program.fileno()))
        program.seek(0)
        return program.read()


@cache
def readable() -> list[tuple[Path, int]]:
    """Return Python's libraries and the student half of the package, with the rights on each."""
    package = Path(course_utils.__file__).resolve().parent
    # An editable install puts the whole checkout on the path, and PYTHONPATH may hold anything.
    private = (Path.home(), Path.cwd())
    roots = {
        path
        for entry in [*sys.path, f"{sys.prefix}/lib", f"{sys.base_prefix}/lib", *_SYSTEM.split()]
        if (path := Path(entry).resolve()).exists()
        and not (path / "nbgrader_config.py").exists()
        and not any(folder.resolve().is_relative_to(path) for folder in private)
    }
    patterns = ("course_utils", "*-packages/course_utils", "python*/*-packages/course_utils")
    copies = {package} | {
        copy for root in roots for pattern in patterns for copy in root.glob(pattern)
    }

    def around_copies(path: Path) -> Iterator[tuple[Path, int]]:
        # Landlock cannot deny a folder below an allowed one, so allow its siblings one by one.
        if not any(copy.is_relative_to(path) for copy in copies):
            yield path, _reading(path)
        elif path not in copies:
            yield path, _READ_DIR
            for child in path.iterdir():
                if not child.is_symlink():
                    yield from around_copies(child)

    ours = [path for path in package.iterdir() if path.stem in course_utils.OPEN_TO_ANSWERS]
    rules = {rule for root in roots for rule in around_copies(root)}
    return [*rules, *((path, _reading(path)) for path in ours)]


def _reading(path: Path) -> int:
    return _READ_FILE | _READ_DIR if path.is_dir() else _READ_FILE


def confine(scratch: Path, memory: int, file_size: int) -> None:
    """Confine this process for good. It must have one thread, and no open file worth having.

    It may grow by `memory` bytes, and write files of up to `file_size` bytes below `scratch`.
    """
    import resource  # Unix only.

    libc = _libc()
    _checked(libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0))
    _checked(libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    for kind, limit in [
        (resource.RLIMIT_AS, psutil.Process().memory_info().vms + memory),
        (resource.RLIMIT_FSIZE, file_size),
        (resource.RLIMIT_NOFILE, 256),
        (resource.RLIMIT_CORE, 0),
    ]:
        resource.setrlimit(kind, (limit, limit))

    ruleset = _checked(libc.syscall(_CREATE_RULESET, struct.pack("Q", _ALL_RIGHTS), 8, 0))
    for path, rights in [
        *readable(),
        (Path(os.devnull), _READ_FILE | _WRITE_FILE),
        (scratch, _READ_FILE | _READ_DIR | _WRITE_FILE | _MAKE_AND_REMOVE),
        (Path("/proc/self"), _READ_FILE | _READ_DIR),
    ]:
        handle = os.open(path, os.O_PATH)
        _checked(libc.syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, handle), 0))
        os.close(handle)
    _checked(libc.syscall(_RESTRICT_SELF, ruleset, 0))
    os.close(ruleset)

    program = ctypes.create_string_buffer(instructions := system_call_filter())
    header = struct.pack("HP", len(instructions) // 8, ctypes.addressof(program))
    _checked(libc.prctl(_PR_SET_SECCOMP, _FILTER_MODE, header, 0, 0))
