"""Writing a file so that a failure leaves the old one whole."""

import os
import secrets
import shutil
from pathlib import Path


def save(path: Path, data: bytes) -> None:
    """Write ``data`` to ``path``, keeping its links, its owner and its permissions."""
    if _is_stream(path):
        # Appending keeps what the shell has already sent there, as with `--out /dev/stdout >> log`.
        with path.open("ab") as stream:
            stream.write(data)
        return
    target = Path(os.path.realpath(path))
    if target.exists() and not _can_be_replaced(target):
        _overwrite(target, data)
    else:
        _replace(target, data)


def _is_stream(path: Path) -> bool:
    """A device, a pipe, or a name for one of the process's open files."""
    is_open_file = str(path) in ("/dev/stdout", "/dev/stderr") or path.parent.match("/dev/fd")
    return is_open_file or path.parent.match("/proc/*/fd") or (path.exists() and not path.is_file())


def _can_be_replaced(target: Path) -> bool:
    """Whether a new file in the same folder could take this one's place, and nobody be the wiser."""
    status = target.stat()
    is_ours = os.name != "posix" or (status.st_uid, status.st_gid) == (os.geteuid(), os.getegid())
    return is_ours and status.st_nlink == 1 and os.access(target.parent, os.W_OK)


def _replace(target: Path, data: bytes) -> None:
    """Write a draft beside the target, and rename it only when it is complete."""
    draft = target.with_name(f".ddcrp-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _overwrite(target: Path, data: bytes) -> None:
    """Write in place, and put the old content back if that fails."""
    old = target.read_bytes()
    try:
        _write_in_place(target, data)
    except BaseException:
        _write_in_place(target, old)
        raise


def _write_in_place(target: Path, data: bytes) -> None:
    """The file is cut to length last, so that it keeps the disk space that its old content needs."""
    with target.open("r+b") as file:
        file.write(data)
        file.truncate()
