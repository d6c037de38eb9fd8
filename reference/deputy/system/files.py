"""Reading a file within bounds, and replacing one whole or not at all."""

import contextlib
import errno
import os
import stat
from pathlib import Path

from deputy.errors import DeputyError

MAX_FILE_BYTES = 16 * 2**20


def require_regular(path: Path) -> os.stat_result:
    """A pipe or a device may never end, and may not even open."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise DeputyError(f"{path}: is not a regular file")
    return status


def read_whole(path: Path) -> bytes:
    if require_regular(path).st_size > MAX_FILE_BYTES:
        raise DeputyError(f"{path}: is larger than {MAX_FILE_BYTES // 2**20} MiB")
    return path.read_bytes()


def replace_file(path: Path, content: bytes) -> None:
    """If the disk is full, the file stays as it was. It keeps its mode, and a link stays a link."""
    path = Path(os.path.realpath(path))
    before = require_regular(path) if os.path.lexists(path) else None
    partial = path.with_name(f".deputy-{os.urandom(8).hex()}")
    try:
        if before and not os.access(path, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("xb") as file:
            if before:
                take_owner_and_mode(partial, before, before.st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        with contextlib.suppress(OSError):
            partial.unlink()
        raise DeputyError(f"{path}: was left as it is: {error.strerror}") from error


def take_owner_and_mode(path: Path, before: os.stat_result, mode: int) -> None:
    # Only root can give a file away.
    with contextlib.suppress(PermissionError):
        os.chown(path, before.st_uid, before.st_gid)
    path.chmod(stat.S_IMODE(mode))
