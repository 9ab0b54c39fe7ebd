"""An IterableDataset for PyTorch, for data that is slow to jump in: compressed or remote files.

Other data needs none of this: `DataLoader(tw.open(...), batch_size=32, shuffle=True)` works.
"""

from __future__ import annotations

import functools
import hashlib
import itertools
import os
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import torch
import torch.distributed
from torch.utils.data import IterableDataset, get_worker_info

from ._dataset import Dataset, ShardBy
from ._errors import invalid, warn
from ._options import check_count, feed_settings
from ._values import Batch, Ragged

__all__ = ["Stream"]

STATE_VERSION = 1
MOST_WORKERS = 512
# What a stream shares with its workers. After these, each worker has a place of its own for the
# share that it is to resume and the batches that it is to skip.
HAS_BEGUN, EPOCH, WORKERS_AT_WORK, WORKERS_TO_RESUME, PLACES = range(5)


def as_tensors(column: Any) -> Any:
    if isinstance(column, Ragged):
        return Ragged(as_tensors(column.values), as_tensors(column.offsets), column._present)
    is_numbers = isinstance(column, np.ndarray) and column.dtype != object
    return torch.from_numpy(column) if is_numbers else column


def absent_as_tensors(absent: Callable[[str, int], Ragged], name: str, rows: int) -> Any:
    return as_tensors(absent(name, rows))


class Stream(IterableDataset[Batch]):  # type: ignore[misc,unused-ignore]
    """Batches of tensors. All the workers of all the ranks together give each record once an epoch.

    >>> stream = Stream(tw.open("train@64"), 256, shuffle=1)
    >>> loader = DataLoader(stream, batch_size=None, num_workers=4)
    >>> for epoch in range(10):
    ...     stream.set_epoch(epoch)
    ...     for batch in loader: ...

    Args:
        data: What `tensorwire.open` gave.
        batch_size: The records in a batch. Each worker's last may have fewer.
        shuffle: A seed, to which the epoch is added. As for `Dataset.batches`, with `buffer`.
        shard_by: By "record" each worker reads every file, and by "file" only its own.
        drop_remainder: Leaves out each worker's last batch, if it is short.
        even_steps: Gives every rank the same number of batches, if all have as many workers. For
            that the records are counted once, and a rank that has fewer has smaller batches.
            With `drop_remainder`, a rank that has more leaves out whole batches instead.
        rank: With `world_size`. By default they are those of `torch.distributed`, or else the
            environment's RANK and WORLD_SIZE.
    """

    def __init__(
        self,
        data: Dataset,
        batch_size: int,
        *,
        shuffle: int | bool | None = None,
        buffer: int | None = None,
        shard_by: ShardBy = "record",
        drop_remainder: bool = False,
        even_steps: bool = False,
        rank: int | None = None,
        world_size: int | None = None,
    ) -> None:
        if not isinstance(data, Dataset):
            raise invalid(f"a Stream takes what tensorwire.open gave, not {type(data).__name__}")
        if (rank is None) != (world_size is None):
            raise invalid("give both rank and world_size, or neither")
        self.data = data
        self.batch_size = check_count(batch_size, "batch_size", 1, 2**30)
        self._feeding = feed_settings(shuffle, buffer, None, shard_by)
        self._drops_remainder = bool(drop_remainder)
        self._has_even_steps = bool(even_steps)
        self._ranks = None if rank is None or world_size is None else (rank, world_size)
        # Shared, so that persistent workers see each change.
        self._shared = torch.zeros(PLACES + 2 * MOST_WORKERS, dtype=torch.int64)
        self._shared.share_memory_()  # type: ignore[no-untyped-call,unused-ignore]
        self._progress: dict[str, Any] | None = None
        self._worker_state: Mapping[str, Any] | None = None
        self._passed_epoch: int | None = None
        if even_steps:
            len(data)  # Now, so that the workers need not count.

    def _rank(self) -> tuple[int, int]:
        """With the number of ranks."""
        distributed = torch.distributed
        if self._ranks is None and distributed.is_available() and distributed.is_initialized():
            self._ranks = distributed.get_rank(), distributed.get_world_size()
        environment = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
        rank, count = self._ranks or environment
        return check_count(rank, "rank", 0, check_count(count, "world_size", 1) - 1), count

    def __getstate__(self) -> dict[str, Any]:
        self._rank()  # A spawned worker is in no process group.
        return vars(self)

    @property
    def epoch(self) -> int:
        return int(self._shared[EPOCH])

    def set_epoch(self, epoch: int) -> None:
        """Call it before each epoch. A state that was loaded for the same epoch stays."""
        if check_count(epoch, "epoch") != self.epoch:
            self._shared[EPOCH:].zero_()
            self._shared[EPOCH] = epoch
            self._progress = None

    def _sizes(self, share: int, workers: int) -> Iterator[int]:
        """Of the batches of one of this rank's shares."""
        if not self._has_even_steps:
            return itertools.repeat(self.batch_size)
        (rank, ranks), size = self._rank(), self.batch_size
        index = self.data._source.index()
        all_counts = index.share_sizes(ranks * workers, self._feeding["shard_by_file"])
        counts = all_counts[ranks * share : ranks * (share + 1)]
        if self._drops_remainder:
            if (lost := counts[rank] - min(counts)) >= size:
                warn(f"to end with the other ranks, a worker leaves out {lost} of its records")
            return itertools.repeat(size, min(counts) // size)
        steps, own = -(-max(counts) // size), counts[rank]
        if min(counts) < steps:
            raise invalid(
                f"a worker has {min(counts)} records, too few for the {steps} steps of another; "
                "give drop_remainder, or use fewer workers"
            )
        if own > size * (steps - 1):
            return itertools.repeat(size, steps)
        ends = [own * step // steps for step in range(1, steps + 1)]
        return (end - begin for begin, end in itertools.pairwise([0, *ends]))

    def _start(self, worker: int, workers: int) -> tuple[int, int, int]:
        """The epoch, the share that the worker takes, and the batches of it that are done."""
        state, self._worker_state = self._worker_state, None
        place = self._shared[PLACES + 2 * worker :][:2]
        saved = len(state["batches"]) if state else int(self._shared[WORKERS_TO_RESUME])
        if saved not in (0, workers):
            raise invalid(f"the state was saved with {saved} workers, but there are {workers}")
        if state:
            share = (state["turn"] + worker) % workers
            return state["epoch"], share, state["batches"][share]
        offset, done = place.tolist()
        place.zero_()  # A state holds for one pass.
        return self.epoch, (worker + offset) % workers, done

    def __iter__(self) -> Iterator[Batch]:
        info = get_worker_info()
        worker, workers = (info.id, info.num_workers) if info else (0, 1)
        check_count(workers, "num_workers", 1, MOST_WORKERS)
        epoch, share, done = self._start(worker, workers)
        self._shared[HAS_BEGUN], self._shared[WORKERS_AT_WORK] = 1, workers if info else 0
        counts = [done if i == share else 0 for i in range(workers)]
        self._progress = {"epoch": epoch, "batches": counts, "turn": (share - worker) % workers}
        passed, self._passed_epoch = self._passed_epoch, None
        return self._batches(epoch, share, counts, passed)

    def _batches(
        self, epoch: int, share: int, counts: list[int], passed: int | None
    ) -> Iterator[Batch]:
        if passed is not None:
            raise invalid(
                f"the state was saved inside epoch {passed}, but epoch {epoch} is set; "
                f"go on with set_epoch({passed})"
            )
        (rank, ranks), workers = self._rank(), len(counts)
        feeding = self._feeding | {
            "shard_index": rank + ranks * share,
            "shard_count": ranks * workers,
        }
        if "seed" in feeding:
            feeding["seed"] = (feeding["seed"] + epoch) % 2**64
        sizes = self._sizes(share, workers)
        # A record that is skipped is not parsed, so then it is not known whether it is malformed.
        to_decode = counts[share] if "on_damage" in self.data._settings else 0
        feeding["skip"] = sum(itertools.islice(sizes, counts[share] - to_decode))
        for batch in itertools.islice(self.data._batches(sizes, feeding), to_decode, None):
            if self._drops_remainder and batch.size < self.batch_size:
                continue
            counts[share] += 1
            batch.update({name: as_tensors(column) for name, column in batch.items()})
            if batch._absent:
                batch._absent = functools.partial(absent_as_tensors, batch._absent)
            batch._position = epoch, share, workers, counts[share]
            yield batch

    def _setting(self) -> dict[str, Any]:
        """What must be the same when a state is loaded."""
        # Without their folders, since the data may have moved.
        names = [os.path.basename(name.partition("?")[0]) for name in self.data.files]
        return {
            "version": STATE_VERSION,
            "batch_size": self.batch_size,
            "shuffle": self._feeding.get("seed"),
            "buffer": self._feeding.get("buffer"),
            "shard_by": "file" if self._feeding["shard_by_file"] else "record",
            "even_steps": self._has_even_steps,
            "drop_remainder": self._drops_remainder,
            "world_size": self._rank()[1],
            "files": hashlib.sha256(os.fsencode("/".join(names))).hexdigest()[:16],
            "where": self.data._settings.get("where"),
        }

    def state_dict(self, after: Batch | None = None) -> dict[str, Any]:
        """Where the stream is, as plain data.

        A DataLoader's workers run ahead of the training loop, so with them give the last batch
        that was used as `after`. torchdata's StatefulDataLoader needs no such help.
        """
        if after is not None:
            if getattr(after, "_position", None) is None:
                raise invalid("after must be a batch just as the stream gave it")
            # The loader takes a batch from each worker in turn.
            epoch, share, workers, count = after._position
            batches = [count if i <= share else count - 1 for i in range(workers)]
            progress = {"epoch": epoch, "batches": batches, "turn": (share + 1) % workers}
        elif get_worker_info() is None and self._shared[WORKERS_AT_WORK]:
            raise invalid(
                "only the training loop knows which of the workers' batches it has used: call "
                "state_dict(after=batch), or between epochs first set the next epoch"
            )
        else:
            progress = self._progress or {"epoch": self.epoch, "batches": [], "turn": 0}
        return self._setting() | progress | {"batches": list(progress["batches"])}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """The next pass goes on from there, in the same order. `epoch` then says which it is."""
        for name, own in self._setting().items():
            if state.get(name) != own:
                saved = f"{name}={state.get(name)!r}, not {own!r}"
                if name == "files":
                    saved = "files of other names, or in another order"
                raise invalid(f"the state was saved with {saved}")
        # StatefulDataLoader loads a state only as it begins a pass, and so after set_epoch. If that
        # pass had ended, it begins another before it takes a batch.
        if state["epoch"] < self.epoch and (get_worker_info() or not self._shared[HAS_BEGUN]):
            self._passed_epoch = state["epoch"]
            return
        self._progress = {name: state[name] for name in ("epoch", "batches", "turn")}
        if get_worker_info() is not None:
            self._worker_state = state if state["batches"] else None
            return
        turn, batches = state["turn"], state["batches"]
        self._shared[EPOCH:].zero_()
        self._shared[EPOCH], self._shared[WORKERS_TO_RESUME] = state["epoch"], len(batches)
        for worker in range(len(batches)):
            done = batches[(worker + turn) % len(batches)]
            self._shared[PLACES + 2 * worker :][:2] = torch.tensor([turn, done])
