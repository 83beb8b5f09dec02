"""The Rajshahi networks beside plain PyTorch, untuned and under PSO, on one core each.

    pip install torch
    python benchmarks/networks.py FOLDER

FOLDER holds `levels.csv` or `levels.csv.gz`: well, date, level. The last 620 readings of six wells are used.
wellcast starts with an empty compile cache, and its compiling is counted. Neither side's imports are.
"""

import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from wellcast.models.registry import MODELS, model_named
from wellcast.models.validation import Validation
from wellcast.parallel import Workers
from wellcast.records.cleaning import Cleaning, History, clean
from wellcast.records.network import Network

READINGS, HORIZON, WELLS = 620, 120, 6
UNTUNED = ("gru", "lstm", "lstm-gru")
PARTICLES, GENERATIONS = 4, 4  # 16 trials on each side
LOW, HIGH = np.array([20, -4, 100]), np.array([200, -2, 1000])  # units, the learning rate's logarithm, epochs


def torch_fit(levels: np.ndarray, layers: list[tuple[str, int]], rate: float, epochs: int):
    import torch

    series = torch.tensor(levels, dtype=torch.float32)[:, None, None]
    sizes = [1, *(units for _, units in layers)]
    cells = [getattr(torch.nn, kind.upper())(sizes[n], units) for n, (kind, units) in enumerate(layers)]
    head = torch.nn.Linear(sizes[-1], 1)
    optimiser = torch.optim.Adam(torch.nn.ModuleList([*cells, head]).parameters(), rate)
    for _ in range(epochs):
        optimiser.zero_grad()
        signal = series[:-1]
        for cell in cells:
            signal = cell(signal)[0]
        torch.nn.functional.mse_loss(head(signal), series[1:]).backward()
        optimiser.step()
    return cells, head


def torch_error(validation: Validation, units: float, log_rate: float, epochs: float) -> float:
    """The same fitness as wellcast's: the closed loop from each validation origin."""
    import torch

    levels, lasts = validation.history.record(0)[0], validation.origins - validation.history.start
    centre, scale = levels[: lasts[0] + 1].mean(), levels[: lasts[0] + 1].std()
    scaled = (levels - centre) / scale
    (cell,), head = torch_fit(scaled[: lasts[0] + 1], [("lstm", round(units))], 10**log_rate, round(epochs))
    with torch.no_grad():
        state, states, course = None, [], []
        for part in np.split(scaled, lasts + 1)[:-1]:
            states.append(state := cell(torch.tensor(part, dtype=torch.float32)[:, None, None], state)[1])
        state = tuple(torch.cat(parts, dim=1) for parts in zip(*states, strict=True))
        for _ in range(HORIZON):
            course.append(head(state[0]))
            state = cell(course[-1], state)[1]
    return validation.error(centre + scale * torch.cat(course).numpy().transpose(1, 2, 0))


def torch_ready() -> None:
    import torch

    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch_fit(np.zeros(3), [("lstm", 2)], 1e-3, 1)  # Adam imports much on its first step


def torch_untuned(history: History) -> list[float]:
    torch_ready()
    levels = history.record(0)[0]
    scaled = (levels - levels.mean()) / levels.std()
    return [timed(torch_fit, scaled, MODELS[name].layers, 1e-3, 500) for name in UNTUNED]


def torch_swarms(validations: list[Validation]) -> list[tuple[float, float]]:
    """Each search's least error and seconds."""
    torch_ready()
    results = []
    for seed, validation in enumerate(validations):
        rng, began = np.random.default_rng(seed), time.perf_counter()
        place = rng.uniform(LOW, HIGH, (PARTICLES, 3))
        velocity, best, least = np.zeros_like(place), place.copy(), np.full(PARTICLES, np.inf)
        for _ in range(GENERATIONS):
            errors = np.array([torch_error(validation, *particle) for particle in place])
            best[errors < least], least = place[errors < least], np.fmin(errors, least)
            own, social = 1.5 * rng.random((2, *place.shape))
            velocity = 0.7 * velocity + own * (best - place) + social * (best[least.argmin()] - place)
            place = np.clip(place + velocity, LOW, HIGH)
        results.append((least.min(), time.perf_counter() - began))
    return results


def ours(history: History, validations: list[Validation]) -> tuple[list[float], list[pd.DataFrame]]:
    import wellcast.nn.recurrent  # noqa: F401

    seconds = [timed(MODELS[name].fit, history, HORIZON, 0) for name in UNTUNED]
    tuned = model_named("pso-lstm", trials=PARTICLES * GENERATIONS)
    return seconds, [tuned.search(validation, seed).history() for seed, validation in enumerate(validations)]


def timed(function, *arguments) -> float:
    began = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - began


def main(folder: Path) -> None:
    levels = pd.read_csv(next(folder.glob("levels.csv*")), dtype={"well": str}, parse_dates=["date"])
    wells = [well.tail(READINGS) for _, well in levels.groupby("well") if len(well) >= READINGS]
    histories = [clean(Network.from_table(well), Cleaning()) for well in wells[:: len(wells) // WELLS][:WELLS]]
    validations = [Validation.of(history, HORIZON, MODELS["lstm"].needs(history.step)) for history in histories]
    tasks = [partial(torch_swarms, validations), partial(ours, histories[0], validations)]
    with tempfile.TemporaryDirectory() as os.environ["JAX_COMPILATION_CACHE_DIR"]:
        swarms, (seconds, searches), theirs = Workers(2).run("", [*tasks, partial(torch_untuned, histories[0])])

    untuned = pd.DataFrame({"pytorch": theirs, "wellcast": seconds}, UNTUNED)
    untuned.loc["together"] = untuned.sum()
    print(untuned.assign(ratio=untuned["pytorch"] / untuned["wellcast"]).round(2), end="\n\n")
    for history, (error, took), search in zip(histories, swarms, searches, strict=True):
        reached = search.loc[search["best_error"] <= error, "seconds"].min()
        print(
            f"{history.wells[0]}: plain PSO {error:.3f} in {took:.1f} s; wellcast reached that in {reached:.1f} s, "
            f"and ended at {search['error'].min():.3f} in {search['seconds'].max():.1f} s"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
