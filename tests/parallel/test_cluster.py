"""A real scheduler and real workers, on loopback."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client
from examples import readings

import wellcast


@pytest.fixture
def cluster(tmp_path):
    def start(*words):
        shared = [
            "--host",
            "127.0.0.1",
            "--dashboard-address",
            "127.0.0.1:0",
            "--no-dashboard",
            "--scheduler-file",
            tmp_path / "at.json",
        ]
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *words, *shared], cwd=tmp_path, stderr=subprocess.DEVNULL
        )

    processes = [
        start("scheduler", "--port", "0"),
        *(start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)),
    ]
    try:
        with Client(scheduler_file=tmp_path / "at.json", timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, 120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_local_numbers(cluster):
    (client, workers), table = cluster, readings(wells=4)
    with ThreadPoolExecutor(1) as background:
        remote = background.submit(wellcast.forecast, table, cluster=client.scheduler.address)
        while not (all(client.processing().values()) or remote.done()):
            time.sleep(0.02)
        assert not remote.done()
        workers[0].kill()
        assert remote.result().forecast.equals(wellcast.forecast(table, jobs=1).forecast)
    tuned = [wellcast.forecast(table, models="pso-trend-season", trials=4, cluster=each) for each in (client, None)]
    assert tuned[0].forecast.equals(tuned[1].forecast)


def test_an_address_that_cannot_be_one_is_refused():
    with pytest.raises(wellcast.InputError, match="no Dask scheduler"):
        wellcast.forecast(readings(), cluster="tcp://127.0.0.1:port")
