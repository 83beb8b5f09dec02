"""What tuning and recipes add to a forecast: tables, blocks of the report, and sentences of the summary."""

from dataclasses import dataclass, field

import pandas as pd

from wellcast.ensemble.panel import Panel
from wellcast.ensemble.tuned import searches
from wellcast.report.sections import Block, Chart, Table

TRAINING_TABLES = ("training", "tuning", "tuned_settings")
_ERROR = "Validation error over persistence's"


@dataclass(frozen=True)
class Supplement:
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)  # each is saved as <name>.csv
    blocks: tuple[Block, ...] = ()
    summary: tuple[str, ...] = ()

    def __or__(self, other: "Supplement") -> "Supplement":
        return Supplement(self.tables | other.tables, self.blocks + other.blocks, self.summary + other.summary)


def training_record(panel: Panel) -> Supplement:
    """How long each model took to train, and the course and outcome of each search."""
    times = pd.DataFrame(
        [(name, len(fitted.wells), panel.seconds[name]) for name, fitted in panel.members.items()],
        columns=["model", "wells", "seconds"],
    ).round(3)
    note = "On one core, with any search and compiling, for the models that made the forecast. Backtests come on top."
    headings = {"model": "Model", "wells": "Wells", "seconds": "Seconds"}
    record = Supplement({"training": times}, (Table("Training time", times, headings, note=note),))
    found = [(well, name, trials) for name, fitted in panel.members.items() for well, trials in searches(fitted)]
    return _tuning_record(found) | record if found else record


def _tuning_record(found: list[tuple[str, str, pd.DataFrame]]) -> Supplement:
    courses, chosen = [], []
    for well, model, trials in found:
        errors, settings = trials["error"], trials.drop(columns="error").map(_plain).convert_dtypes()
        course = {"well": well, "model": model, "trial": trials.index + 1, "error": errors}
        courses.append(pd.DataFrame(course | {"best_error": errors.cummin().ffill()}).join(settings))
        best = (f"{name} {values.iloc[errors.argmin()]}" for name, values in settings.items())
        text = ", ".join(best) or "its own: the record is too short to spare a validation period"
        chosen.append((well, model, len(trials), errors.min(), text))
    tables = {
        "tuning": pd.concat(courses, ignore_index=True),
        "tuned_settings": pd.DataFrame(chosen, columns=["well", "model", "trials", "error", "settings"]),
    }
    blocks: list[Block] = []
    for shared in (False, True):
        progress, outcome = (_scoped(table, shared) for table in tables.values())
        headings = {"model": "Model", "trials": "Trials", "error": _ERROR, "settings": "Settings"}
        axes = ("trial", "Trial"), ("best_error", "Least validation error so far")
        blocks += [
            Table("Chosen settings", outcome, headings),
            Chart("Convergence", progress, *axes, "model", {"line": {"shape": "hv"}}, note="Persistence's error is 1."),
        ]
    return Supplement(tables, tuple(block for block in blocks if len(block.rows)))


def _scoped(table: pd.DataFrame, shared: bool) -> pd.DataFrame:
    """The rows of the searches that served the whole network, or of those that served one well."""
    return table[table["well"] == ""].drop(columns="well") if shared else table[table["well"] != ""]


def _plain(setting: object) -> object:
    if isinstance(setting, tuple):
        return "-".join(map(str, setting))
    return float(f"{setting:.3g}") if isinstance(setting, float) else setting
