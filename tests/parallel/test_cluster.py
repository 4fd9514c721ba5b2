"""The cluster executor, against real schedulers and workers."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections import Counter
from functools import partial
from itertools import count, islice, repeat

import pytest
from clusters import (
    TESTS,
    Call,
    Cluster,
    local_cluster,
    package_of_version,
    pause_this_worker,
    sign_in,
    task_number,
    two_workers,
    wait_until,
)
from support import heed_ctrl_c, posix_only

from nqueens_batch import InputError, InputFileError, InputTypeError, ResourceError, __version__
from nqueens_batch.parallel import as_finished, check_scheduler, merge_in_order, open_executor, scheduler_name
from nqueens_batch.support import machine

distributed = pytest.importorskip("distributed")

WAIT = "NQUEENS_BATCH_CLUSTER_WAIT"
SIGKILL = getattr(signal, "SIGKILL", None)

pair = pytest.fixture(scope="module")(two_workers)


@pytest.fixture
def executor(pair):
    with open_executor(scheduler=pair.address) as executor:
        yield executor


@pytest.fixture
def cluster(tmp_path):
    """A cluster to harm, without workers so far. It gives up a task that has killed two."""
    with Cluster(tmp_path, SCHEDULER__ALLOWED_FAILURES=1) as cluster:
        yield cluster


def values(finished):
    return [outcome.value for _, outcome in finished]


def numbers(how_many, cost=1.0):
    return [Call(int, (number,), cost) for number in range(how_many)]


def start_client(address, folder):
    """A process that solves 50 units which hold, and exits as the command line does."""
    script = f"""if True:
        import pathlib, sys
        from clusters import Call, hold
        from nqueens_batch import ResourceError
        from nqueens_batch.parallel import as_finished, open_executor
        units = [Call(hold, (pathlib.Path({str(folder)!r}), number)) for number in range(50)]
        try:
            with open_executor(scheduler={address!r}) as executor:
                list(as_finished(executor, units))
        except (KeyboardInterrupt, ResourceError) as error:
            print(type(error).__name__, error)
    """
    return subprocess.Popen(
        [sys.executable, "-c", script],
        cwd=TESTS,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=heed_ctrl_c if os.name == "posix" else None,
    )


@pytest.fixture
def cues(tmp_path):
    """A folder for units that hold. Any that still do are let go after the test."""
    (folder := tmp_path / "cues").mkdir()
    yield folder
    (folder / "go").touch()


def held(cues):
    return list(cues.glob("*-*"))


def test_the_test_cluster_listens_on_loopback_only(pair):
    hosts = pair.listening_hosts()
    if not hosts and os.name == "nt":
        pytest.skip("under Wine, psutil finds no sockets of these processes")
    assert hosts == {"127.0.0.1"}


@pytest.mark.parametrize("cost", [0.0, 1e-3, 0.1])
def test_every_unit_comes_back_once_and_in_order(executor, cost):
    assert executor.workers == 2
    assert values(merge_in_order(executor, numbers(300, cost))) == list(range(300))
    assert sorted(values(as_finished(executor, numbers(300, cost)))) == list(range(300))


def test_short_units_share_tasks_and_long_ones_do_not(executor):
    short = Counter(values(as_finished(executor, [Call(task_number, cost=1e-3)] * 5000)))
    assert len(short) < 100
    assert max(short.values()) <= 501
    assert len(set(values(as_finished(executor, [Call(task_number, cost=0.5)] * 20)))) == 20


@pytest.mark.parametrize(("size", "used", "most_ahead"), [(1000, 300, 64), (16_000_000, 20, 5)])
def test_bulky_results_keep_a_narrow_window_even_after_a_count(executor, size, used, most_ahead):
    assert len(values(as_finished(executor, numbers(1000, 1e-3)))) == 1000
    taken = count()
    endless = (Call(bytes, (size,), 1e-3) for _ in taken)
    assert sum(len(outcome.value) for _, outcome in islice(merge_in_order(executor, endless), used)) == used * size
    assert next(taken) <= used + most_ahead


def test_a_units_error_is_raised_and_the_executor_goes_on(executor):
    with pytest.raises(FileNotFoundError):
        values(as_finished(executor, [*numbers(20), Call(os.stat, ("",)), *numbers(20)]))
    assert values(merge_in_order(executor, numbers(3))) == [0, 1, 2]


def test_a_callers_client_is_left_open_and_without_our_tasks(pair):
    with distributed.Client(pair.address, set_as_default=False) as client:
        with open_executor(scheduler=client) as executor:
            for used in range(1, 16, 3):  # each stream is cancelled at another point of its tasks' lives
                assert values(islice(merge_in_order(executor, numbers(40)), used)) == list(range(used))
        wait_until(lambda: not client.futures)
        assert client.submit(abs, -7).result() == 7
    with pytest.raises(ResourceError, match="not connected"):
        open_executor(scheduler=client)


@posix_only
@pytest.mark.parametrize("ending", [signal.SIGINT, SIGKILL])
def test_an_ended_client_leaves_no_work_behind(pair, executor, cues, ending):
    client = start_client(pair.address, cues)
    wait_until(lambda: len(held(cues)) == 2)
    client.send_signal(ending)
    assert client.communicate(timeout=60) == ("KeyboardInterrupt \n" if ending == signal.SIGINT else "", "")
    with distributed.Client(pair.address, set_as_default=False) as observer:
        wait_until(lambda: not any(observer.processing().values()))
    executor.prepare(int)  # a round trip to each worker, by which time it has heard the news
    (cues / "go").touch()
    assert values(merge_in_order(executor, numbers(10))) == list(range(10))
    assert len(held(cues)) == 2


def test_a_late_worker_warms_up_once_and_is_given_work(cluster, cues):
    (first,) = cluster.add_workers(1)
    with open_executor(scheduler=cluster.address) as executor:
        executor.prepare(partial(sign_in, cues))
        assert (cues / str(first.pid)).exists()
        (late,) = cluster.add_workers(1)
        processes = as_finished(executor, repeat(Call(os.getpid)))
        wait_until(lambda: next(processes)[1].value == late.pid and executor.workers == 2)
    assert {file.name: file.read_text() for file in cues.iterdir()} == {
        str(first.pid): "x",
        str(late.pid): "x",
    }


@pytest.mark.parametrize(("version", "reason"), [("0.0.1", "it has version 0.0.1"), (None, "No module named")])
def test_an_unfit_worker_is_named_whether_it_joins_late_or_early(cluster, tmp_path, version, reason):
    message = rf"the worker at tcp://127.0.0.1:\d+ cannot run nqueens-batch {__version__} \({reason}"
    cluster.add_workers(1)
    with open_executor(scheduler=cluster.address) as executor:
        cluster.add_workers(1, package_of_version(tmp_path, version))
        with pytest.raises(ResourceError, match=message):
            values(as_finished(executor, numbers(5000)))
    with pytest.raises(ResourceError, match=message):
        open_executor(scheduler=cluster.address)


def test_a_task_that_kills_its_workers_is_given_up(cluster):
    cluster.add_workers(2)
    with (
        open_executor(scheduler=cluster.address) as executor,
        pytest.raises(ResourceError, match="2 workers died"),
    ):
        values(as_finished(executor, [Call(os._exit, (1,))]))


def test_a_cluster_without_workers_is_reported_at_the_start_and_later(cluster, monkeypatch):
    with distributed.Client(cluster.address, set_as_default=False) as client:
        monkeypatch.setenv(WAIT, "1")
        with pytest.raises(ResourceError, match="no workers that can run for 1 s"):
            open_executor(scheduler=client)
        (worker,) = cluster.add_workers(1)
        with (
            open_executor(scheduler=client) as executor,
            pytest.raises(ResourceError, match="no workers that can run for 1 s"),
        ):
            worker.kill()
            values(as_finished(executor, numbers(1000)))


@posix_only
@pytest.mark.parametrize("ending", [signal.SIGTERM, SIGKILL])
def test_a_scheduler_that_dies_is_reported_without_noise(cluster, cues, ending):
    cluster.add_workers(1)
    client = start_client(cluster.address, cues)
    wait_until(lambda: held(cues))
    cluster.scheduler.send_signal(ending)
    output, noise = client.communicate(timeout=60)
    assert output.startswith(f"ResourceError lost the connection to the scheduler at {cluster.address}")
    # A scheduler that shuts down in good order may be seen to have dropped its workers first.
    assert [line for line in noise.splitlines() if "the cluster has no workers" not in line] == []


@posix_only
def test_a_scheduler_that_falls_silent_is_reported(cluster, monkeypatch):
    cluster.add_workers(1)
    with distributed.Client(cluster.address, set_as_default=False) as client:
        monkeypatch.setenv(WAIT, "0.7")
        with (
            open_executor(scheduler=client) as executor,
            pytest.raises(ResourceError, match="has not answered"),
        ):
            cluster.scheduler.send_signal(signal.SIGSTOP)
            values(as_finished(executor, numbers(3)))
        cluster.scheduler.send_signal(signal.SIGCONT)


def test_an_unreachable_scheduler_is_reported_without_noise(monkeypatch, cues):
    monkeypatch.setenv(WAIT, "0.3")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        output, noise = start_client(address, cues).communicate(timeout=60)
    assert output.startswith(f"ResourceError cannot reach a Dask scheduler at {address}")
    assert noise == ""


def test_an_adaptive_cluster_is_offered_enough_work_to_grow_from_none_to_two():
    with local_cluster() as cluster:
        cluster.adapt(minimum=0, maximum=2, interval="100 ms", wait_count=100)  # its target is Dask's usual 5 s
        with open_executor(scheduler=cluster) as executor:
            naps = as_finished(executor, repeat(Call(time.sleep, (0.25,), cost=0.5)))
            wait_until(lambda: next(naps) and executor.workers == 2)
            naps.close()


def test_a_scheduler_has_one_name_however_it_is_given(pair):
    with distributed.Client(pair.address, set_as_default=False) as client:
        assert scheduler_name(client) == scheduler_name(pair.address) == pair.address
    assert scheduler_name(pair.file) == str(pair.file)


@pytest.mark.parametrize("content", [b"{", b"[]", b"{}", b'{"address": 1}', b'{"address": ""}', b"\xff"])
def test_a_file_that_names_no_scheduler_is_refused(tmp_path, content):
    (file := tmp_path / "contact").write_bytes(content)
    with pytest.raises(InputError, match="holds no scheduler's address"):
        open_executor(scheduler=str(file))


def test_a_scheduler_file_is_waited_for(pair, tmp_path, monkeypatch):
    late = tmp_path / "late.json"
    threading.Timer(0.2, os.link, (pair.file, late)).start()
    with open_executor(scheduler=str(late)) as executor:
        assert executor.workers == 2
    monkeypatch.setenv(WAIT, "0.2")
    with pytest.raises(InputFileError, match=r"cannot read the scheduler file .*never\.json"):
        open_executor(scheduler=tmp_path / "never.json")


def test_a_stale_scheduler_file_is_read_again(pair, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        (file := tmp_path / "stale.json").write_text(f'{{"address": "tcp://127.0.0.1:{deaf.getsockname()[1]}"}}')
        threading.Timer(0.5, file.write_text, [pair.file.read_text()]).start()
        with open_executor(scheduler=file) as executor:
            assert executor.workers == 2


def test_a_paused_workers_tasks_go_to_the_others_and_with_no_others_it_is_named(tmp_path, monkeypatch):
    with Cluster(tmp_path, SCHEDULER__WORK_STEALING=False) as cluster:  # stealing rescues only some tasks
        cluster.add_workers(2)
        with distributed.Client(cluster.address, set_as_default=False) as client:
            monkeypatch.setenv(WAIT, "2")
            with open_executor(scheduler=client) as executor:
                units = [*numbers(9), Call(pause_this_worker), *numbers(30)]
                assert values(merge_in_order(executor, units)) == [*range(9), 0, *range(30)]
                with pytest.raises(ResourceError, match=r"the one at tcp://127.* is paused for lack of memory"):
                    values(merge_in_order(executor, units))


def test_a_dask_task_takes_one_core_by_default(executor):
    assert values(as_finished(executor, [Call(machine.default_workers)])) == [1]


def test_a_missing_extra_is_named(pair):
    script = (
        "import sys; sys.modules['distributed'] = None; from nqueens_batch.parallel import open_executor; "
        f"open_executor(scheduler={pair.address!r})"
    )
    error = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.splitlines()[-1]
    assert "ResourceError" in error
    assert "install the extra `cluster`" in error


@pytest.mark.parametrize(
    "address",
    ["", "127.0.0.1", "127.0.0.1:0", "127.0.0.1:65536", "127.0.0.1:x", "http://127.0.0.1:1", ":8786"],
)
def test_a_bad_address_is_refused(address):
    with pytest.raises(InputError, match="tls://HOST:PORT"):
        check_scheduler(address)


@pytest.mark.parametrize("scheduler", [8786, True, False, b"127.0.0.1:1", ("127.0.0.1", 1)])
def test_a_scheduler_of_another_type_is_refused(scheduler):
    with pytest.raises(InputTypeError, match="must be an address or"):
        open_executor(scheduler=scheduler)


def test_a_worker_count_is_refused_beside_a_scheduler(pair):
    with pytest.raises(InputError, match="not both"):
        open_executor(2, pair.address)


@pytest.mark.parametrize("wait", ["soon", "0", "-1", "nan", "inf"])
def test_a_bad_wait_is_refused(pair, monkeypatch, wait):
    monkeypatch.setenv(WAIT, wait)
    with pytest.raises(InputError, match=WAIT):
        open_executor(scheduler=pair.address)
