"""The results of a run's finished tasks, kept until the run has saved its own.

Each is named by the hash of its whole task and of the code, so changed inputs or settings never find an old one.
They are pickles, and therefore lie in the user's private cache and never among the results.
"""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from wellcast.parallel.process import fingerprint

_KEPT_SECONDS = 7 * 86_400
_SEAL = hashlib.sha256().digest_size


class Checkpoints:
    """A full or read-only disk only means that nothing is kept."""

    def __init__(self) -> None:
        self.folder, self.used = user_cache_path("wellcast") / "unfinished", set[Path]()
        with suppress(OSError):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            for path in self.folder.iterdir():
                if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    path.unlink()

    def place_of(self, task: bytes) -> Path:
        self.used.add(place := self.folder / f"{fingerprint()[:16]}{hashlib.sha256(task).hexdigest()}")
        return place

    def load(self, place: Path) -> bytes | None:
        with suppress(OSError):
            sealed = place.read_bytes()
            if hashlib.sha256(sealed[_SEAL:]).digest() == sealed[:_SEAL]:
                return sealed[_SEAL:]
        return None

    def keep(self, place: Path, result: bytes) -> None:
        """The seal tells a whole result from one that a crash cut short."""
        with suppress(OSError):
            place.write_bytes(hashlib.sha256(result).digest() + result)

    def clear(self) -> None:
        for place in self.used:
            with suppress(OSError):
                place.unlink()
