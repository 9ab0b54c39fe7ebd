"""Paths as Spark's file sources read them, and the folders that must never be overwritten."""

import os
import re
from pathlib import Path


def is_bucket(path: str) -> bool:
    return re.match(r"(s3[an]?|gs)://", path, re.IGNORECASE) is not None


def is_url(path: str) -> bool:
    """Whether it is on a server, and so can only be read."""
    return is_bucket(path) or re.match(r"https?://", path, re.IGNORECASE) is not None


def resolved(path: str) -> str:
    """Absolute, since executors run in other folders than the driver."""
    if is_url(path):
        return path
    local = re.sub(r"^file:(//(localhost)?(?=/))?", "", path, flags=re.IGNORECASE)
    if not local.strip():
        raise ValueError("tensorwire: the path is empty")
    # To Hadoop, whatever comes before a colon in the first part is a scheme. One letter is a drive.
    scheme = re.match(r"[^/\\:]{2,}:/{0,2}", local)
    if scheme or (local != path and local.startswith("//")):
        raise ValueError(
            f"tensorwire: {scheme[0] if scheme else 'file://HOST'} cannot be opened; use a folder "
            "that the driver and all executors have mounted, or to read, s3://, gs:// or http(s)"
        )
    return os.path.abspath(local)


def check_overwrite(folder: Path) -> None:
    """Refuses a folder that is surely more than a data set."""
    if not folder.exists():
        return
    for what, path in (
        ("the root folder", Path(folder.anchor)),
        ("the home folder", Path(os.path.expanduser("~"))),
        ("the working folder", Path.cwd()),
    ):
        real = path.resolve()
        if any(above.exists() and folder.samefile(above) for above in (real, *real.parents)):
            raise PermissionError(
                f"tensorwire: {folder} is or holds {what}, so it is not overwritten"
            )
    if (folder / ".git").exists():
        raise PermissionError(f"tensorwire: {folder} is a Git checkout, so it is not overwritten")
