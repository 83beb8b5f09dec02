"""Apply a stored model of any kind to new data."""

from typing import TYPE_CHECKING, Any

from wellcast.errors import InputError
from wellcast.workflows.opening import opened
from wellcast.workflows.result import Folder

if TYPE_CHECKING:
    from wellcast.io.levels import Source
    from wellcast.workflows.classifying.result import Classification
    from wellcast.workflows.classifying.stored import StoredClassifier
    from wellcast.workflows.forecasting.result import Forecast
    from wellcast.workflows.forecasting.stored import StoredModel


def predict(
    model: "StoredModel | StoredClassifier | Folder", table: "Source", **options: Any
) -> "Forecast | Classification":
    """Forecast from newer readings, or classify new rows, without training.

    Args:
        model: The `model` of an earlier `forecast` or `classify`, or the folder that it was saved in.
        table: For a forecaster, the whole record or only the new readings. For a classifier, rows with the columns
            that it was trained on.
        options: `out`, `drivers`, `verbose` and those for unclear files, as for the command that trained the model.
    """
    stored = opened(model, "predict")
    apply: Any  # imported only when wanted: each kind has its own heavy libraries
    if stored.kind == "classifier":
        from wellcast.workflows.classifying.predict import predict_classes as apply

        tables = table if isinstance(table, list) else [table]
        unused = [
            name
            for name in ("overrules", "drivers", "role", "sites", "threshold", "group")
            if options.pop(name, None) is not None
        ]
        if unused or len(tables) != 1:
            raise InputError(f"A classifier takes one table. {f'Leave out --{unused[0]}' if unused else 'Join them'}.")
        table = tables[0]
    else:
        from wellcast.workflows.forecasting.predict import predict as apply
    return apply(stored, table, **options)
