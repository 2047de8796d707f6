"""Answers one question per line of standard input: a name, then lists of numbers, separated by ";"."""
import sys

import numpy as np
from scipy import stats


def t_test(result, value, null, level, df):
    se = (value - null) / result.statistic
    return [*stats.t.interval(level, df, value, se), result.pvalue, se, df]


def paired(a, b, options):
    level, null = options
    return t_test(stats.ttest_rel(a - null, b), np.mean(a - b), null, level, len(a) - 1)


def welch(a, b, options):
    level, null = options
    va, vb = stats.sem(a) ** 2, stats.sem(b) ** 2
    df = (va + vb) ** 2 / (va**2 / (len(a) - 1) + vb**2 / (len(b) - 1))
    return t_test(stats.ttest_ind(a - null, b, equal_var=False), a.mean() - b.mean(), null, level, df)


def power(options):
    n, effect, alpha, is_paired = options
    arms = 1 if is_paired else 2
    df = arms * (n - 1)
    return [stats.nct.sf(stats.t.isf(alpha / 2, df), df, effect * np.sqrt(n / arms))]


def describe(a):
    return [a.mean(), a.std(ddof=1)]


for line in sys.stdin:
    name, *lists = line.split(";")
    print(*globals()[name](*(np.array(text.split(), dtype=float) for text in lists)))
