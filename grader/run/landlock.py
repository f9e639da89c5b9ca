"""The files that student code may touch on Linux, as a Landlock ruleset."""

import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache")
_SYSTEM_DATA = ("/usr/share/zoneinfo", "/etc/localtime", "/dev/urandom", "/dev/random", "/dev/zero")
_PROCESSORS = "/sys/devices/system/cpu"


def ruleset(scratch: str) -> int | None:
    """A descriptor for Python's ruleset, or None if this kernel has no Landlock."""
    import py_landlock as landlock

    try:
        rules = landlock.create_ruleset(landlock.RulesetAttr(*_handled()))
    except (landlock.LandlockError, OSError):
        return None
    stdlib = (sysconfig.get_path("stdlib"), landlock.AccessFs.READ_DIR)
    for path, access in [*_grants(_runtime(), scratch, 0), stdlib]:
        with suppress(FileNotFoundError, PermissionError):
            descriptor = os.open(path, os.O_PATH | os.O_CLOEXEC)
            try:
                landlock.add_rule(rules, landlock.PathBeneathAttr(access, descriptor))
            finally:
                os.close(descriptor)
    return int(rules)


def recipe(scratch: str, homes: tuple[str, ...]) -> tuple[tuple[int, ...], list[tuple[str, int]]]:
    """For a toolchain's process, which makes its own ruleset: only it can name its `/proc/self`."""
    from py_landlock import AccessFs

    grants = _grants(_readable((*homes, _PROCESSORS)), scratch, AccessFs.EXECUTE)
    return _handled(), [*grants, ("/proc/self", int(AccessFs.READ_FILE | AccessFs.READ_DIR))]


@cache
def _handled() -> tuple[int, ...]:
    from py_landlock import abi, get_abi_version

    kinds = abi.get_supported_fs, abi.get_supported_net, abi.get_supported_scope
    return tuple(int(supported(get_abi_version())) for supported in kinds)


@lru_cache(maxsize=32)
def _grants(readable: tuple[Path, ...], scratch: str, running: int) -> list[tuple[str, int]]:
    from py_landlock import AccessFs

    reading = AccessFs.READ_FILE | running
    writing = AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    shaping = AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
    grants = [
        *((str(path), reading | AccessFs.READ_DIR * os.path.isdir(path)) for path in readable),
        (os.devnull, AccessFs.READ_FILE | writing),
        (scratch, reading | AccessFs.READ_DIR | writing | shaping | AccessFs.REFER),
    ]
    return [(path, int(access & _handled()[0])) for path, access in grants]


def _runtime() -> tuple[Path, ...]:
    own = (sysconfig.get_path("stdlib"), f"{sys.base_prefix}/lib", f"{sys.base_exec_prefix}/lib")
    return _readable(own)


@cache
def _readable(own: tuple[str, ...]) -> tuple[Path, ...]:
    paths = (*own, *_LIBRARIES, *_SYSTEM_DATA)
    roots = {Path(os.path.realpath(path)) for path in paths if os.path.exists(path)}
    # The grader may be installed among the libraries, and it carries the bundled exercises.
    package = Path(os.path.realpath(__file__)).parents[1]
    return tuple({path for root in roots for path in _without(root, package.parent)})


def _without(root: Path, secret: Path) -> Iterator[Path]:
    """Landlock can only grant, so a hole is made by granting everything around it."""
    if not secret.is_relative_to(root):
        yield root
    elif root != secret:
        for path in root.iterdir():
            if not path.is_symlink():
                yield from _without(path, secret)
