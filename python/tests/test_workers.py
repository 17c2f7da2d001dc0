"""Threads, Ctrl-C, pickles and worker processes."""

import copy
import multiprocessing
import os
import pickle
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import skelplay
from common import DEMO, PATIENCE_S, finish, is_writing, wait_for


def mend(take):
    repaired = take.repair()
    return repaired, repaired.check(), repaired.animate(speed=100, size=(64, 48)).gif


def test_other_threads_run_during_a_call(start):
    # `open` waits for the pipe, which another thread can fill only while the GIL is free.
    os.mkfifo("pipe.csv")
    script = start("""
        import pathlib, threading
        content = pathlib.Path(take.name).read_bytes()
        threading.Thread(target=pathlib.Path("pipe.csv").write_bytes, args=[content]).start()
        print(len(skelplay.open("pipe.csv").times))
    """)
    assert finish(script) == ["360"]


def test_threads_can_share_a_take(flawed):
    take = skelplay.open(flawed)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(skelplay.Take.check, [take] * 16)) == [take.check()] * 16


def test_ctrl_c_ends_a_long_render_and_leaves_no_file(start, folder):
    script = start("""
        try:
            take.render("slow.gif", speed=0.01)
        except KeyboardInterrupt:
            print("interrupted", take.check().verdict)
    """)
    wait_for(lambda: is_writing(script, folder))
    script.send_signal(signal.SIGINT)
    assert finish(script) == ["interrupted ok"]
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("job", ["long.repair(clean=True)", "skelplay.compare(long, long, warp=True)"])
def test_ctrl_c_stops_the_work_itself(start, job):
    script = start(f"""
        import numpy, os, signal, threading, time
        def work_of(job):
            before = time.process_time()
            job()
            return time.process_time() - before
        def rest():
            while work_of(lambda: time.sleep(0.5)) > 0.01:
                pass
        job = lambda long: {job}
        tenth, whole = (skelplay.from_array(numpy.tile(take.points, (n, 1, 1)), fps=30) for n in [200, 2000])
        work_of_a_tenth = work_of(lambda: job(tenth))
        threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            job(whole)
        except KeyboardInterrupt:
            print(work_of(rest) / (10 * work_of_a_tenth))
    """)
    (share_done_afterwards,) = finish(script)
    assert float(share_done_afterwards) < 0.5


def test_ctrl_c_ends_a_call_that_is_stuck(start):
    os.mkfifo("pipe.csv")
    source = """
        try:
            skelplay.open("pipe.csv")
        except KeyboardInterrupt:
            print("interrupted", take.check().verdict)
    """
    # The stuck call holds the only thread.
    script = start(source, env={**os.environ, "RAYON_NUM_THREADS": "1"})
    with Path("pipe.csv").open("wb"):
        script.send_signal(signal.SIGINT)
        assert finish(script) == ["interrupted ok"]


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_worker_processes_take_and_return_takes(flawed, method):
    take = skelplay.open(flawed)
    expected, report, gif = mend(take)
    with multiprocessing.get_context(method).Pool(2) as pool:
        results = pool.map_async(mend, [take, take]).get(PATIENCE_S)
        with pytest.raises(skelplay.Error, match="absent.csv"):
            pool.apply_async(skelplay.open, ["absent.csv"]).get(PATIENCE_S)
    for repaired, *rest in results:
        np.testing.assert_array_equal(repaired.points, expected.points)
        assert (repaired.notes, *rest) == (expected.notes, report, gif)


@pytest.mark.parametrize("extension", ["csv", "glb"])
def test_a_pickled_take_loses_nothing(crowd, extension):
    # A GLB file has rotations too.
    skelplay.open(crowd).save(f"in.{extension}")
    take = skelplay.open(f"in.{extension}")
    twin = pickle.loads(pickle.dumps(take))
    assert (twin.decisions, twin.check(), repr(twin)) == (take.decisions, take.check(), repr(take))
    take.save(f"a.{extension}")
    twin.save(f"b.{extension}")
    assert Path(f"a.{extension}").read_bytes() == Path(f"b.{extension}").read_bytes()
    np.testing.assert_array_equal(copy.deepcopy(take.bodies[-1]).points, take.bodies[-1].points)
    with pytest.raises(skelplay.Error, match="input"):
        twin.save(f"in.{extension}", force=True)


def test_a_damaged_pickle_raises():
    packed = pickle.dumps(skelplay.open(DEMO, to=1))
    with pytest.raises(skelplay.Error, match="damaged"):
        pickle.loads(packed.replace(b"bodies", b"bodice"))
