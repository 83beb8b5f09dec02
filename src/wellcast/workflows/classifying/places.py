"""Where classified rows lie, if their table says."""

import re

import pandas as pd

from wellcast.io.attributes import Table
from wellcast.io.vocabulary import words

_AXES = {
    True: (r"lon|long|lng|longitude", r"lat|latitude"),  # by whether they are degrees
    False: (r"x|easting|utm x", r"y|northing|utm y"),
}


def places(table: Table, results: pd.DataFrame, kind: str) -> pd.DataFrame | None:
    """`results` has a row for each of the table's. Those with coordinates and a class are kept."""
    for degrees, patterns in _AXES.items():
        east, north = (
            next((h for h in table.headings if re.fullmatch(rf"({axis})( (m|km|dd|deg|degrees|[en]))?", words(h))), "")
            for axis in patterns
        )
        if east and north and table.is_numeric(east) and table.is_numeric(north):
            names = results.iloc[:, : list(results).index("status" if "status" in results else "predicted")]
            located = pd.DataFrame({"x": table.numbers(east), "y": table.numbers(north), "degrees": degrees})
            located["name"] = [", ".join(filter(None, row)) for row in names.iloc[:, :4].to_numpy().tolist()]
            located["predicted"], located["actual"] = results["predicted"], results.get("actual")
            possible = (located["x"].abs() <= 360) & (located["y"].abs() <= 90) | (not degrees)
            located = located[possible].dropna(subset=["x", "y", "predicted"])
            return located.assign(kind=kind) if len(located) else None
    return None
