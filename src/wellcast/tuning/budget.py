"""When a search stops."""

from dataclasses import dataclass

from wellcast.errors import InputError


@dataclass(frozen=True)
class Budget:
    """Ceilings on a search; the first one reached ends it. At least one of the first three is needed.

    `trials` counts distinct candidates. `stall` ends the search after that many proposals in a row, repeats
    included, have not lowered the best error by the share `tolerance`. The first generation always runs, and a
    later one starts only if it should end within `minutes`, which is the one ceiling that a seed cannot repeat.
    """

    trials: int | None = None
    minutes: float | None = None
    generations: int | None = None
    stall: int | None = None
    tolerance: float = 1e-3

    def __post_init__(self) -> None:
        if self.trials is None and self.minutes is None and self.generations is None:
            raise InputError("A search needs a budget. Give a number of trials, minutes or generations.")
        for name in ("trials", "minutes", "generations", "stall"):
            ceiling = getattr(self, name)
            if ceiling is not None and not ceiling > 0:
                raise InputError(f"The search's {name} must be above 0, not {ceiling}.")

    def spent(self, trials: int, seconds: float, generations: int) -> dict[str, float]:
        """The share used of each ceiling that is set."""
        used = {"trials": trials, "minutes": seconds / 60, "generations": generations}
        return {name: amount / getattr(self, name) for name, amount in used.items() if getattr(self, name)}
