"""The cases that every host must pass."""

import json
import re
import warnings

import pytest
from support import FIXTURES, ids_in, numbered, save

import tensorwire as tw

SHARED = json.loads((FIXTURES / "host-cases.json").read_text())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    for name, content in SHARED["files"].items():
        save(folder / name, numbered(*content) if isinstance(content, list) else [])
        if not isinstance(content, list):
            (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder


def run(case, threads):
    options = dict(case.get("options", {}))
    skip, limit = options.pop("skip", 0), options.pop("limit", None)
    opening = {name: options.pop(name) for name in ("where", "allow") if name in options}
    data = tw.open(case["read"], **opening)
    if "report" in case:
        named = {re.sub("[A-Z]", lambda c: f"_{c[0].lower()}", k): v for k, v in options.items()}
        report = getattr(data, case["report"])(threads=threads, **named)
        for path, expected in case["has"].items():
            found = report
            for key in path.split("."):
                found = dict(enumerate(found)).get(int(key)) if key.isdigit() else found.get(key)
            assert found == expected, path
        return
    shuffle, shard = options.pop("shuffle", {}), options.pop("shard", {"index": 0, "count": 1})
    assert not options
    batches = data.batches(
        3,
        shuffle=shuffle.get("seed"),
        buffer=shuffle.get("buffer"),
        shard=(shard["index"], shard["count"]),
        shard_by=shard.get("by", "record"),
        threads=threads,
    )
    columns = [batch["id"] for batch in batches]  # TFDS's metadata makes them dense.
    ids = ids_in({"id": c if isinstance(c, tw.Ragged) else tw.Ragged(c, [])} for c in columns)
    assert " ".join(map(str, ids[skip:][:limit])) == case["ids"]


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("case", sum(SHARED["cases"].values(), []), ids=json.dumps)
def test_a_case(case, threads, folder, monkeypatch):
    monkeypatch.chdir(folder)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        if "error" in case:
            with pytest.raises(tw.TensorwireError, match=re.escape(case["error"])):
                run(case, threads)
        else:
            run(case, threads)
    assert case.get("warning", "") in "".join(str(one.message) for one in caught)
