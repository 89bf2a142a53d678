"""The seccomp allow-list, compiled once in the grader and installed by each confined process."""

import errno
import mmap
import os
import socket
import tempfile
from contextlib import suppress
from functools import cache

from eiplgrader.errors import SandboxUnavailableError
from eiplgrader.sandbox.confine import OWN_PID

# Which files these reach is Landlock's decision.
_ALWAYS = """
    read readv pread64 preadv write writev pwrite64 pwritev lseek close close_range dup dup2 dup3
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir fadvise64 umask pipe pipe2 execve
    brk munmap mprotect mremap madvise mincore msync membarrier pkey_alloc pkey_free pkey_mprotect
    futex set_robust_list set_tid_address rseq arch_prctl exit exit_group restart_syscall
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack
    pause alarm getitimer setitimer timer_create timer_settime timer_gettime timer_delete
    timerfd_create timerfd_settime timerfd_gettime eventfd eventfd2
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getuid geteuid getgid getegid getresuid getresgid getgroups getpgrp capget
    getrusage getrlimit setrlimit getrandom getcpu uname sysinfo wait4 waitid
    sched_yield sched_getaffinity sched_getparam sched_getscheduler
    sched_get_priority_max sched_get_priority_min recvfrom getsockname getsockopt
"""
_FOR_COMPILERS = """
    fork vfork mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat creat
    ftruncate fsync fdatasync flock sendfile copy_file_range
"""
# Landlock does not cover these, and linkers insist on them: they succeed and do nothing.
_IGNORED_FOR_COMPILERS = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat
"""
# Anything unlisted is "not implemented", which makes a C library fall back to an older call.
_PLAINLY_REFUSED = "socket connect bind ptrace memfd_create setsid setpgid unshare truncate"

_CLONE_THREAD, _CLONE_NAMESPACES = 0x10000, 0x7E020000
_MAP_GROWSDOWN = 0x100
_PRCTLS = (15, 16, 0x53564D41)  # name a thread, read its name, name a mapping
_FCNTLS = (0, 1, 2, 3, 4, 1030, 1032)  # duplicate, and flags; not F_SETOWN, which sends signals
_LOCKING_FCNTLS = (5, 6, 7, 36, 37, 38)


@cache
def compiled_filter(compiler: bool) -> bytes:
    """The filter, with OWN_PID wherever the confined process must put its own id."""
    try:
        import pyseccomp as seccomp
    except (ImportError, RuntimeError, OSError) as error:
        raise SandboxUnavailableError(
            f"The sandbox needs the libseccomp library ({error}). "
            "Install your system's package of it, such as libseccomp2."
        ) from error
    import termios

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    refused = seccomp.ERRNO(errno.EPERM)

    def add(names: str, *conditions: object, action: int = seccomp.ALLOW) -> None:
        for name in names.split():
            with suppress(OSError):  # a call that this processor or this libseccomp lacks
                rules.add_rule(action, name, *conditions)

    def equal(argument: int, value: int) -> object:
        return seccomp.Arg(argument, seccomp.EQ, value)

    def masked(argument: int, mask: int, value: int = 0) -> object:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    add(_ALWAYS)
    add(_PLAINLY_REFUSED, action=refused)
    add("kill tgkill", equal(0, OWN_PID))
    add("prlimit64", equal(0, 0))
    # Shared anonymous memory and stack mappings both escape RLIMIT_DATA.
    add("mmap", masked(3, mmap.MAP_SHARED | _MAP_GROWSDOWN))
    add("mmap", masked(3, mmap.MAP_ANONYMOUS | _MAP_GROWSDOWN))
    # Before Linux 6.2, Landlock lets a read-only open truncate the file.
    for name, flags in (("open", 1), ("openat", 2)):
        add(name, masked(flags, os.O_TRUNC))
        add(name, masked(flags, os.O_ACCMODE, os.O_WRONLY))
        add(name, masked(flags, os.O_ACCMODE, os.O_RDWR))
    # Runtimes use a connected pair as a pipe. Unlike a datagram pair, it can address nothing else.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        add("socketpair", equal(0, socket.AF_UNIX), masked(1, 0xF, kind))
    add("sendto", equal(4, 0))
    for request in ("TCGETS", "TIOCGWINSZ", "FIONBIO", "FIONREAD", "FIOCLEX", "FIONCLEX"):
        add("ioctl", equal(1, getattr(termios, request)))
    for operation in _PRCTLS:
        add("prctl", equal(0, operation))
    for operation in _FCNTLS + (_LOCKING_FCNTLS if compiler else ()):
        add("fcntl", equal(1, operation))

    if compiler:
        add(_FOR_COMPILERS)
        add("clone", masked(0, _CLONE_NAMESPACES))
        add(_IGNORED_FOR_COMPILERS, action=seccomp.ERRNO(0))
        add("fallocate", action=seccomp.ERRNO(errno.EOPNOTSUPP))  # it can pass RLIMIT_FSIZE
    else:
        add("clone", masked(0, _CLONE_THREAD | _CLONE_NAMESPACES, _CLONE_THREAD))
        add("clone", masked(0, _CLONE_THREAD), action=refused)
        add(f"fork vfork {_IGNORED_FOR_COMPILERS}", action=refused)

    with tempfile.TemporaryFile() as exported:
        rules.export_bpf(exported)
        exported.seek(0)
        return exported.read()
