"""A Dask cluster as an executor. Tasks carry all their data, so it needs no shared disk."""

import os
import weakref
from concurrent.futures import Executor
from typing import Any, TypeAlias

from wellcast.errors import InputError
from wellcast.parallel.process import environment, fingerprint, perform

Cluster: TypeAlias = Any  # a scheduler's address, or a `distributed.Client`
_PATIENCE = 15  # seconds


class Connection:
    def __init__(self, cluster: Cluster) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError("--cluster needs Dask. Install it with: pip install 'wellcast[cluster]'") from None
        try:
            self.client: Any = cluster
            if isinstance(cluster, str):
                self.client = Client(cluster, timeout=_PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
                weakref.finalize(self, self.client.close)
            self.client.wait_for_workers(1, _PATIENCE)
        except (OSError, ValueError) as error:
            raise InputError(
                f"{cluster}: no Dask scheduler with a worker answers there ({error}). Start them."
            ) from None
        try:
            codes = set(self.client.run(_fingerprint).values())
        except ImportError:
            codes = set()
        if codes != {fingerprint()}:
            raise InputError(
                f"{cluster}: its workers must have the same versions of wellcast and its libraries as this machine."
            )
        self.threads = sum(self.client.nthreads().values())

    def executor(self) -> Executor:
        return self.client.get_executor(pure=False)


def perform_remotely(task: bytes) -> tuple[bytes, float]:
    """Dask starts its workers, so the settings are made here: before the task is unpickled, and JAX imported."""
    from threadpoolctl import threadpool_limits

    os.environ.update(environment())
    threadpool_limits(1)
    return perform(task)


def _fingerprint() -> str:
    return fingerprint()
