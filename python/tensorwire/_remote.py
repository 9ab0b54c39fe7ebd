"""Files at URLs, through fsspec. No password and no query of a URL appears in a message."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

from ._errors import TensorwireError, invalid, optional_module

Entry: TypeAlias = tuple[bool, int | None, str, str]
"""As the core's Storage::Entry: whether it is a folder, its size, its identity and its version."""

BLOCK_BYTES = 1 << 24


def without_secrets(text: str) -> str:
    text = re.sub(r"(?<=://)[^/@\s]*:[^/\s]*@", "", text)
    return re.sub(r"(https?://[^\s?]*)\?[^\s'\"]*", r"\1", text, flags=re.IGNORECASE)


class Mount:
    """The URLs that one file system serves. A name is `name` and a path; its URL has them too."""

    def __init__(self, name: str, before: str, after: str, options: Mapping[str, Any]) -> None:
        self.name = name
        self.before = before
        self.after = after
        self.url = before + after
        self.options = options
        self.is_http = re.search(r"https?://[^:]*(:[^:]*)*$", before, re.IGNORECASE) is not None
        self.entries: dict[str, Entry] = {}
        self.opened: tuple[int, Any] | None = None

    @staticmethod
    def of(url: str, options: Mapping[str, Any]) -> tuple[Mount, str]:
        """With the name of the URL."""
        if re.match(r"(\w+::)*https?://", url, re.IGNORECASE):
            before, mark, query = url.partition("?")
            name = without_secrets(before)
            return Mount(name, before, mark + query, options), name
        # In a chain such as zip://a::s3://b/c.zip, it is the first link's path that varies.
        parts = re.match(r"(.*?://(?:[^/@]*:[^/]*@)?)(.*?)(::.*)?$", url, re.DOTALL)
        assert parts is not None
        before, path, after = re.sub("^s3n:", "s3:", parts[1]), parts[2], parts[3] or ""
        name = without_secrets(f"{after[2:]}::{parts[1]}" if after else parts[1])
        host = "" if after else path.partition("/")[0]
        return Mount(name + host, before + host, after, options), name + path

    def holds(self, name: str) -> bool:
        if self.is_http:
            return name == self.name
        rest = name.removeprefix(self.name)
        return rest != name and (self.name.endswith("/") or rest[:1] in ("", "/"))

    @property
    def system(self) -> Any:
        """A forked process cannot use its parent's connections."""
        if self.opened is None or self.opened[0] != os.getpid():
            core = optional_module("fsspec.core", "reading or writing a URL")
            try:
                self.opened = os.getpid(), core.url_to_fs(self.url, **self.options)[0]
            except ValueError as cause:
                raise invalid(without_secrets(f"{self.name}: {cause}")) from None
        return self.opened[1]


class Remote:
    """One file or folder."""

    def __init__(self, mount: Mount, name: str) -> None:
        self.mount = mount
        self.name = name
        with self.failing():
            self.system = mount.system
        url = mount.url if mount.is_http else mount.before + name.removeprefix(mount.name)
        self.path: str = self.system._strip_protocol(url.split("::")[-1])

    @contextmanager
    def failing(self) -> Iterator[None]:
        """Each file system has its own errors."""
        try:
            yield
        except (TensorwireError, ImportError):
            raise
        except Exception as error:
            cause = error.__cause__ if self.mount.is_http and error.__cause__ else error
            reason = without_secrets(f"{type(cause).__name__}: {cause}")
            raise TensorwireError(reason, "IO", self.name) from None

    def note(self, name: str, info: Mapping[str, Any]) -> Entry:
        is_folder = info["type"] == "directory"
        size = None if is_folder else info.get("size")
        version = f"{size} {info.get('ETag', '')}"
        self.mount.entries[name] = is_folder, size, name.rstrip("/"), version
        return self.mount.entries[name]

    def find(self) -> Entry | None:
        if self.name in self.mount.entries:
            return self.mount.entries[self.name]
        with self.failing():
            self.system.invalidate_cache()
            try:
                info = self.system.info(self.path)
            except FileNotFoundError:
                if self.mount.is_http:
                    raise
                return None
        # In a bucket, an empty object may stand for the folder of its name.
        is_marker = info.get("size") == 0 and not self.mount.is_http and self.names()
        is_folder = is_marker or self.name.endswith("/") and not self.mount.is_http
        return self.note(self.name, {"type": "directory"} if is_folder else info)

    def names(self) -> list[str]:
        with self.failing():
            self.system.invalidate_cache()
            try:
                listing = self.system.ls(self.path, detail=True)
            except (FileNotFoundError, NotADirectoryError):
                return []
        names = set()
        for info in sorted(listing, key=lambda info: info["type"] == "directory"):
            folder, _, name = info["name"].rstrip("/").rpartition("/")
            if name and folder.strip("/") == self.path.strip("/"):
                names.add(name)
                self.note(f"{self.name.removesuffix('/')}/{name}", info)
        return list(names)

    def glob(self) -> list[str]:
        with self.failing():
            self.system.invalidate_cache()
            found = self.system.glob(self.path, detail=True)
        # The system's paths lack the start of a name.
        start = self.name.rstrip("/").removesuffix(self.path.lstrip("/"))
        for path, info in found.items():
            self.note(start + path.lstrip("/"), info)
        return [start + path.lstrip("/") for path in found]

    def open(self, jumps: bool) -> RemoteInput:
        return RemoteInput(self, jumps)

    def begin_draft(self, hidden_name: str) -> RemoteDraft:
        if self.mount.is_http:
            raise TensorwireError("an http(s) URL can only be read", "INVALID_ARGUMENT", self.name)
        hidden = f"{self.name.rpartition('/')[0]}/{hidden_name}"
        return RemoteDraft(self, Remote(self.mount, hidden))

    def rename(self, name: str) -> None:
        self.mount.entries.clear()
        with self.failing():
            self.system.mv(self.path, Remote(self.mount, name).path)

    def remove(self) -> None:
        with self.failing():
            self.system.rm_file(self.path)


class RemoteInput:
    """With `jumps` each read is a request for just its bytes."""

    def __init__(self, place: Remote, jumps: bool) -> None:
        self.place = place
        self.size = (place.find() or (False, None))[1]
        self.jumps = jumps
        self.file: Any = None

    def read(self, offset: int, size: int) -> bytes:
        place = self.place
        if self.size is not None:
            size = min(size, self.size - offset)
        if size <= 0:
            return b""
        with place.failing():
            if self.jumps:
                piece: bytes = place.system.cat_file(place.path, start=offset, end=offset + size)
            else:
                piece = self.read_on(offset, size)
        if len(piece) > size:
            raise TensorwireError("the server does not serve byte ranges", "IO", place.name)
        if len(piece) < size and self.size is not None:
            raise TensorwireError("it has become shorter since it was opened", "IO", place.name)
        return piece

    def read_on(self, offset: int, size: int) -> bytes:
        if self.file is None:
            # One download also suits a server that has no byte ranges.
            block = 0 if self.place.mount.is_http and offset == 0 else BLOCK_BYTES
            self.file = self.place.system.open(self.place.path, "rb", block_size=block)
            if self.size is not None and getattr(self.file, "size", None) not in (None, self.size):
                raise TensorwireError("it has changed since it was opened", "IO", self.place.name)
        # Some file systems give every reader the same object.
        if self.file.tell() != offset:
            self.file.seek(offset)
        pieces = []
        while size > 0 and (piece := self.file.read(size)):
            pieces.append(piece)
            size -= len(piece)
        return b"".join(pieces)


class RemoteDraft:
    def __init__(self, target: Remote, hidden: Remote) -> None:
        self.target = target.name
        self.hidden = hidden.name
        self.failing = target.failing
        self.place = hidden
        with self.failing():
            self.file = hidden.system.open(hidden.path, "wb", block_size=BLOCK_BYTES)

    def append(self, piece: bytes) -> None:
        with self.failing():
            self.file.write(piece)

    def finish(self) -> None:
        with self.failing():
            self.file.close()

    def discard(self) -> None:
        with suppress(TensorwireError):
            self.finish()
        with suppress(TensorwireError):
            self.place.remove()
