"""Four searches of the unit cube. Each proposes a generation of points and is told their errors (inf: diverged)."""

from abc import ABC, abstractmethod

import numpy as np

from wellcast.arrays import Floats


class Search(ABC):
    def __init__(self, first: Floats, random: np.random.Generator) -> None:
        """`first` is the opening generation, shaped (population, settings)."""
        self.points = first
        self.random = random

    def ask(self) -> Floats:
        return self.points

    @abstractmethod
    def tell(self, errors: Floats, progress: float) -> None:
        """Learn from the last generation and make the next. `progress` is the share of the budget spent."""


class RandomSearch(Search):
    def tell(self, errors: Floats, progress: float) -> None:
        self.points = self.random.random(self.points.shape)


class ParticleSwarm(Search):
    """Kennedy and Eberhart's swarm with an inertia weight, starting at rest and clamped at the bounds."""

    inertia, pull = 0.7, 1.5

    def __init__(self, first: Floats, random: np.random.Generator) -> None:
        super().__init__(first, random)
        self.velocity = np.zeros_like(first)
        self.own_best = first
        self.own_error = np.full(len(first), np.inf)

    def tell(self, errors: Floats, progress: float) -> None:
        self.own_best = np.where((errors <= self.own_error)[:, None], self.points, self.own_best)
        self.own_error = np.minimum(errors, self.own_error)
        if np.isinf(self.own_error).all():
            self.points = self.random.random(self.points.shape)
            return
        leader = self.own_best[self.own_error.argmin()]
        to_own, to_leader = self.pull * self.random.random((2, *self.points.shape))
        self.velocity = (
            self.inertia * self.velocity + to_own * (self.own_best - self.points) + to_leader * (leader - self.points)
        )
        moved = np.clip(self.points + self.velocity, 0, 1)
        self.velocity = moved - self.points  # a particle that keeps pushing at a wall wastes its trials there
        self.points = moved


class Genetic(Search):
    """Tournaments of two, blend crossover and Gaussian mutation; the fittest of parents and children survive."""

    def __init__(self, first: Floats, random: np.random.Generator) -> None:
        super().__init__(first, random)
        self.parents = first[:0]
        self.errors: Floats = np.empty(0)

    def tell(self, errors: Floats, progress: float) -> None:
        size, settings = shape = self.points.shape
        pool, errors = np.vstack([self.parents, self.points]), np.concatenate([self.errors, errors])
        fittest = np.argsort(errors, kind="stable")[:size]
        self.parents, self.errors = pool[fittest], errors[fittest]
        mothers, fathers = self.parents[self.random.integers(size, size=(2, 2, size)).min(axis=0)]
        children = mothers + self.random.uniform(-0.3, 1.3, shape) * (fathers - mothers)
        mutated = self.random.random(shape) < 1 / max(settings, 2)
        self.points = _reflect(children + mutated * self.random.normal(0, _cooled(0.25, 0.04, progress), shape))


class Annealing(Search):
    """A Metropolis walk whose temperature and stride cool geometrically; a step takes a generation's best point."""

    def __init__(self, first: Floats, random: np.random.Generator) -> None:
        super().__init__(first, random)
        self.here = first[0]
        self.error = np.inf
        self.rises: list[float] = []

    def tell(self, errors: Floats, progress: float) -> None:
        best = int(errors.argmin())
        if self._accepts(float(errors[best]), progress):
            self.here, self.error = self.points[best], float(errors[best])
        shape = self.points.shape
        moved = self.random.random(shape)
        moved = (moved < 0.5) | (moved == moved.min(axis=1, keepdims=True))
        stride = 1.0 if np.isinf(self.error) else _cooled(0.3, 0.03, progress)
        self.points = _reflect(self.here + moved * self.random.normal(0, stride, shape))

    def _accepts(self, error: float, progress: float) -> bool:
        if error <= self.error or np.isinf(error):
            return error <= self.error
        self.rises.append(error - self.error)
        # A temperature in units of the usual rise suits errors of any size.
        temperature = float(np.median(self.rises)) * _cooled(0.3, 0.003, progress)
        return self.rises[-1] < temperature * self.random.exponential()


def _cooled(first: float, last: float, progress: float) -> float:
    return first * (last / first) ** progress


def _reflect(points: Floats) -> Floats:
    return 1 - np.abs(1 - points % 2)
