"""Classify new rows with a stored classifier, without training."""

from wellcast.io.attributes import Source, read_attributes
from wellcast.io.columns import Layout
from wellcast.report.class_figures import View
from wellcast.workflows.classifying.places import places
from wellcast.workflows.classifying.result import Classification
from wellcast.workflows.classifying.stored import StoredClassifier
from wellcast.workflows.classifying.summary import of_predictions
from wellcast.workflows.reading import check_out
from wellcast.workflows.result import Folder


def predict_classes(
    stored: StoredClassifier,
    table: Source,
    *,
    out: Folder | None = None,
    verbose: bool = False,
    **layout: str | None,
) -> Classification:
    """Give each row of `table` a class and probabilities, as `predictions`.

    Args:
        table: A file or frame with the columns that the model was trained on, in any order.
        out, verbose, layout: As for `classify`.
    """
    check_out(out, ("predictions.csv", "report.html"), table)
    read = read_attributes(table, Layout(**layout), stored.headings)
    predictions = stored.predictions(read)
    view = View(
        source=f"{read.name}, classified by a stored model. Its scores are in the report of the run that trained it.",
        summary=of_predictions(predictions, read.name),
        classes=stored.classes,
        tables={"predictions": predictions},
        places=places(read, stored.naming, predictions, "new"),
    )
    return Classification(stored, view, {}, [read])._saved_in(out)
