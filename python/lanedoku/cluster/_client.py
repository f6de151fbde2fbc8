"""Reaching a cluster, or starting a local one."""

import asyncio
import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import dask.config
from dask.system import CPU_COUNT
from distributed import Client, LocalCluster, Worker

from lanedoku._options import thread_count, whole

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Cluster:
    """Where the shards run."""

    scheduler: str | Client | None
    workers: int | None
    threads: int | None

    def __post_init__(self) -> None:
        thread_count(self.threads)
        if self.workers is not None:
            whole("workers", self.workers, 1)
            if self.scheduler is not None:
                raise ValueError("workers sizes a local cluster, so it cannot go with a scheduler")

    @contextmanager
    def connect(self, shards: int) -> Iterator[tuple[Client, int]]:
        """A client, and the number of threads for each shard."""
        if isinstance(self.scheduler, Client):
            yield self.scheduler, self.threads or 1
        elif self.scheduler is not None:
            with Client(self.scheduler, set_as_default=False) as client:
                yield client, self.threads or 1
        else:
            workers = self.workers or min(shards, max(1, CPU_COUNT // (self.threads or 1)))
            with local_cluster(workers) as cluster, Client(cluster, set_as_default=False) as client:
                yield client, self.threads or max(1, CPU_COUNT // workers)


@contextmanager
def local_cluster(workers: int) -> Iterator[LocalCluster]:
    """Worker processes that no other machine can reach.

    Dask learns its own address by routing to a public one, unless it has a concrete host and talks TCP.
    It also opens an HTTP port in each process even without a dashboard. Those get no pages to serve.
    """
    with (
        dask.config.set({"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []}),
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            processes=True,
            host=LOOPBACK,
            protocol="tcp://",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{LOOPBACK}:0"},
            # A shard's memory is bounded, and a worker holds no data that it could spill.
            memory_limit=None,
            # An error in a shard reaches the client, which reports it once.
            silence_logs=logging.CRITICAL,
            preload=[__name__],
        ) as cluster,
    ):
        try:
            yield cluster
        except BaseException:
            cluster.sync(_stop_workers, cluster)
            raise


async def _stop_workers(cluster: LocalCluster) -> None:
    """An orderly close would wait several seconds for shards that nobody wants any more."""
    closing = (nanny.close(timeout=1) for nanny in cluster.workers.values())
    await asyncio.gather(*closing, return_exceptions=True)


def dask_setup(worker: Worker) -> None:
    """Dask runs this in each local worker. Ctrl-C reaches them all, but it is the client's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
