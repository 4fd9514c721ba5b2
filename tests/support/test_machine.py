"""How many workers and how much memory a process may take."""

import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor

import joblib
import pytest

import nqueens_batch as nq
from nqueens_batch.parallel import check_workers, open_executor
from nqueens_batch.support import machine


@pytest.fixture
def eight_cores(monkeypatch):
    monkeypatch.setattr(joblib, "cpu_count", lambda: 8)
    monkeypatch.delenv("SLURM_CPUS_PER_TASK", raising=False)
    monkeypatch.setattr(multiprocessing, "parent_process", lambda: None)


@pytest.mark.parametrize("workers", [-1, -2, -3, -1000, 1, 5])
def test_workers_mean_what_they_mean_in_joblib(workers, monkeypatch):
    monkeypatch.delenv("SLURM_CPUS_PER_TASK", raising=False)
    with joblib.parallel_config("threading"):
        assert check_workers(workers) == joblib.effective_n_jobs(workers)
    assert nq.count(8, workers=workers) == 92


@pytest.mark.parametrize(
    ("config", "workers"),
    [
        ({}, 8),
        ({"n_jobs": 3}, 3),
        ({"n_jobs": 1}, 1),
        ({"n_jobs": -2}, 7),
        ({"backend": "threading"}, 8),
        ({"prefer": "threads"}, 8),
        ({"require": "sharedmem", "n_jobs": 3}, 3),
    ],
)
def test_the_default_follows_joblibs_config(eight_cores, config, workers):
    with joblib.parallel_config(**config), open_executor() as executor, open_executor(2) as explicit:
        assert (executor.workers, explicit.workers, machine.describe()["cores"]) == (workers, 2, 8)


@pytest.mark.parametrize(("allotted", "cores"), [("3", 3), ("64", 8), ("0", 8), ("", 8), ("2(x4)", 8), ("-1", 8)])
def test_slurms_allotment_limits_the_cores(eight_cores, monkeypatch, allotted, cores):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", allotted)
    assert (machine.default_workers(), check_workers(-1), machine.describe()["cores"]) == (cores, cores, cores)


def test_a_joblib_worker_takes_one_core_unless_it_asks_for_more(eight_cores):
    def inside():
        with joblib.parallel_config(n_jobs=3):
            asked = machine.default_workers()
        return machine.default_workers(), asked, check_workers(-1)

    assert joblib.Parallel(2, backend="threading")([joblib.delayed(inside)()]) == [(1, 3, 8)]
    assert joblib.Parallel(1)([joblib.delayed(machine.default_workers)()]) == [8]  # that is no pool


def test_a_worker_process_takes_one_core():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(machine.default_workers).result() == 1


@pytest.mark.parametrize(
    ("membership", "files", "limits"),
    [
        ("0::/job/step", {"job/step/memory.max": "max", "job/memory.max": 500, "other/memory.max": 1}, [500]),
        ("0::/job", {"job/memory.max": 900, "memory.max": 700}, [900, 700]),
        ("0::/hidden/from/a/container", {"memory.max": 700}, [700]),
        ("5:cpu:/other\n4:memory:/a:b\n0::/", {"memory/a:b/memory.limit_in_bytes": 300}, [300]),
        ("4:memory:/docker/1f", {"memory/memory.limit_in_bytes": 200}, [200]),
        ("0::/", {"memory.max": 700, "memory.current": 600, "memory.stat": "anon 550\ninactive_file 50"}, [150]),
        ("0::/job", {"job/memory.max": 500, "memory.max": 900, "memory.current": 950}, [500, 0]),
        (
            "4:memory:/",
            {
                "memory/memory.limit_in_bytes": 700,
                "memory/memory.usage_in_bytes": 600,
                "memory/memory.stat": "active_file 1\ntotal_active_file 20\ntotal_inactive_file 30",
            },
            [150],
        ),
        (None, {}, []),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="cgroups are Linux's")
def test_memory_is_what_is_left_in_the_own_cgroup_and_above(tmp_path, membership, files, limits):
    files = {f"sys/fs/cgroup/{name}": limit for name, limit in files.items()}
    for name, text in (files | {"proc/self/cgroup": membership} if membership else {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert list(machine.room_in_cgroups(tmp_path)) == limits
