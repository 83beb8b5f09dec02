"""The step from the models' opinions to one forecast with intervals, and an honest score of that step."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wellcast.arrays import Floats, known_or
from wellcast.ensemble.appraisal import winners
from wellcast.ensemble.backtest import Backtest
from wellcast.ensemble.blend import blend_weights, combine, combine_sampled
from wellcast.ensemble.intervals import BOUNDS, ErrorModel, expected_size
from wellcast.ensemble.leads import Sampling

SELECTIONS = ("blend", "best")
_RESERVE = 1e-9  # a weight that tells only when every heavier model is absent
_ERRORS_LEARNT, _FEWEST_TIMES = 4_000_000, 5


@dataclass(frozen=True)
class Procedure:
    weights: Floats  # (model, well + 1, band); the last row is for new wells
    errors: ErrorModel


class Replay(NamedTuple):
    """What the procedure would have issued at each origin, knowing only the readings up to it."""

    level: Floats  # (origin, well, lead)
    bounds: Floats  # (bound, origin, well, lead), in the order of `BOUNDS`
    final: Procedure  # as learnt from the whole backtest


def replay(
    backtest: Backtest,
    observed_by: Callable[[int], Floats],
    end: int,
    trust: Floats,
    select: str,
    criteria: str,
    self_sized: bool,
) -> Replay:
    """`observed_by(step)` gives the (origin, well, lead) readings known at that step.

    A model with no `trust` only stands in for wells that the others cannot forecast.
    """
    origins, (*_, wells, horizon) = backtest.origins, backtest.spread.shape
    sampling = Sampling(horizon, spacing=int(np.diff(origins).min(initial=horizon)))
    sampled, chosen = sampling.leads - 1, trust > 0
    levels, spread = backtest.levels[..., sampled][chosen], backtest.spread[..., sampled]
    issued = np.full((len(origins), wells, horizon), np.nan)
    bounds = np.full((len(BOUNDS), *issued.shape), np.nan)

    def learn(step: int) -> Procedure:
        past = slice(np.searchsorted(origins, step))
        observed = observed_by(step)[past]
        seen, weights = observed[..., sampled], np.zeros((len(trust), wells + 1, sampling.bands.shape[1]))
        if select == "blend":
            weights[chosen] = blend_weights(
                ((levels[:, past] - seen) / spread[:, past].mean(axis=0)).astype(np.float32), trust[chosen], sampling
            )
        elif observed.size:
            weights[chosen, :-1] = winners(backtest.levels[chosen, past], observed, criteria)[..., None]
        weights += _RESERVE * (trust + _RESERVE)[:, None, None]
        # A blend is sized by what today's weights would have missed by; a winner's own past errors would flatter it.
        said = issued[past][..., sampled]
        if select == "blend":
            said = known_or(combine_sampled(levels[:, past], weights[chosen, :-1], sampling), said)
        return Procedure(
            weights, ErrorModel.learn((seen - said) / expected_size(seen - said, spread[:, past]), sampling, self_sized)
        )

    # A large network relearns at only some origins, closest together at first, when each teaches the most.
    times = max(_ERRORS_LEARNT // spread[0].size, _FEWEST_TIMES)
    relearns = np.round(np.linspace(0, np.sqrt(len(origins)), times, endpoint=False) ** 2)
    for number, origin in enumerate(origins):
        if number in relearns or times >= len(origins):
            procedure = learn(origin)
        issued[number] = combine(backtest.levels[:, number], procedure.weights[:, :-1])
        bounds[:, number] = procedure.errors.quantiles(
            issued[number], backtest.spread[:, number], np.arange(wells), list(BOUNDS.values())
        )
    return Replay(issued, bounds, learn(end))
