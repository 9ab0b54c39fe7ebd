"""Threads, signals, forks and memory."""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import frames, numbered, raises, save

import tensorwire as tw


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("processes") / "t"
    path.write_bytes(frames(numbered(0, 1000)) * 100)
    return str(path)


def test_python_runs_while_the_core_waits_for_the_disk(path):
    """Were the GIL held, this thread could never fill the pipe that the core reads."""
    script = """if True:
        import os, sys, threading, tensorwire as tw
        data = tw.open(sys.argv[1])
        content = open(sys.argv[1], "rb").read()
        os.remove(sys.argv[1])
        os.mkfifo(sys.argv[1])
        counting = threading.Thread(target=lambda: print(len(data)))
        counting.start()
        with open(sys.argv[1], "wb") as pipe:
            pipe.write(content)
        counting.join()"""
    copy = path + "-copy"
    os.link(path, copy)
    assert subprocess.check_output([sys.executable, "-c", script, copy], timeout=60) == b"100000\n"


@pytest.mark.parametrize(
    "job",
    ["len(data)", "data.stats(threads=2)", "next(data.batches(threads=2))", "next(iter(data))"],
)
def test_ctrl_c_ends_a_job_that_would_take_minutes(path, job):
    script = f"""if True:
        import sys, tensorwire as tw
        data = tw.open([sys.argv[1]] * 20_000, where="id < 0", allow="doubled-files")
        import warnings; warnings.simplefilter("ignore")
        print(flush=True)
        {job}"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, path], **pipes) as child:
        child.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(0.5)
        child.send_signal(signal.SIGINT)
        try:
            assert child.communicate(timeout=20)[1].endswith(b"KeyboardInterrupt\n")
        finally:
            child.kill()


def test_memory_and_descriptors_stay_flat_over_many_epochs(path):
    script = """if True:
        import os, sys, pyarrow as pa, tensorwire as tw
        def epoch(seed):
            data = tw.open(sys.argv[1], raw="half=float32[]")
            for batch in data.batches(500, shuffle=seed, threads=2): pass
            for i in range(0, len(data), 7): data[i]
            next(data.batches(threads=2)), pa.table(data), data.stats()
            with tw.Writer(sys.argv[1] + "-out") as writer:
                for record in data[:5000]: writer.write(record)
            return int(open("/proc/self/statm").read().split()[1]) // 256, len(os.listdir("/proc/self/fd"))
        print(*(n for state in [epoch(seed) for seed in range(25)][4::20] for n in state))"""
    early, files, late, files_later = map(
        int, subprocess.check_output([sys.executable, "-c", script, path]).split()
    )
    assert late - early < 25 and files == files_later


def test_threads_share_a_data_set_and_a_writer(path, tmp_path):
    data = tw.open(path)
    with tw.Writer(tmp_path / "t") as writer, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda i: writer.write(data[i * 37]), range(2000)))
    assert sorted(int(r["id"][0]) for r in tw.open(tmp_path / "t")) == sorted(
        i * 37 % 1000 for i in range(2000)
    )


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_leaves_its_parents_work_alone(path, tmp_path):
    data = tw.open(path)
    held = {"batches": data.batches(10, threads=2), "writer": tw.Writer(tmp_path / "t")}
    next(held["batches"]), data[5], held["writer"].write({"a": 1})

    def child():
        assert [data[i]["id"][0] for i in range(0, 90_000, 1001)] == list(range(90))
        with raises("before a fork"):
            next(held["batches"])
        held.clear()

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    assert [data[i]["id"][0] for i in range(1, 90_000, 1001)] == list(range(1, 91))
    process.join(60)
    held["writer"].close()
    assert (process.exitcode, len(tw.open(tmp_path / "t"))) == (0, 1)
    assert next(held["batches"])["id"].values[0] == 10


def test_python_ends_cleanly_in_the_middle_of_reads(tmp_path):
    script = """if True:
        import sys, tensorwire as tw
        batches = tw.open(sys.argv[1]).batches(1, threads=3)
        next(batches)
        writer = tw.Writer(sys.argv[1] + "-out")
        assert not {"fsspec", "pyarrow", "scipy", "torch"} & set(sys.modules)"""
    ended = subprocess.run(
        [sys.executable, "-c", script, save(tmp_path / "t", numbered(0, 9))], capture_output=True
    )
    assert (ended.returncode, ended.stderr, os.listdir(tmp_path)) == (0, b"", ["t"])
