"""The main job on a built-in district."""

from dataclasses import replace

from wellcast.synthetic.district import synthetic_district
from wellcast.workflows.forecasting.forecast import forecast
from wellcast.workflows.forecasting.result import FORECAST_FILES, Forecast
from wellcast.workflows.reading import check_out
from wellcast.workflows.result import Folder


def demo(*, out: Folder | None = None, seed: int = 0, jobs: int | None = None, verbose: bool = False) -> Forecast:
    """Forecast a synthetic monsoon district five years ahead. Saving it also writes its input tables."""
    district = synthetic_district()
    inputs = {f"synthetic_{name}.csv": table for name, table in district._asdict().items()}
    check_out(out, [*FORECAST_FILES, *inputs])
    result = forecast(
        district.levels, "5y", sites=district.sites, threshold="pump_depth_m", seed=seed, jobs=jobs, verbose=verbose
    )
    result = replace(result, _command="demo", _synthetic=inputs)
    return result._saved_in(out)
