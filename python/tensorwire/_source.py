"""What a data set keeps between calls: its files, the copies of its tables, and its index.

Only its names and options are pickled. The rest waits in a temporary folder for the processes that
this one starts, and is made again wherever that folder is not found.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from . import _core
from ._errors import TensorwireError, invalid, warn
from ._files import FileObject, Files
from ._options import FORMATS, Settings, check_count
from ._tables import import_tables


class Listener:
    """Passes each warning and each damage on once, however many passes meet it."""

    def __init__(self, on_damage: Callable[[TensorwireError], object] | None) -> None:
        self.on_damage = on_damage
        self.told: set[str] = set()

    def is_new(self, message: str) -> bool:
        is_new = message not in self.told
        self.told.add(message)
        return is_new

    def warning(self, message: str) -> None:
        if self.is_new(message):
            warn(message)

    def damage(self, error: TensorwireError) -> None:
        if self.on_damage is None:
            self.warning(f"skipped: {error}")
        elif self.is_new(str(error)):
            self.on_damage(error)

    def __reduce__(self) -> tuple[Any, ...]:
        return Listener, (self.on_damage,)


def as_split(source: object) -> dict[str, Any] | None:
    """A line that `tensorwire split` printed, or its object."""
    if isinstance(source, str) and source.startswith('{"file":') and not os.path.exists(source):
        try:
            source = json.loads(source)
        except ValueError as cause:
            raise invalid(f"a split is not valid JSON: {cause}") from None
    if not isinstance(source, Mapping):
        return None
    split = {"file": source.get("file")}
    for name in ("begin", "end", "record", "records"):
        if source.get(name) is not None:
            split[name] = check_count(source[name], f"a split's {name}", 0)
    if split.get("end", 2**63) < split.get("begin", 0):  # type: ignore[operator]
        raise invalid("a split cannot end before it begins")
    return split


def remove_folder(folder: str, process: int) -> None:
    if os.getpid() == process:
        shutil.rmtree(folder, ignore_errors=True)


class Source:
    def __init__(
        self,
        names: Sequence[Any],
        storage_options: Mapping[str, Any] | None,
        format: int | None,
        settings: Settings,
        table: Settings | None,
    ) -> None:
        self.names = names
        self.storage_options = storage_options
        self.format = format
        self.settings = settings
        self.table = table
        self.base = os.getcwd()
        self.copies: list[str] = []
        self.saved_index: tuple[str, str] | None = None
        """Its path and its hash."""
        self.forget()

    def forget(self) -> None:
        self.files = Files(self.base, self.storage_options)
        self.found: _core.Source | None = None
        self.scratch_files = Files(self.base, None)
        self.known_index: _core.Index | None = None
        self.folder: tuple[str, int] | None = None
        self.cursors = threading.local()

    def scratch(self) -> str:
        """A folder that lasts as long as this object, or any read of the copies."""
        if self.folder is None or self.folder[1] != os.getpid():
            self.folder = tempfile.mkdtemp(prefix="tensorwire-"), os.getpid()
            weakref.finalize(self.scratch_files, remove_folder, *self.folder)
        return self.folder[0]

    def find(self) -> _core.Source:
        splits = [split for name in self.names if (split := as_split(name))]
        if len(splits) not in (0, len(self.names)):
            raise invalid("splits cannot be mixed with other inputs")
        if splits:
            named = [split | {"file": self.files.add(split["file"])} for split in splits]
            return _core.Source.of_splits(named, self.files)
        names = [self.files.add(name) for name in self.names]
        if self.format:  # A table takes several passes.
            for pipe in self.pipes():
                saved = tempfile.TemporaryFile()
                shutil.copyfileobj(pipe.file, saved)
                saved.seek(0)
                self.files.objects[pipe.name] = FileObject(pipe.name, saved)
        return _core.Source.find(names, self.files, self.format)

    def pipes(self) -> list[FileObject]:
        return [one for one in self.files.objects.values() if one.size is None]

    def refuse_pipes(self) -> None:
        for pipe in self.pipes():
            raise pipe.read_once()

    def core(self) -> _core.Source:
        """As TFRecord files."""
        if self.found is None:
            self.found = self.find()
        if FORMATS[self.found.format] == "tfrecord":
            return self.found
        if not (self.copies and os.path.exists(self.copies[-1])):
            settings = self.settings | (self.table or {})
            if "features" in settings and "where" in settings:
                tested = _core.names_in_expression(settings["where"], settings)
                settings["features"] = [*settings["features"], *tested]
            self.copies = import_tables(self.found, self.files, settings, self.scratch())
        return self.found.with_copies(self.copies, self.scratch_files)

    def index(self) -> _core.Index:
        if self.known_index is None:
            core = self.core()
            self.refuse_pipes()
            saved = self.load_index()
            self.known_index = _core.Index.make(core, self.settings, saved)
            if saved is None and "features" in self.settings and "where" not in self.settings:
                core.check_names(self.settings)  # No read by number would notice a misspelling.
        return self.known_index

    def load_index(self) -> bytes | None:
        """The core trusts these bytes, and another file may have taken their name."""
        if self.saved_index is None or not os.path.exists(self.saved_index[0]):
            return None
        with open(self.saved_index[0], "rb") as file:
            saved = file.read()
        return saved if hashlib.sha256(saved).hexdigest() == self.saved_index[1] else None

    def cursor(self) -> _core.Cursor:
        """Each thread has its own, and so has each process."""
        cursor: _core.Cursor | None = getattr(self.cursors, "own", None)
        if cursor is None or not cursor.is_of_this_process():
            core = self.core()
            core.require_one_split()
            cursor = self.cursors.own = _core.Cursor(core, self.settings, self.index())
        return cursor

    def __getstate__(self) -> dict[str, Any]:
        if self.known_index is not None and self.saved_index is None:
            saved, path = self.known_index.save(), os.path.join(self.scratch(), "index")
            with open(path, "wb") as file:
                file.write(saved)
            self.saved_index = path, hashlib.sha256(saved).hexdigest()
        kept = "names storage_options format settings table base copies saved_index".split()
        return {name: getattr(self, name) for name in kept}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.forget()
