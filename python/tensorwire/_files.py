"""Where the files of one data set or one writer are: on the disk, at URLs, or in file objects.

The core knows each by a name. It reads the disk itself, and asks `Files.at` for the rest.
"""

from __future__ import annotations

import glob
import io
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, TypeAlias, cast
from urllib.parse import urlsplit

from . import _core
from ._errors import TensorwireError, invalid
from ._remote import Entry, Mount, Remote


class ReadOnceError(TensorwireError, TypeError):
    """It is a TypeError too, which tells `list(data)` that there is no length to be had."""


class FileObject:
    """It is read from where it stood when it was given."""

    def __init__(self, name: str, file: IO[bytes]) -> None:
        if isinstance(file, io.TextIOBase):
            raise invalid(f"{name} is open for text; open it with 'rb'")
        self.name = name
        self.file = file
        self.lock = threading.Lock()
        self.process = os.getpid()
        self.is_used = False
        self.start = self.size = None
        if hasattr(file, "seekable") and file.seekable():
            self.start = file.tell()
            file.seek(0, io.SEEK_END)
            self.size = file.tell() - self.start
            file.seek(self.start)

    def find(self) -> Entry:
        return False, self.size, "", ""

    def open(self, jumps: bool) -> FileObject:
        if self.start is None and self.is_used:
            raise self.read_once()
        self.is_used = True
        return self

    def read_once(self) -> ReadOnceError:
        reason = "it can be read only once, in order; save it as a file for more than that"
        return ReadOnceError(reason, "INVALID_ARGUMENT", self.name)

    def read(self, offset: int, size: int) -> bytes:
        if os.getpid() != self.process and not isinstance(self.file, io.BytesIO):
            raise invalid(f"{self.name} cannot be shared with another process; give its path")
        pieces = []
        with self.lock:
            if self.start is not None:
                self.file.seek(self.start + offset)
            while size > 0 and (piece := self.file.read(size)):
                pieces.append(piece)
                size -= len(piece)
        return b"".join(pieces)


Place: TypeAlias = FileObject | Remote


def without_braces(pattern: str) -> Iterator[str]:
    """`a{b,c}` is `ab` and `ac`."""
    choice = re.search(r"\{([^{}]*,[^{}]*)\}", pattern)
    if not choice:
        yield pattern
        return
    for one in choice[1].split(","):
        yield from without_braces(pattern[: choice.start()] + one + pattern[choice.end() :])


def is_visible_to(pattern: str) -> Callable[[str], bool]:
    """A wildcard matches no hidden name, unless the pattern spells out how that name begins."""
    asked = tuple(re.findall(r"(?:^|(?<=[/\\]))[._][^/\\*?[]*", pattern))
    return lambda match: all(
        not _core.is_hidden(part) or part.startswith(asked) for part in re.split(r"[/\\]", match)
    )


class Files:
    def __init__(self, base: str, storage_options: Mapping[str, Any] | None) -> None:
        self.base = base
        self.storage_options = dict(storage_options or {})
        self.objects: dict[str, FileObject] = {}
        self.mounts: list[Mount] = []

    @property
    def is_local(self) -> bool:
        return not self.objects and not self.mounts

    def add(self, source: Any) -> str:
        """Gives the name of a file object, a path or a URL. It has no password and no query."""
        if hasattr(source, "read") and not isinstance(source, os.PathLike):
            name = getattr(source, "name", None)
            # A wrapper such as GzipFile has the name of other bytes than it gives.
            is_plain = isinstance(source, io.BufferedReader | io.FileIO) and isinstance(name, str)
            return self.add_object(str(name) if is_plain else f"<{type(source).__name__}>", source)
        name = self.add_path(source)
        path = os.path.join(self.base, name)
        if name == "-" and not os.path.exists(path):
            return self.add_object("standard input", sys.stdin.buffer)
        if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
            return self.add_object(name, open(path, "rb"))  # A pipe.
        return name

    def add_path(self, source: Any) -> str:
        if not isinstance(source, str | bytes | os.PathLike):
            raise invalid(f"a path or a URL is needed, not {type(source).__name__}")
        name = os.fsdecode(source)
        if name.lower().startswith("file://"):
            from urllib.request import url2pathname  # It takes long to import.

            return url2pathname(urlsplit(name, allow_fragments=False).path)
        if not re.match(r"(\w+::)*[a-z][a-z\d+.-]+://", name, re.IGNORECASE):
            return name
        mount, name = Mount.of(name, self.storage_options)
        if any(other.name == mount.name and other.url != mount.url for other in self.mounts):
            mark = f"({len(self.mounts) + 1}) "
            mount.name, name = mark + mount.name, mark + name
        if all(other.name != mount.name for other in self.mounts):
            self.mounts.append(mount)
        return name

    def add_object(self, name: str, file: IO[bytes]) -> str:
        if name in self.objects:
            name = f"({len(self.objects) + 1}) {name}"
        self.objects[name] = FileObject(name, file)
        return name

    def at(self, name: str) -> Place | None:
        """None for a file on the disk."""
        mounts = [mount for mount in self.mounts if mount.holds(name)]
        return self.objects.get(name) or (Remote(mounts[0], name) if mounts else None)

    def url_of(self, name: str) -> str:
        """What another process can open it by."""
        place = self.at(name)
        if not isinstance(place, Remote):
            return name
        return place.mount.before + name.removeprefix(place.mount.name) + place.mount.after

    def glob(self, pattern: str) -> list[str]:
        matches: set[str] = set()
        for one in without_braces(pattern):
            place = self.at(one)
            if isinstance(place, Remote):
                found = place.glob()
            else:
                found = glob.glob(one, root_dir=self.base, recursive=True)
            matches.update(filter(is_visible_to(one), found))
        return sorted(matches)

    def open(self, name: str) -> IO[bytes]:
        """For the libraries that read tables."""
        place = self.at(name)
        if place is None:
            return open(os.path.join(self.base, name), "rb")
        return cast(IO[bytes], io.BufferedReader(RandomAccess(place), 1 << 16))


class RandomAccess(io.RawIOBase):
    def __init__(self, place: Place) -> None:
        size = (place.find() or (False, None))[1]
        if size is None:
            raise TensorwireError("its size is unknown; save it as a file first", "IO", place.name)
        self.size = size
        self.input = place.open(True)
        self.position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self.position = offset + [0, self.position, self.size][whence]
        return self.position

    def readinto(self, buffer: Any) -> int:
        piece = self.input.read(self.position, len(buffer))
        buffer[: len(piece)] = piece
        self.position += len(piece)
        return len(piece)
