"""Made-up assessment units whose class has a known cause."""

import numpy as np
import pandas as pd

from wellcast.io.attributes import read_attributes
from wellcast.io.columns import Layout
from wellcast.stress.sample import Sample
from wellcast.stress.survey import Roles, survey

CLASSES = ["Safe", "Semi-Critical", "Critical"]


def units(rows=240, seed=0):
    """Stress rises with `wells` and on granite, and falls with `rain`. `slope` has no part in it."""
    rng = np.random.default_rng(seed)
    wells, rain, slope, luck = rng.normal(size=(4, rows))
    rock = rng.choice(["granite", "alluvium", "basalt"], rows)
    stress = 1.2 * wells - rain + (rock == "granite") + 0.5 * luck
    return pd.DataFrame(
        {
            "name": [f"{number:04}" for number in range(rows)],
            "wells": (50 + 10 * wells).round(2),
            "rain": (900 + 150 * rain).round(1),
            "slope": slope.round(3),
            "rock": rock,
            "category": np.array(CLASSES)[np.digitize(stress, [0.3, 1.7])],
        }
    )


def budgets(rows=240, seed=0):
    """The official rule's own inputs, with `rain` as honest but weak evidence."""
    rng = np.random.default_rng(seed)
    resource, stage = rng.lognormal(7, 1, rows), rng.uniform(20, 130, rows)
    names = np.array(["safe", "semi-critical", "critical", "over-exploited"])
    return pd.DataFrame(
        {
            "resource": resource,
            "extraction": resource * stage / 100,
            "stage": stage,
            "rain": 1500 - 5 * stage + rng.normal(0, 200, rows),
            "category": names[np.digitize(stage, [70, 90, 100])],
        }
    )


def assessments(blocks=150, years=(2020, 2022, 2024), seed=0):
    """Each block's stage climbs at a rate of its own, `growth`; the stage itself is not in the table."""
    rng = np.random.default_rng(seed)
    start, growth = rng.uniform(30, 95, blocks), rng.choice([0, 14], blocks, p=[0.7, 0.3])
    fixed = {"block": [f"B{n}" for n in range(blocks)], "district": [f"D{n % 15}" for n in range(blocks)]}
    tables = []
    for step, year in enumerate(years):
        figures = {"growth": growth + rng.normal(0, 2, blocks), "rain": rng.normal(900, 100, blocks)}
        category = np.array(CLASSES)[np.digitize(start + step * growth, [70, 90])]
        tables.append(pd.DataFrame(fixed | figures | {"year": year, "category": category}))
    return pd.concat(tables, ignore_index=True)


def surveyed(table, group=(), time=None, unit=(), exclude=()):
    roles = Roles("category", list(group), time, list(unit), list(exclude))
    return survey(read_attributes(table, Layout(), ["category"]), roles)


def sample_of(values, labels, ordered=0):
    return Sample(values, np.zeros(values.shape[1], bool), labels, np.arange(len(labels)), labels.max() + 1, ordered)
