"""How `classify` scores, what it costs, and how its parts compare with the usual libraries.

    python benchmarks/classify.py scores FOLDER    the india recipe on each CSV there; the label is `category`
    python benchmarks/classify.py size FOLDER      writes 12,000 made-up rows there, and times the commands on them
    python benchmarks/classify.py peers FOLDER     times the stack and a forest on each CSV, on one thread

`size` needs Linux and psutil.
`peers` needs torch and statsmodels, and PJRT_NPROC=1 OMP_NUM_THREADS=1 in the environment.
"""

import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

import wellcast
from wellcast.io.attributes import read_attributes
from wellcast.io.columns import Layout
from wellcast.scoring.classes import brier
from wellcast.stress.encoding import Encoder
from wellcast.stress.forests import plain_forest
from wellcast.stress.reduction import Standardiser
from wellcast.stress.sample import Sample
from wellcast.stress.stack import Stack, Training
from wellcast.stress.survey import Roles, survey
from wellcast.stress.trials import folds_of

LABEL = "category"


def scores(folder: Path) -> None:
    for path in sorted(folder.glob("*.csv")):
        result = wellcast.classify(path, LABEL, recipe="india")
        print(path.name, result, result.scores.round(3).to_string(index=False), sep="\n", flush=True)


def made_up(rows: int = 12_000) -> pd.DataFrame:
    """32 correlated attributes, of which five decide the class, with noise."""
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(rows, 12))
    echoes = 0.3 * causes @ rng.normal(size=(12, 20)) + 0.6 * rng.normal(size=(rows, 20))
    a, b, c, d, e = causes.T[:5]
    stress = a + b * c + np.sin(2 * d) + 0.5 * e + 0.6 * rng.normal(size=rows)
    classes = np.array(["safe", "semi-critical", "critical"])[np.digitize(stress, [0.3, 1.5])]
    return pd.DataFrame(np.hstack([causes, echoes]).round(4)).add_prefix("a").assign(**{LABEL: classes})


def size(folder: Path) -> None:
    made_up().to_csv(table := folder / "made_up.csv", index=False)
    with tempfile.TemporaryDirectory() as scratch:
        for name, options in {"default": [], "india": ["--recipe", "india"]}.items():
            out = Path(scratch, name)
            measure(name, "classify", table, "--label", LABEL, "--out", out, *options)
            measure(f"predict, {name}", "predict", out / "model", table, "--out", out / "new")
            print(pd.read_csv(out / "scores.csv").round(3).to_string(index=False), flush=True)


def measure(name: str, *words: object) -> None:
    """Memory is the peak for the command and its workers together, with shared libraries counted once."""
    import psutil

    began, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, "-m", "wellcast", *map(str, words)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_full_info().pss for each in [process, *process.children()]))
        time.sleep(0.3)
    if process.returncode:
        sys.exit(f"{name} failed")
    print(f"{name}: {time.perf_counter() - began:.1f} s, {peak / 1e9:.2f} GB", flush=True)


def peers(folder: Path) -> None:
    from sklearn.ensemble import RandomForestClassifier

    contenders = {
        "forest, wellcast": lambda train, new: plain_forest(train, 0).probabilities(new),
        "forest, scikit-learn": lambda train, new: (
            RandomForestClassifier(random_state=0).fit(train.values, train.labels).predict_proba(new)
        ),
        "stack, wellcast": lambda train, new: Stack.fit(train, 0, None, Training()).probabilities(new),
        "stack, statsmodels + scikit-learn + PyTorch": usual_stack,
    }
    for path in sorted(folder.glob("*.csv")):
        sample = survey(read_attributes(path, Layout(), [LABEL]), Roles(LABEL, [], None, [], [])).sample
        held = folds_of(sample, 0) < 2
        encoder, train = Encoder.fit(sample.rows(~held), 0)
        new = encoder.encode(sample.values[held])
        for name, contender in contenders.items():
            if name == "stack, wellcast":  # compiles
                Stack.fit(train, 0, None, Training(epochs=0.01)).probabilities(new[:1])
            else:  # imports
                contender(train.at_most(100, 0), new[:1])
            began = time.perf_counter()
            said = contender(train, new)
            seconds = time.perf_counter() - began
            print(f"{path.name}, {len(train)} rows: {name}: {seconds:.2f} s, {brier(sample.labels[held], said):.3f}")


def usual_stack(train: Sample, new: np.ndarray) -> np.ndarray:
    """The same stack on the plain table, with the same trees, network and number of updates."""
    from sklearn.ensemble import RandomForestClassifier
    from statsmodels.stats.outliers_influence import variance_inflation_factor

    scale = Standardiser.fit(train.values)
    table, new = scale.of(train.values), scale.of(new)
    kept = list(np.flatnonzero(np.ptp(table, axis=0)))
    while True:
        design = np.column_stack([table[:, kept], np.ones(len(table))])
        with warnings.catch_warnings(action="ignore"):  # of columns that repeat each other exactly
            factors = [variance_inflation_factor(design, column) for column in range(len(kept))]
        if max(factors) < 5:
            break
        del kept[int(np.argmax(factors))]
    rows, parts = np.vstack([table, new])[:, kept], np.argsort(np.argsort(train.labels, kind="stable")) % 12
    votes = np.zeros((len(rows), 12, train.classes), np.float32)
    for part in range(12):
        own = np.flatnonzero(parts == part)
        forest = RandomForestClassifier(25, random_state=part).fit(rows[own], train.labels[own])
        votes[:, part, forest.classes_] = forest.predict_proba(rows)
    own = np.arange(len(train)), parts
    votes[own] = (votes[: len(train)].sum(axis=1) - votes[own]) / 11
    return torch_network(votes[: len(train)], train, votes[len(train) :])


def torch_network(votes: np.ndarray, train: Sample, new: np.ndarray) -> np.ndarray:
    """PyTorch's own LSTM has no ReLU form, so the cell is written out."""
    import torch
    from torch import nn

    class Way(nn.Module):
        def __init__(self, inputs: int, units: int) -> None:
            super().__init__()
            self.input, self.hidden = nn.Linear(inputs, 4 * units), nn.Linear(units, 4 * units, bias=False)

        def forward(self, signal: torch.Tensor) -> torch.Tensor:
            output = memory = torch.zeros(len(signal), self.hidden.in_features)
            outputs = []
            for step in self.input(signal).unbind(1):
                admit, forget, candidate, release = (step + self.hidden(output)).chunk(4, -1)
                memory = forget.sigmoid() * memory + admit.sigmoid() * candidate.relu()
                outputs.append(output := release.sigmoid() * memory.relu())
            return torch.stack(outputs, 1)

    torch.manual_seed(0)
    ways = nn.ModuleList(Way(*shape) for shape in [(train.classes, 128)] * 2 + [(256, 64)] * 2)
    head = nn.Sequential(nn.Dropout(0.1), nn.Linear(128, 32), nn.ReLU(), nn.Dropout(0.2), nn.Linear(32, train.classes))
    network = nn.ModuleList([ways, between := nn.Dropout(0.2), head])

    def logits(signal: torch.Tensor) -> torch.Tensor:
        signal = between(torch.cat([ways[0](signal), ways[1](signal.flip(1)).flip(1)], -1))
        return head(torch.cat([ways[2](signal)[:, -1], ways[3](signal.flip(1))[:, -1]], -1))

    optimiser, inputs, labels = torch.optim.Adam(network.parameters(), 0.01), *map(torch.tensor, (votes, train.labels))
    for _ in range(2):
        for batch in torch.randperm(len(labels)).split(32):
            optimiser.zero_grad()
            nn.functional.cross_entropy(logits(inputs[batch]), labels[batch]).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
    network.eval()
    with torch.no_grad():
        return torch.cat([logits(chunk).softmax(-1) for chunk in torch.tensor(new).split(128)]).numpy()


if __name__ == "__main__":
    {"scores": scores, "size": size, "peers": peers}[sys.argv[1]](Path(sys.argv[2]))
