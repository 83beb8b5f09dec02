"""Learn classes of groundwater stress from a table of attributes."""

import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from wellcast.errors import InputError, choose, items
from wellcast.io.attributes import Source, Table, read_attributes
from wellcast.io.columns import Layout
from wellcast.parallel import Cluster, Workers
from wellcast.report.class_figures import View
from wellcast.stress.drivers import drivers
from wellcast.stress.giveaways import Findings, find_giveaways, telling_gaps
from wellcast.stress.india import assess_india
from wellcast.stress.panel import LEARNERS
from wellcast.stress.sample import Sample
from wellcast.stress.selection import assess
from wellcast.stress.survey import FEWEST_ROWS, LAST_CLASS, Roles, Survey, survey
from wellcast.stress.trials import Assessment, folds_of, plan
from wellcast.stress.units import latest_rows
from wellcast.stress.verdict import DECISIONS
from wellcast.stress.worsening import worsening
from wellcast.tuning import METHODS
from wellcast.workflows.classifying import tables as tabulate
from wellcast.workflows.classifying.places import places
from wellcast.workflows.classifying.result import Classification
from wellcast.workflows.classifying.scorecard import ALL, WITHOUT, reliability, score_tables
from wellcast.workflows.classifying.stored import StoredClassifier, require_columns
from wellcast.workflows.classifying.summary import of_predictions, summarise, understood
from wellcast.workflows.reading import check_out
from wellcast.workflows.result import Folder

Names = str | Sequence[str] | None
RECIPES, SEARCH_TRIALS = ("india",), 8
_ALWAYS_WRITTEN = ("scores.csv", "rows.csv", "drivers.csv", "report.html", "model")


@dataclass(frozen=True)
class Settings:
    models: tuple[str, ...]
    decide: str
    recipe: str | None
    tune: str
    trials: int
    seed: int


def classify(
    table: Source,
    label: str,
    *,
    at: Source | None = None,
    out: Folder | None = None,
    group: Names = None,
    time: str | None = None,
    unit_columns: Names = None,
    exclude: Names = None,
    models: Names = None,
    decide: str | None = None,
    recipe: str | None = None,
    tune: str | None = None,
    trials: int | None = None,
    seed: int = 0,
    jobs: int | None = None,
    cluster: Cluster = None,
    verbose: bool = False,
    **layout: str | None,
) -> Classification:
    """Train a classifier on the other columns, test it on rows that it has not seen, and explain it.

    Args:
        table: A file or frame with one row for each unit, or for each unit and assessment.
        label: The column that holds the class.
        at: New rows to classify, into `predictions`.
        out: A folder to save the result in. It is checked before the work starts.
        group: Columns, such as the district, whose rows stay on one side of every split.
        time: The column of years or dates. The last assessment is the test, and the earlier ones train.
        unit_columns: The columns that identify a unit from one assessment to the next, if not those found.
        exclude: Columns not to learn from.
        models: Some of forest, extra_trees, boosted, boosted_random and stack; all by default.
        decide: "balanced" (the default) favours rare classes as far as macro F1 gains; "likeliest" does not.
        recipe: "india" for the published deep ensemble and its comparison models.
        tune: The recipe's search: "random" (the default), "pso", "ga" or "annealing".
        trials: How many settings the recipe tries, 8 by default; 0 keeps the published ones.
        seed: Fixes every random choice.
        jobs: How many cores to use; all by default.
        cluster: A Dask scheduler's address, or a client, whose workers do the work.
        verbose: Print what was read, and show progress.
        layout: For unclear files: sheet, decimal, date_order, encoding.

    Raises:
        InputError: With the place, the cause and the remedy.
    """
    settings = _settings(models, decide, recipe, tune, trials, seed)
    workers = Workers(jobs, verbose, cluster, resumable=out is not None)
    check_out(out, _ALWAYS_WRITTEN + ("predictions.csv",) * (at is not None), table, at)
    roles = Roles(str(label), _names(group), time, _names(unit_columns), _names(exclude))
    read = survey(read_attributes(table, Layout(**layout), [roles.label]), roles)
    if verbose:
        print(understood(read), file=sys.stderr)
    suspects = [number for number, attribute in enumerate(read.attributes) if attribute.name != LAST_CLASS]
    findings = find_giveaways(read.sample, suspects, settings.seed)
    new = None
    if at is not None:
        new = read_attributes(at, Layout(**layout), read.table.headings)
        require_columns(new, read.attributes, [], findings.withheld)
    return workers.finished(_trained(read, findings, new, settings, workers)._saved_in(out))


def _trained(
    read: Survey, findings: Findings, new: Table | None, settings: Settings, workers: Workers
) -> Classification:
    samples = {ALL: read.sample} | ({WITHOUT: read.sample.without(findings.withheld)} if findings.withheld else {})
    assessments = {name: _assess(read, sample, settings, workers) for name, sample in samples.items()}
    # What explains the classes must not rest on a giveaway.
    full, honest, seed = assessments[ALL], assessments.get(WITHOUT, assessments[ALL]), settings.seed
    stored = StoredClassifier(
        read.classes,
        read.attributes,
        read.naming,
        full.classifier,
        findings.withheld,
        telling_gaps(read.sample, findings.withheld),
        honest.classifier if findings.withheld else None,
        read.roles.unit,
        read.roles.time,
        read.history if read.attributes[-1].name == LAST_CLASS else None,
    )
    trained_on = read.sample if full.untrained is None else read.sample.rows(~full.untrained)
    tables = score_tables(read, assessments) | full.tables | tabulate.redundancy_tables(read, trained_on, seed)
    tables |= {
        "reliability": reliability(read.sample.labels[honest.rows], honest.own),
        "rows": tabulate.rows_table(read, full, stored),
        "giveaways": tabulate.giveaways_table(read, findings),
        "drivers": drivers(honest, samples.get(WITHOUT, read.sample), read.attributes, read.classes, seed, workers),
    }
    summary, outlook = summarise(read, full, findings, tables), ""
    located = places(read.table, read.naming, tables["rows"], "known")
    if read.classes.ordered:
        ranking = worsening(read, honest, seed, workers)
        tables["worsening"], outlook = tabulate.worsening_table(read, ranking), ranking.explanation
    if new is not None:
        tables["predictions"] = stored.predictions(new)
        summary += of_predictions(tables["predictions"], new.name)
        located += places(new, read.naming, tables["predictions"], "new")
    view = View(understood(read), summary, read.classes, tables, located, outlook)
    inputs = [read.table] if new is None else [read.table, new]
    return Classification(stored, view, asdict(settings) | asdict(read.roles) | {"by_time": read.by_time}, inputs)


def _assess(read: Survey, sample: Sample, settings: Settings, workers: Workers) -> Assessment:
    latest = latest_rows(read.times) if read.by_time and read.times is not None else None
    folds = folds_of(sample, settings.seed, latest)
    if latest is not None and not read.roles.group:
        trials = plan(folds, latest, held_out=0)
    else:  # the recipe's 60:40 split holds out two of the five folds
        trials = plan(folds, latest, held_out=2, rotate=False) if settings.recipe else plan(folds, latest)
    if not trials or min(trial.train.sum() for trial in trials) < FEWEST_ROWS // 2:
        raise read.table.error(
            "too few rows are left to train on beside the test rows. Add rows, or leave out --time or --group."
        )
    if settings.recipe:
        return assess_india(sample, folds, trials[0], settings.tune, settings.trials, settings.seed, workers)
    return assess(sample, folds, trials, settings.models, settings.decide == "balanced", settings.seed, workers)


def _settings(
    models: Names, decide: str | None, recipe: str | None, tune: str | None, trials: int | None, seed: int
) -> Settings:
    if recipe and (models or decide):
        raise InputError("A recipe has its own models and takes the likeliest class. Leave out --models and --decide.")
    if not recipe and (tune or trials is not None):
        raise InputError("--tune and --trials set the recipe's search. Add --recipe india, or leave them out.")
    if trials is not None and trials < 0:
        raise InputError("--trials must be 0 or more.")
    asked = {choose("model", name, LEARNERS) for names in _names(models) for name in items(names)}
    return Settings(
        () if recipe else tuple(name for name in LEARNERS if name in (asked or LEARNERS)),
        choose("decision", decide or ("likeliest" if recipe else "balanced"), DECISIONS),
        recipe and choose("recipe", recipe, RECIPES),
        choose("tuning method", tune or "random", METHODS),
        (SEARCH_TRIALS if recipe else 0) if trials is None else trials,
        int(seed) % 2**30,  # the learners take 32 bits, and add to it
    )


def _names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(map(str, names or ()))
