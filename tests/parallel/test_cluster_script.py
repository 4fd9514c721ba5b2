"""The recipe for a cluster across machines, run on 127.0.0.1."""

import json
import os
import shutil
import signal
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path

import pandas as pd
import psutil
import pytest
from clusters import wait_until
from support import ROOT, heed_ctrl_c, posix_only

distributed = pytest.importorskip("distributed")
pytestmark = [posix_only, pytest.mark.skipif(not shutil.which("openssl"), reason="the recipe needs openssl")]


def start(folder, *arguments, host="127.0.0.1", **variables):
    path = os.pathsep.join([str(folder), str(Path(sys.executable).parent), os.environ["PATH"]])
    env = {name: value for name, value in os.environ.items() if not name.startswith("SLURM")}
    env |= {"PATH": path, "NQUEENS_BATCH_CLUSTER_HOST": host, **variables}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(
        [ROOT / "scripts/cluster", *arguments], cwd=folder, env=env, preexec_fn=heed_ctrl_c, process_group=0, **pipes
    )


def listening(processes):
    return [each.laddr for process in processes for each in process.net_connections() if each.status == "LISTEN"]


def connect(address, job, keys, **options):
    files = {"tls_ca_file": job / "cert.pem", "tls_client_cert": keys / "cert.pem", "tls_client_key": keys / "key.pem"}
    security = distributed.Security(require_encryption=False, **{name: str(path) for name, path in files.items()})
    return distributed.Client(address, security=security, set_as_default=False, **options)


@pytest.fixture
def another_key(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stranger")
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=nqueens -keyout key.pem -out cert.pem"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder


def test_only_the_key_opens_the_cluster_and_nothing_is_left_behind(tmp_path, another_key):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    with start(tmp_path, "list", "12", "--quiet") as script:
        assert script.stdout.readline() and script.stdout.readline()  # it now waits for us to read on
        (job,) = tmp_path.glob(".nqueens-cluster.*")
        assert not (job.stat().st_mode | (job / "key.pem").stat().st_mode) & 0o077
        assert subprocess.run(["git", "status", "--short"], cwd=tmp_path, capture_output=True).stdout == b""

        processes = psutil.Process(script.pid).children(recursive=True)
        assert {ip for ip, _ in listening(processes)} == {"127.0.0.1"}
        for _, port in listening(processes):
            with pytest.raises((urllib.error.URLError, ConnectionError)):
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://127.0.0.1:{port}/health")

        address = json.loads((job / "scheduler.json").read_text())["address"]
        connect(address, job, job).close()
        for tried in (address, address.replace("tls", "tcp")):
            with pytest.raises(OSError):
                connect(tried, job, another_key, timeout=2)

        assert len(script.stdout.readlines()) == 14_200 - 1
        assert script.wait() == 0
    assert [path.name for path in tmp_path.iterdir()] == [".git"]
    wait_until(lambda: not any(process.is_running() for process in processes))


def test_in_a_slurm_job_srun_starts_the_workers(tmp_path):
    (srun := tmp_path / "srun").write_text('#!/bin/sh\nwhile [ "$1" != bash ]; do shift; done; exec "$@"')
    srun.chmod(0o755)
    with start(tmp_path, "run", "9", "--out", "q9", "-q", SLURM_JOB_ID="1", SLURM_CPUS_PER_TASK="3") as script:
        assert script.communicate()[1] == ""
    assert script.returncode == 0
    assert pd.read_csv(tmp_path / "q9/summary.csv")[["solutions", "workers"]].values.tolist() == [[352, 3]]


def test_ctrl_c_prints_a_command_that_starts_a_new_cluster(tmp_path):
    arguments = ["run", "20", "--method", "rows", "--out", "q20", "-q"]
    with start(tmp_path, *arguments) as script:
        try:
            wait_until((tmp_path / "q20/journal").exists)
        finally:
            os.killpg(script.pid, signal.SIGINT)
        remarks = script.communicate()[1].splitlines()
    assert remarks[-2:] == [" ".join([str(ROOT / "scripts/cluster"), *arguments]), "interrupted"]
    assert [path.name for path in tmp_path.iterdir()] == ["q20"]


def test_a_host_name_that_leads_to_loopback_is_refused(tmp_path):
    with start(tmp_path, "count", "8", host="localhost") as script:
        assert "other machines could not reach the scheduler" in script.communicate()[1]
    assert (script.returncode, list(tmp_path.iterdir())) == (3, [])
