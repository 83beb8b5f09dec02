"""What happens inside a worker's process, wherever that runs."""

import hashlib
import os
import pickle
import time
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

_THREAD_SETTINGS = ("PJRT_NPROC", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_SMALL_LOOPS = "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=16384"
_LIBRARIES = ("numpy", "scipy", "pandas", "jax", "optax", "lightgbm", "scikit-learn")


def environment() -> dict[str, str]:
    """One thread, so that sums come out the same for any number of workers."""
    return dict.fromkeys(_THREAD_SETTINGS, "1") | {
        "JAX_COMPILATION_CACHE_DIR": os.environ.get(
            "JAX_COMPILATION_CACHE_DIR", str(user_cache_path("wellcast") / "compiled")
        ),
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
        "XLA_PYTHON_CLIENT_PREALLOCATE": "false",  # or the first worker would take most of a GPU's memory
        "LOKY_MAX_MEMORY_LEAK_SIZE": "2e9",  # or a worker is restarted for having loaded JAX
        # Without these, the C library hands each large array back to the system and faults it in again.
        "MALLOC_MMAP_THRESHOLD_": str(2**25),
        "MALLOC_TRIM_THRESHOLD_": str(2**26),
        # Lets a scan with a small body, such as a soil store's, compile to one loop.
        "XLA_FLAGS": f"{os.environ.get('XLA_FLAGS', '').replace(_SMALL_LOOPS, '').strip()} {_SMALL_LOOPS}",
    }


def perform(task: bytes) -> tuple[bytes, float]:
    """A pickled task's pickled result, and the seconds that it took."""
    began = time.perf_counter()
    return pickle.dumps(pickle.loads(task)(), pickle.HIGHEST_PROTOCOL), time.perf_counter() - began


@cache
def fingerprint() -> str:
    """Changes with anything in the code or its libraries that could change a result."""
    digest = hashlib.sha256(" ".join(map(version, _LIBRARIES)).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py"), key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
