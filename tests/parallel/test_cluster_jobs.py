"""Real counts and listings on a cluster, with workers and clients killed on the way."""

import csv
import subprocess

import pytest
from clusters import Cluster, local_cluster, two_workers, wait_until
from support import COMMAND, cli

import nqueens_batch as nq
from nqueens_batch.parallel import as_finished, open_executor
from nqueens_batch.plan import Subtotal
from nqueens_batch.plans import choose_plan

pytest.importorskip("distributed")

pair = pytest.fixture(scope="module")(two_workers)


def summary_row(folder):
    with (folder / "summary.csv").open(newline="") as file:
        (row,) = csv.DictReader(file)
    return row


def test_a_count_is_exact_though_a_worker_is_killed(tmp_path):
    plan, subtotals = choose_plan(nq.Board(16), "rows"), []
    with Cluster(tmp_path, COMM__TIMEOUTS__CONNECT="3s") as cluster:  # how long Dask tries to reach the dead one
        victim, _ = cluster.add_workers(2)
        with open_executor(scheduler=cluster.address) as executor:
            executor.prepare(plan.warm_up)
            for unit, outcome in as_finished(executor, plan.units(plan.whole)):
                subtotals.append(Subtotal(unit.span, outcome.value, 0, 0))
                if len(subtotals) == 2:
                    victim.kill()
    assert len(subtotals) > 10
    assert plan.total(subtotals) == 14_772_512


@pytest.mark.parametrize("method", ["rows", "colours"])
def test_counts_by_either_method(pair, method):
    assert nq.count(12, method=method, scheduler=pair.address) == 14_200
    assert nq.count(12, method=method, fundamental=True, scheduler=pair.address) == 1_787


def test_a_scheduler_file_names_the_cluster(pair):
    assert nq.count(9, scheduler=pair.file) == 352
    assert cli("count", 9, "--scheduler", pair.file).stdout == "352\n"


def test_an_adaptive_cluster_grows_from_none_to_two_and_counts_exactly():
    with local_cluster() as cluster:
        adaptive = cluster.adapt(minimum=0, maximum=2, interval="50 ms", target_duration="50 ms", wait_count=1000)
        assert not cluster.workers
        assert nq.count(16, method="rows", scheduler=cluster) == 14_772_512
        assert max(advice["n"] for _, advice in adaptive.log) == 2
        assert nq.count(8, scheduler=cluster) == 92  # it was left open


def test_listings_are_the_same_bytes_as_local_ones(pair, tmp_path):
    sizes = [1, 3, 9, 14]
    nq.run_batch(sizes, out=tmp_path / "local", list_up_to=14)
    nq.run_batch(sizes, out=tmp_path / "cluster", list_up_to=14, scheduler=pair.address)
    for n in sizes:
        local, remote = (tmp_path / name / "solutions" / f"n{n:02}.csv" for name in ("local", "cluster"))
        assert remote.read_bytes() == local.read_bytes()
    assert remote.read_bytes().count(b"\n") == 1 + 365_596


def test_a_killed_client_resumes(pair, tmp_path):
    arguments = ["run", "17", "--method", "rows", "--scheduler", pair.address, "--out", str(tmp_path)]
    with subprocess.Popen([*COMMAND, *arguments], stdout=subprocess.DEVNULL) as client:
        try:
            wait_until(lambda: any(not file.name.startswith(".") for file in tmp_path.glob("journal/*")))
        finally:
            client.kill()
    again = cli(*arguments)
    assert (again.returncode, "going on from" in again.stderr) == (0, True)
    row = summary_row(tmp_path)
    assert (row["solutions"], row["workers"]) == ("95815104", "2")
