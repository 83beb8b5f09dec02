"""The `india` recipe.

After "Deep Ensemble-Based Approach Using Randomized Low-Rank Approximation for Sustainable Groundwater Level
Prediction". Its table and settings are chosen on validation rows taken from the training rows.
"""

from dataclasses import asdict, dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from wellcast.arrays import Floats, Ints, Mask
from wellcast.parallel import Workers
from wellcast.scoring.classes import brier, class_scores
from wellcast.stress.encoding import Encoder
from wellcast.stress.panel import STACK, Panel
from wellcast.stress.reduction import RANK
from wellcast.stress.rivals import PLAIN_FOREST, RIVALS
from wellcast.stress.sample import Learner, Sample
from wellcast.stress.stack import OPTIMISERS, Network, Stack, Team, Training
from wellcast.stress.trials import Assessment, Trial, likeliest, validation_parts
from wellcast.stress.verdict import Classifier, Verdict
from wellcast.tuning import Budget, Choice, Settings, each, tune

SPACE = {
    "units": Choice([(32, 10), (64, 32), (128, 64), (256, 128)]),
    "dropout": Choice([0.1, 0.2]),
    "batch": Choice([20, 32, 64]),
    "epochs": Choice([2, 4, 6, 8]),
    "optimiser": Choice(list(OPTIMISERS)),
}
_TABLES = {"plain": None, "approximated": RANK}
_SEARCH_ROWS = 1200  # that a candidate network trains on, and that it is validated on


@dataclass(frozen=True)
class _Votes:
    """What the forests on one table said of the rows that fit, and of those that validate."""

    fitting: Sample
    fitted: Floats
    truth: Ints
    checked: Floats

    def said(self, training: Training, seed: int) -> Floats:
        return Network.fit(self.fitted, self.fitting, training, seed).probabilities(self.checked)

    def error(self, seed: int, settings: Settings) -> float:
        import jax

        # Each candidate compiles its own shape, and they would pile up in memory.
        jax.clear_caches()  # type: ignore[no-untyped-call]
        return brier(self.truth, self.said(Training(**settings), seed))


def assess_india(
    sample: Sample, folds: Ints, trial: Trial, method: str, trials: int, seed: int, workers: Workers
) -> Assessment:
    train, _ = clean_rows(sample, trial.train)
    check = validation_parts(folds, train)[0]
    tasks = [partial(_try_table, sample.rows(train & ~check), sample.rows(check), r, seed) for r in _TABLES.values()]
    tried = dict(zip(_TABLES, workers.run("Comparing the tables", tasks), strict=True))
    table = min(tried, key=lambda name: tried[name][1]["brier"])
    votes, training = tried[table][0], Training()
    tables = {
        "table_choice": pd.DataFrame([{"table": t, **scores, "chosen": t == table} for t, (_, scores) in tried.items()])
    }
    if trials:
        errors = each(partial(votes.error, seed), workers, "Searching the settings")
        search = tune(errors, SPACE, method, Budget(trials), seed=seed, start=[asdict(training)])
        training = Training(**search.best.settings)
        history = search.history().drop(columns=["generation", "seconds", "best_error"])
        tables["search"] = history.rename(columns={"error": "validation_brier"}).astype({"units": str})

    stack = partial(_stack, _TABLES[table], training, len(votes.fitting))
    everything, note = clean_rows(sample, np.ones(len(sample), bool))
    learners: dict[str, Learner] = {STACK: stack, **RIVALS}
    fits = [partial(_fit, sample.rows(everything), STACK, stack, sample.values[:1], seed)]
    for name, learner in learners.items():
        rows = trial.train if name == PLAIN_FOREST else train  # the yardstick takes none of the recipe's steps
        fits.append(partial(_fit, sample.rows(rows), name, learner, sample.values[trial.test], seed))
    (final, *_), *tested = workers.run("Training", fits)
    names = ["india", *RIVALS]
    results = {name: likeliest(said) for name, (_, said, _) in zip(names, tested, strict=True)}
    tables["timings"] = pd.DataFrame({"model": names, "cpu_seconds": [round(seconds, 2) for *_, seconds in tested]})
    choice = (
        f"Validation rows chose the {table} table, and LSTMs of {training.units[0]} and {training.units[1]} units "
        f"with dropout {training.dropout}, batch {training.batch}, {training.epochs} epochs and {training.optimiser}."
    )
    return Assessment(final, [trial], [tested[0][0]], results, tables, [choice, *filter(None, [note])], ~everything)


def clean_rows(sample: Sample, rows: Mask) -> tuple[Mask, str]:
    """Leave out incomplete rows, and alike rows whose labels conflict, unless under half the rows would remain."""
    table = pd.DataFrame(sample.values[rows]).dropna(axis=1, how="all")
    if table.empty:
        return rows, ""
    alike = table.groupby(list(table.columns), dropna=False).ngroup()
    faults = {
        "incomplete": table.isna().any(axis=1).to_numpy(),
        "conflicting": (pd.Series(sample.labels[rows]).groupby(alike).transform("nunique") > 1).to_numpy(),
    }
    dropped, notes = np.zeros(len(table), bool), []
    for name, faulty in faults.items():
        if np.mean(dropped | faulty) > 0.5:
            notes.append(f"keeps its {faulty.sum():,} {name} rows, since too few others would remain")
        elif faulty.any():
            notes.append(f"does not train on {faulty.sum():,} {name} rows, though it tests on them")
            dropped |= faulty
    kept = rows.copy()
    kept[rows] = ~dropped
    return kept, f"The recipe {', and '.join(notes)}." * bool(notes)


def _try_table(fit: Sample, check: Sample, rank: int | None, seed: int) -> tuple[_Votes, dict[str, float]]:
    encoder, numbers = Encoder.fit(fit, seed)
    team, fitted = Team.fit(numbers, rank, seed)
    some, check = np.random.default_rng(seed).permutation(len(fit))[:_SEARCH_ROWS], check.at_most(_SEARCH_ROWS, seed)
    votes = _Votes(numbers.rows(some), fitted[some], check.labels, team.votes(encoder.encode(check.values)))
    said = votes.said(Training(), seed)
    return votes, class_scores(check.labels, said.argmax(axis=1), said)


def _stack(rank: int | None, training: Training, searched_rows: int, sample: Sample, seed: int) -> Stack:
    """On a table longer than the search saw, the network makes as many updates as there, or the published epochs."""
    epochs = training.epochs
    if searched_rows == _SEARCH_ROWS:
        epochs = max(epochs * searched_rows / len(sample), Training.epochs)
    return Stack.fit(sample, seed, rank, replace(training, epochs=epochs))


def _fit(sample: Sample, name: str, learner: Learner, asked: Floats, seed: int) -> tuple[Classifier, Floats, float]:
    panel, seconds = Panel.fit(sample, {name: learner}, seed)
    return Classifier(panel, Verdict.of_one(name, sample.classes)), panel.opinions(asked)[name], seconds[name]
