"""The report's part of the Rajshahi recipe."""

import pandas as pd

from wellcast.report.sections import Block, Table, levels_chart

_CRITERIA = {"r": "R", "ioa": "IOA", "a20": "a20", "nrmse": "NRMSE", "mae": "MAE", "mad": "MAD"}
_STATISTICS = ("readings", "mean", "std", "skewness", "kurtosis", "min", "max")


def rajshahi_blocks(tables: dict[str, pd.DataFrame], axis: str, downwards: bool) -> tuple[Block, ...]:
    criteria = tables["criteria"].sort_values("rank", kind="stable")
    ranking = {"model": "Model", "rank": "Rank", "edas": "EDAS", **_CRITERIA, "skill": "Skill", "n": "Forecasts"}
    return (
        Table("Statistics of the readings", tables["statistics"], {name: name.title() for name in _STATISTICS}),
        _side_by_side(criteria),
        Table(
            "The six criteria, one step ahead",
            criteria[criteria["leads"] == "one step"],
            ranking,
            note="The paper's test: each forecast starts from the reading before it. a20 and NRMSE depend on the "
            "datum, and say little about heads far above zero.",
        ),
        Table(
            "The six criteria, in closed loop over all leads",
            criteria[criteria["leads"] == "all leads"],
            ranking,
            note="The first of these makes the forecast. Its scores here flatter it, since it was chosen on them.",
        ),
        Table("CRITIC weights", tables["critic_weights"], {"leads": "Leads", **_CRITERIA}),
        levels_chart("The test period, one step ahead", tables["test_forecasts"], axis, downwards),
        levels_chart("Every model's projection", tables["projections"], axis, downwards),
    )


def _side_by_side(criteria: pd.DataFrame) -> Table:
    rows, headings = criteria.loc[criteria["leads"] == "all leads", ["well", "model"]], {"model": "Model"}
    for span, scores in criteria.sort_index().groupby("leads", sort=False):
        names = {"mae": f"MAE, {span}", "skill": f"{span} skill", "rank": f"{span} rank"}
        rows = rows.merge(scores[["well", "model", *names]].rename(columns=names), how="left")
        headings |= dict(zip(names.values(), (names["mae"], "Skill", "Rank"), strict=True))
    note = "Skill is the share of persistence's error that was avoided. The final year is the last of the horizon."
    return Table("One step ahead, beside the real horizon", rows, headings, note=note)
