"""Each contender turns a case's given levels and its drivers into a table of well, date and level."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pastas
from cases import SimulationCase

import wellcast
from wellcast.hydrology.evaporation import oudin

_LATITUDE = 51.0  # of the middle of Germany; only Pastas is told it


def _ours(models: str | None) -> Callable[[SimulationCase], pd.DataFrame]:
    return lambda case: wellcast.simulate(case.given, case.drivers, direction="head", models=models, jobs=1).simulation


def _pastas(recharge: Callable[[], object]) -> Callable[[SimulationCase], pd.DataFrame]:
    """Pastas wants daily stresses, so each week's rain is spread over its days."""

    def simulate(case: SimulationCase) -> pd.DataFrame:
        pastas.set_log_level("ERROR")
        tables = []
        for well, readings in case.given.groupby("well"):
            daily = case.drivers[case.drivers["well"] == well].set_index("date")[["P", "T"]].resample("D").bfill()
            demand = pd.Series(
                oudin(daily["T"].to_numpy(), daily.index.day_of_year.to_numpy() / 365, _LATITUDE), daily.index
            )
            model = pastas.Model(readings.set_index("date")["level"])
            pastas.RechargeModel(
                model, daily["P"] / 7, demand, rfunc=pastas.Gamma(), name="weather", recharge=recharge()
            )
            model.solve(report=False)
            level = model.simulate(tmax=daily.index[-1])
            tables.append(pd.DataFrame({"well": well, "date": level.index, "level": np.asarray(level)}))
        return pd.concat(tables)

    return simulate


CONTENDERS = {
    "wellcast": _ours(None),
    "wellcast, physical alone": _ours("physical"),
    "Pastas, linear": _pastas(pastas.rch.Linear),
    "Pastas, root zone": _pastas(pastas.rch.FlexModel),
}
