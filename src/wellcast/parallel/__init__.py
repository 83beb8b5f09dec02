"""Running tasks on every core or on a Dask cluster, and resuming them after a crash."""

from wellcast.parallel.cluster import Cluster
from wellcast.parallel.workers import Workers

__all__ = ["Cluster", "Workers"]
