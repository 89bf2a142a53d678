"""What a new process does to itself before any untrusted code: limits, Landlock and seccomp.

This runs in the launcher's children, which have the standard library alone.
"""

import ctypes
import os
import resource
import signal
import stat
import struct
import sys
from collections.abc import Iterable

OWN_PID = 0x7FFFFF5A  # above any real process id

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << n for n in range(6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_ON_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_READ = _EXECUTE | _READ_FILE | _READ_DIR
# No links, pipes or devices, so nothing in a scratch folder can mislead or block its reader.
_WRITE = _READ | _ON_FILES | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER
_FILE_RIGHTS_BY_VERSION = (0, 13, 14, 15, 15, 16)

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 1, 22, 36, 38
_SECCOMP_MODE_FILTER, _CAPABILITY_VERSION_3 = 2, 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
if sys.platform == "linux":
    _syscall, _prctl, _capset = _libc.syscall, _libc.prctl, _libc.capset
    _syscall.argtypes = (ctypes.c_long, *[ctypes.c_void_p] * 4)
    _prctl.argtypes = (ctypes.c_int, *[ctypes.c_void_p] * 4)


def landlock_version() -> int:
    """0 where the kernel has no Landlock, or has it turned off."""
    return max(0, _syscall(_CREATE_RULESET, 0, 0, 1, 0)) if sys.platform == "linux" else 0


def adopt_orphans() -> None:
    if sys.platform == "linux":
        _prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def limit(rlimits: Iterable[tuple[int, int]]) -> None:
    if sys.platform == "linux":
        _checked(_prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL), 0, 0, 0))
    for which, wanted in rlimits:
        ceiling = resource.getrlimit(which)[1]
        value = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(which, (value, value))


def confine(readable: Iterable[str], writable: Iterable[str], syscall_filter: bytes) -> None:
    _checked(_prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    _restrict_files([(path, _READ) for path in readable] + [(path, _WRITE) for path in writable])
    # With no new privileges, not even root gets capabilities back from exec.
    _checked(_capset(struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24)))
    own = syscall_filter.replace(struct.pack("I", OWN_PID), struct.pack("I", os.getpid()))
    address = ctypes.cast(ctypes.c_char_p(own), ctypes.c_void_p).value
    program = struct.pack("HP", len(own) // 8, address)
    _checked(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, program, 0, 0))


def _restrict_files(grants: Iterable[tuple[str, int]]) -> None:
    version = landlock_version()
    handled = (1 << _FILE_RIGHTS_BY_VERSION[min(version, 5)]) - 1
    # Newer kernels also close TCP, abstract sockets and signals, as seccomp does on all.
    attributes = struct.pack("QQQ", handled, 3 * (version >= 4), 3 * (version >= 6))
    ruleset = _checked(_syscall(_CREATE_RULESET, attributes, len(attributes), 0, 0))
    for path, rights in grants:
        try:
            target = os.open(path, os.O_PATH)
        except (FileNotFoundError, NotADirectoryError):
            continue
        if not stat.S_ISDIR(os.fstat(target).st_mode):
            rights &= _ON_FILES
        _checked(_syscall(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights & handled, target), 0))
        os.close(target)
    _checked(_syscall(_RESTRICT_SELF, ruleset, 0, 0, 0))
    os.close(ruleset)


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
