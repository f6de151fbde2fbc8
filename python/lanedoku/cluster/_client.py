"""Reaching a cluster or starting a local one, and running tasks on it."""

import asyncio
import logging
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import count, islice
from pkgutil import resolve_name
from typing import TypeVar

import dask.config
from distributed import Client, KilledWorker, LocalCluster, Worker, as_completed
from tqdm import tqdm

from lanedoku import __version__

T = TypeVar("T")

LOOPBACK = "127.0.0.1"

# The scheduler holds at most so many of a run's tasks at a time.
_WINDOW = 4096


@dataclass(frozen=True)
class Tasks:
    """Runs functions on the workers."""

    client: Client
    progress: bool

    def as_they_end(
        self, what: str, tasks: Sequence[Callable[[], T]]
    ) -> Generator[tuple[int, T], None, None]:
        """Each task's number and result. The first error cancels the rest. `what` labels the progress bar."""
        # Not pure: the same task gives another result once the files have changed.
        futures = zip((self.client.submit(_checked, __version__, it, pure=False) for it in tasks), count())
        pending = dict(islice(futures, _WINDOW))
        arrivals = as_completed(pending, loop=self.client.loop)
        try:
            with tqdm(desc=what, total=len(tasks), leave=False, disable=not self.progress or None) as bar:
                for future in arrivals:
                    result, number = future.result(), pending.pop(future)
                    # Dask would otherwise run the task again if the worker that holds its result died.
                    future.release()
                    for successor, at in islice(futures, 1):
                        pending[successor] = at
                        arrivals.add(successor)
                    bar.update()
                    yield number, result
        except KilledWorker as error:
            deaths = error.allowed_failures + 1
            raise RuntimeError(f"a shard was given up after {deaths} workers died") from error
        finally:
            for future in pending:
                future.release()

    def in_order(self, what: str, tasks: Sequence[Callable[[], T]]) -> list[T]:
        with closing(self.as_they_end(what, tasks)) as results:
            return [result for _, result in sorted(results, key=lambda numbered: numbered[0])]


def _checked(version: str, task: Callable[[], T]) -> T:
    """A worker may have joined after `_require_package` looked."""
    if version != __version__:
        raise RuntimeError(f"a worker has lanedoku {__version__}, but the client has {version}")
    return task()


def _require_package(client: Client) -> None:
    """The scheduler unpickles every task, so it needs the package as the workers do.

    Without it Dask fails on its task graph, and does not say why. The standard library asks for us here.
    """
    for who, ask in [("the scheduler", client.run_on_scheduler), ("a worker", client.run)]:
        try:
            ask(resolve_name, f"{__name__}:_WINDOW")
        except (ImportError, AttributeError) as error:
            need = f"the scheduler and every worker need lanedoku {__version__} with its extra"
            advice = f"{need}: pip install 'lanedoku[dask]'"
            raise RuntimeError(f"{who} cannot import lanedoku.cluster ({error}); {advice}") from None


@contextmanager
def connected(scheduler: str | Client | None, workers: int) -> Iterator[Client]:
    """A client of that scheduler, or without one of so many local workers."""
    with ExitStack() as opened:
        cluster = opened.enter_context(local_cluster(workers)) if scheduler is None else scheduler
        if not isinstance(client := cluster, Client):
            client = opened.enter_context(Client(cluster, set_as_default=False))
        if scheduler is not None:
            _require_package(client)
        yield client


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
