import io
import itertools
import json
import subprocess
import sys

import pytest
import torch
from PIL import Image
from support import FIXTURES, ROOT, example, ids_in, numbered, raises, real, save
from torch.utils.data import DataLoader
from torchdata.stateful_dataloader import StatefulDataLoader

import tensorwire as tw
from tensorwire.torch import Stream

pytestmark = pytest.mark.filterwarnings("ignore:.*(fork|set_vital)")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("torch")
    for i, ends in enumerate(itertools.pairwise([0, 40, 57, 90, 103])):
        save(folder / f"t-0000{i}-of-00004.gz", numbered(*ends))
    return tw.open(folder)


def batches_of(loader):
    return [ids_in([batch]) for batch in loader]


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_a_data_loader_shuffles_all_the_records(data, start):
    loader = DataLoader(data, 32, True, num_workers=2, multiprocessing_context=start)
    ids = torch.cat([batch["id"] for batch in loader])[:, 0].tolist()
    assert sorted(ids) == list(range(103)) != ids


@pytest.mark.filterwarnings("ignore:to end with the other ranks")
@pytest.mark.parametrize("shard_by", ["record", "file"])
@pytest.mark.parametrize("drops", [False, True])
def test_ranks_end_on_the_same_step(data, shard_by, drops):
    options = {"shard_by": shard_by, "drop_remainder": drops, "even_steps": True, "world_size": 2}
    streams = [Stream(data, 5, shuffle=1, rank=rank, **options) for rank in (0, 1)]
    first, second = (batches_of(DataLoader(one, None, num_workers=2)) for one in streams)
    ids = sum(first + second, [])
    assert len(first) == len(second) and len(set(ids)) == len(ids)
    assert {*map(len, first + second)} == {5} if drops else sorted(ids) == list(range(103))


def test_persistent_workers_follow_the_epoch(data):
    stream = Stream(data, 8, shuffle=3)
    loader = DataLoader(stream, None, num_workers=2, persistent_workers=True)
    orders = [stream.set_epoch(epoch) or batches_of(loader) for epoch in (0, 1, 0)]
    assert orders[0] == orders[2] != orders[1]


@pytest.mark.parametrize("workers", [0, 2])
@pytest.mark.parametrize("stop", [1, 4, 17, 21])
def test_a_state_resumes_in_the_same_order_and_holds_for_one_pass(data, workers, stop):
    def begin():
        stream = Stream(data, 5, shuffle=2, shard_by="file")
        return stream, DataLoader(stream, None, num_workers=workers)

    stream, loader = begin()
    stream.set_epoch(3)
    whole = batches_of(loader)
    *_, last = itertools.islice(loader, stop)
    if workers:
        with raises(r"state_dict\(after=batch\)"):
            stream.state_dict()
    state = json.dumps(stream.state_dict(last if workers else None))
    stream, loader = begin()
    stream.load_state_dict(json.loads(state))
    stream.set_epoch(stream.epoch)
    assert (stream.epoch, batches_of(loader), batches_of(loader)) == (3, whole[stop:], whole)


def test_a_stateful_data_loader_resumes(data):
    def begin():
        return StatefulDataLoader(Stream(data, 5, shuffle=2), None, num_workers=2)

    loader, resumed = begin(), begin()
    batches = iter(loader)
    list(itertools.islice(batches, 7))
    resumed.load_state_dict(loader.state_dict())
    assert batches_of(resumed) == batches_of(batches) != []


@pytest.mark.parametrize("workers", [0, 2])
def test_a_stateful_data_loader_does_not_undo_set_epoch(data, workers):
    def begin(epoch, state=None):
        loader = StatefulDataLoader(Stream(data, 5, shuffle=2), None, num_workers=workers)
        loader.load_state_dict(state or {})
        loader.dataset.set_epoch(epoch)
        return loader

    loader = begin(4)
    batches = iter(loader)
    next(batches)
    inside, rest = loader.state_dict(), batches_of(batches)
    assert batches_of(begin(5, loader.state_dict())) == batches_of(begin(5))
    assert batches_of(begin(4, inside)) == rest
    with raises(r"go on with set_epoch\(4\)"):
        list(begin(5, inside))


def test_a_state_is_refused_for_other_data(data):
    state = Stream(data, 5).state_dict()
    with raises("in another order"):
        Stream(tw.open(data.files[::-1]), 5).load_state_dict(state)
    with raises("where=None"):
        Stream(tw.open(data.files, where="id > 3"), 5).load_state_dict(state)


def test_a_rank_with_far_fewer_records_spreads_them_over_its_steps(data):
    options = {"shard_by": "file", "even_steps": True, "world_size": 2}
    assert [batch.size for batch in Stream(data, 5, rank=1, **options)] == [2] * 15
    with pytest.warns(tw.TensorwireWarning, match="leaves out 43"):
        assert len(list(Stream(data, 5, rank=0, drop_remainder=True, **options))) == 6


def test_a_state_of_version_1_is_loaded_only_where_it_fits(data):
    state = json.loads((FIXTURES / "stream-version-1.json").read_text())
    stream = Stream(data, 10)
    stream.load_state_dict(state)
    assert ids_in(stream) == list(range(30, 103))
    with raises("batch_size=10, not 5"):
        Stream(data, 5).load_state_dict(state)
    stream.load_state_dict(state)
    with raises("saved with 1 workers, but there are 2"):
        list(DataLoader(stream, None, num_workers=2))


RANK = """if True:
    import itertools, json, sys, torch.distributed as distributed, tensorwire as tw
    from tensorwire.torch import Stream
    from torch.utils.data import DataLoader
    folder, store, rank = sys.argv[1:]
    distributed.init_process_group("gloo", f"file://{store}", rank=int(rank), world_size=2)
    ids, state = [], None
    for steps in (5, None):
        stream = Stream(tw.open(folder), 4, shuffle=1, even_steps=True)
        if state:
            stream.load_state_dict(state[0])
        for batch in itertools.islice(DataLoader(stream, None, num_workers=2), steps):
            distributed.barrier()
            ids += batch["id"].values.tolist()
        state = [stream.state_dict(after=batch)]
        distributed.broadcast_object_list(state)  # Only the first rank's is kept.
    print(json.dumps(ids))"""


def test_two_ranks_of_two_workers_see_each_record_once_across_a_restart(
    data, tmp_path, monkeypatch
):
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    line = [sys.executable, "-c", RANK, data.files[0].rpartition("/")[0], tmp_path / "store"]
    ranks = [subprocess.Popen([*line, rank], stdout=subprocess.PIPE) for rank in "01"]
    try:
        ids = [json.loads(rank.communicate(timeout=120)[0].splitlines()[-1]) for rank in ranks]
    finally:
        for rank in ranks:
            rank.kill()
    assert sorted(ids[0] + ids[1]) == list(range(103))


def test_a_sparse_tensor_becomes_pytorchs():
    assert tw.SparseTensor([[0, 1]], [2.5], [1, 3]).to_torch().to_dense().tolist() == [[0, 2.5, 0]]
    with raises("out of bounds"):
        tw.SparseTensor([[0, 3]], [2.5], [1, 3]).to_torch()


def colours(folder):
    """Plain images, whose colour is their class."""
    records = []
    for label in [0, 1, 2] * 8:
        Image.new("RGB", (8, 8), ["red", "green", "blue"][label]).save(png := io.BytesIO(), "PNG")
        records.append(example({"image": [png.getvalue()], "label": [label]}))
    return save(folder / "t", records)


@pytest.mark.parametrize("make", [colours, lambda _: real("cifar10-png.tfrecord")])
def test_the_example_learns(make, tmp_path):
    line = [sys.executable, ROOT / "examples/train.py", make(tmp_path)]
    lines = subprocess.check_output(line, text=True)
    losses = [float(line.split()[-1]) for line in lines.splitlines()]
    assert losses[-1] < losses[0] * 0.7
