"""Running tasks on every core, with a progress bar."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from dataclasses import dataclass
from typing import TypeVar

import loky
from platformdirs import user_cache_path
from rich.console import Console
from rich.progress import track

from wellcast.errors import InputError

Result = TypeVar("Result")
_THREAD_SETTINGS = ("PJRT_NPROC", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_SMALL_LOOPS = "xla_cpu_small_while_loop_byte_threshold=16384"


@dataclass(frozen=True)
class Workers:
    """Even one job runs in a worker process held to one thread.

    Sums then come out the same for any number of jobs, and the caller's JAX settings are never touched.
    """

    jobs: int | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise InputError("--jobs must be 1 or more. Leave it out to use every core.")

    @property
    def count(self) -> int:
        return min(self.jobs or loky.cpu_count(), loky.cpu_count())

    def run(self, label: str, tasks: Sequence[Callable[[], Result]]) -> list[Result]:
        environment = dict.fromkeys(_THREAD_SETTINGS, "1") | {
            "JAX_COMPILATION_CACHE_DIR": os.environ.get("JAX_COMPILATION_CACHE_DIR", str(user_cache_path("wellcast"))),
            "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
            # Without these, the C library hands each large array back to the system and faults it in again.
            "MALLOC_MMAP_THRESHOLD_": str(2**25),
            "MALLOC_TRIM_THRESHOLD_": str(2**27),
            # Lets a scan with a small body, such as a soil store's, compile to one loop.
            "XLA_FLAGS": os.environ.get("XLA_FLAGS", "") + f" --xla_backend_extra_options={_SMALL_LOOPS}",
        }
        executor = loky.get_reusable_executor(self.count, timeout=60, env=environment)
        console = Console(stderr=True)
        shown = self.progress and (console.is_terminal or console.is_jupyter)
        try:
            futures = [executor.submit(task) for task in tasks]
            for done in track(
                as_completed(futures), label, len(tasks), console=console, transient=True, disable=not shown
            ):
                done.result()
        except BaseException:
            executor.shutdown(wait=False, kill_workers=True)
            raise
        return [future.result() for future in futures]
