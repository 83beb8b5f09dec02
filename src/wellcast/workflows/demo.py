"""The main job on a built-in district."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

from wellcast.io.results import check_destination
from wellcast.synthetic.district import synthetic_district
from wellcast.workflows.forecast import forecast
from wellcast.workflows.result import FORECAST_FILES, Forecast


def demo(
    *, out: str | PathLike[str] | None = None, seed: int = 0, jobs: int | None = None, verbose: bool = False
) -> Forecast:
    """Forecast a synthetic monsoon district five years ahead. Saving it also writes its input tables."""
    district = synthetic_district()
    inputs = {f"synthetic_{name}.csv": table for name, table in district._asdict().items()}
    if out is not None:
        check_destination(Path(out), [*FORECAST_FILES, *inputs])
    result = forecast(district.levels, "5y", seed=seed, jobs=jobs, verbose=verbose)
    result = replace(result, _command="demo", _synthetic=inputs)
    if out is not None:
        result.save(out)
    return result
