import math
from functools import cache

import numpy as np
import pytest
from scipy.optimize import rosen
from scipy.stats import mannwhitneyu

from wellcast.tuning import Budget, Real, each, tune


def sphere(x):
    return np.sum(x**2)


def rastrigin(x):
    return np.sum(10 + x**2 - 10 * np.cos(2 * np.pi * x))


def ackley(x):
    return 20 + math.e - 20 * np.exp(-0.2 * np.sqrt(np.mean(x**2))) - np.exp(np.mean(np.cos(2 * np.pi * x)))


# Lopsided ranges, so that a pull towards the middle earns nothing.
RANGES = {sphere: (-3, 7), rosen: (-2, 2), rastrigin: (-3, 7), ackley: (-15, 35)}


@cache
def best_errors(function, method, trials=200):
    space = {name: Real(*RANGES[function]) for name in "abcde"}
    evaluate = each(lambda settings: function(np.array(list(settings.values()))))
    return [tune(evaluate, space, method, Budget(trials=trials), seed=seed).best.error for seed in range(20)]


@pytest.mark.parametrize("function", RANGES)
@pytest.mark.parametrize("method", ["pso", "ga", "annealing"])
def test_beats_random_search_at_an_equal_budget(method, function):
    ours, random = best_errors(function, method), best_errors(function, "random")
    assert mannwhitneyu(ours, random, alternative="less").pvalue < 0.01
    assert np.median(ours) < 0.8 * np.median(random)
