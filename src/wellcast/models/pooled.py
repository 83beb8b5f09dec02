"""One network for all wells, which forecasts every lead at once and knows how sure it is."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wellcast.arrays import Floats, Ints, interpolation, known_or
from wellcast.features.courses import describe
from wellcast.models.protocol import Model, Needs, Prediction, State
from wellcast.nn.mixer import Examples, initial_weights, laplace_loss, mix
from wellcast.records.cleaning import History
from wellcast.records.steps import Step
from wellcast.synthetic.aquifers import random_aquifers
from wellcast.tuning import Choice, Real, Space

_KNOTS, _TRAINED_LEADS = 5, 20
_EXAMPLES = 16_384  # of each kind, real and synthetic
_OUTCOMES_TO_BELIEVE = 1500


@dataclass(frozen=True)
class Pooled(Model):
    """Trained on real wells and on synthetic aquifers, which weigh more when the wells are few or the lead long."""

    trust = 4.0
    sizes_errors = True
    units: int = 64
    updates: int = 2000
    learning_rate: float = 4e-3
    weight_decay: float = 0.5

    @property
    def space(self) -> Space:
        rates = {"learning_rate": Real(1e-3, 1e-2, log=True), "weight_decay": Real(0.1, 4, log=True)}
        return {"units": Choice((self.units // 2, self.units, 2 * self.units)), **rates}

    def needs(self, step: Step) -> Needs:
        return Needs(readings=4, span=step.season + 2)

    def fit(self, history: History, horizon: int, seed: int) -> State:
        from wellcast.nn.training import Schedule, train

        rng, reach = np.random.default_rng(seed), max(horizon, history.step.season, 4)
        examples = _synthetic_examples(history.step, reach, seed)
        if (real := _examples(history, reach, rng, synthetic=False)) is not None:
            # Wells share their weather, so the longer the lead, the fewer real outcomes there are to learn from.
            outcomes = history.readings.sum() / _leads(reach)
            share = (0.85 * outcomes / (outcomes + _OUTCOMES_TO_BELIEVE)).astype(np.float32)
            real = real._replace(weight=real.weight * 2 * share)
            examples = examples._replace(weight=examples.weight * (2 - 2 * share))
            examples = Examples(*map(np.concatenate, zip(real, examples, strict=True)))

        weights = initial_weights(examples, self.units, _KNOTS, rng)
        schedule = Schedule(self.updates, self.learning_rate, self.weight_decay, largest_gradient=1.0, annealed=True)
        weights = train(laplace_loss, weights, (examples, _knots(_leads(reach), reach)), schedule, seed)
        return weights | {"reach": np.array(float(reach))}

    def predict(self, state: State, history: History, horizon: int) -> Prediction:
        ahead = history.ahead(horizon)
        traits, courses, unrest, scale = describe(history, np.arange(len(history.wells)), history.last, ahead)
        change, log_size, lean = mix(
            state, _marked(traits, synthetic=False), courses, unrest, _knots(ahead, int(state["reach"]))
        )
        return Prediction(
            history.last_level[:, None] + scale * change, scale * np.exp([log_size - lean, log_size + lean])
        )


def _leads(reach: int) -> Ints:
    return np.unique(np.geomspace(1, reach, _TRAINED_LEADS).round().astype(int))


def _knots(leads: Ints, reach: int) -> Floats:
    return interpolation(np.log(leads), np.linspace(0, np.log(reach), _KNOTS)).astype(np.float32)


def _marked(traits: Floats, synthetic: bool) -> Floats:
    """The network is told which examples are made up, so that it can learn how real wells differ."""
    return np.pad(traits, ((0, 0), (0, 1)), constant_values=synthetic)


@lru_cache(maxsize=1)  # every cutoff of a backtest asks for the same ones
def _synthetic_examples(step: Step, reach: int, seed: int) -> Examples:
    rng = np.random.default_rng([seed, 1])
    examples = _examples(random_aquifers(step, 24 + reach / step.per_year, rng), reach, rng, synthetic=True)
    assert examples is not None
    return examples


def _examples(history: History, reach: int, rng: np.random.Generator, synthetic: bool) -> Examples | None:
    """Always the same number, repeated if need be, so that training compiles once for all networks."""
    steps, leads = np.arange(history.levels.shape[1]), _leads(reach)
    usable = history.measured & (steps > history.first[:, None] + history.step.season) & (steps < history.last[:, None])
    if not usable.any():
        return None
    rows, columns = np.divmod(rng.permutation(np.flatnonzero(usable))[:_EXAMPLES], len(steps))
    traits, courses, unrest, scale = describe(history, rows, columns, np.broadcast_to(leads, (len(rows), len(leads))))
    targets = np.minimum(columns[:, None] + leads, len(steps) - 1)
    measured = history.measured[rows[:, None], targets] & (targets == columns[:, None] + leads)
    outcome = known_or(history.levels[rows[:, None], targets] - history.levels[rows, columns, None], 0) / scale
    # Long leads overlap, so each of their examples says less.
    worth = np.maximum(leads / max(history.step.per_year / 12, 1), 1) ** -0.5
    repeat = np.arange(_EXAMPLES) % len(rows)
    return Examples(
        *(
            a.astype(np.float32)[repeat]
            for a in (_marked(traits, synthetic), courses, unrest, outcome, measured * worth / worth.mean())
        )
    )
