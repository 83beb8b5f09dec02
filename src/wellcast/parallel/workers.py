"""Running tasks side by side, with a progress bar."""

import pickle
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from concurrent.futures.process import BrokenProcessPool
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle
import loky
from rich.console import Console
from rich.progress import track

from wellcast.errors import InputError
from wellcast.parallel.checkpoints import Checkpoints
from wellcast.parallel.cluster import Cluster, Connection, perform_remotely
from wellcast.parallel.process import environment, perform

Result = TypeVar("Result")
_WORTH_KEEPING = 0.02  # seconds


class Workers:
    """Even one job runs in a worker process, so the caller's JAX settings are never touched.

    If `resumable`, finished tasks are kept until `finished` is called, and a later run does not repeat them.
    """

    def __init__(
        self, jobs: int | None = None, progress: bool = False, cluster: Cluster = None, resumable: bool = False
    ) -> None:
        if jobs is not None and jobs < 1:
            raise InputError("--jobs must be 1 or more. Leave it out to use every core.")
        self.progress, self.local = progress, cluster is None
        self._connection = None if cluster is None else Connection(cluster)
        self._checkpoints = Checkpoints() if resumable else None
        available = self._connection.threads if self._connection else loky.cpu_count()
        self.count: int = min(jobs or available, available)

    def run(self, label: str, tasks: Sequence[Callable[[], Result]]) -> list[Result]:
        executor = self._executor()
        # A notebook can show the bar only through ipywidgets.
        console, results = Console(stderr=True, force_jupyter=None if find_spec("ipywidgets") else False), {}
        shown = self.progress and (console.is_terminal or console.is_jupyter)
        try:
            finishing = self._finishing(label, tasks, executor)
            for number, result in track(
                finishing, label, len(tasks), console=console, transient=True, disable=not shown
            ):
                results[number] = pickle.loads(result)
        except BaseException as error:
            executor.shutdown(wait=False, **{} if self._connection else {"kill_workers": True})
            if isinstance(error, BrokenProcessPool):
                raise InputError(
                    "A worker was killed, perhaps for lack of memory. Run again, with fewer --jobs."
                ) from None
            raise
        return [results[number] for number in range(len(tasks))]

    def release(self) -> None:
        """Give back the local workers' memory now. Otherwise they wait a minute for more work."""
        if not self._connection:
            self._executor().shutdown()

    def finished(self, result: Result) -> Result:
        if self._checkpoints:
            self._checkpoints.clear()
        return result

    def _executor(self) -> Any:
        if self._connection:
            return self._connection.executor()
        return loky.get_reusable_executor(self.count, timeout=60, env=environment())

    def _finishing(
        self, label: str, tasks: Sequence[Callable[[], object]], executor: Executor
    ) -> Iterator[tuple[int, bytes]]:
        """Only a few tasks are packed at a time, since each may hold a large part of the network."""
        running: dict[Future[tuple[bytes, float]], tuple[int, Path | None]] = {}
        kept, resumed = self._checkpoints, 0

        def collect() -> Iterator[tuple[int, bytes]]:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                (number, place), (result, seconds) = running.pop(future), future.result()
                if kept and place and seconds > _WORTH_KEEPING:
                    kept.keep(place, result)
                yield number, result

        for number, task in enumerate(tasks):
            packed = cloudpickle.dumps(task)
            place = kept.place_of(packed) if kept else None
            if kept and place and (result := kept.load(place)) is not None:
                resumed += 1
                yield number, result
                continue
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                running[executor.submit(perform_remotely if self._connection else perform, packed)] = number, place
            if len(running) > self.count + self.count // 2:
                yield from collect()
        while running:
            yield from collect()
        if resumed and self.progress:
            print(f"{label}: resumed, with {resumed:,} of {len(tasks):,} parts already done.", file=sys.stderr)
