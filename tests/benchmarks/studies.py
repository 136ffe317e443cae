"""Synthetic studies whose truth is known. Each gives a p-value, or whether an interval held the truth."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import signal, stats

import helpers

RESAMPLES = 399


def groups(*arrays, **columns):
    labels = np.arange(len(arrays)).repeat([len(array) for array in arrays])
    return pd.DataFrame({"value": np.concatenate(arrays), "group": labels, **columns})


def compare(rng, data, statistic, **design):
    return helpers.permutation_test(
        data, "value", "group", statistic=statistic, **design, n_resamples=RESAMPLES, seed=rng
    )


def spread(rng, sizes=(20, 80), sds=(3, 1)):
    return [rng.normal(0, sd, n) for n, sd in zip(sizes, sds, strict=True)]


def unequal(statistic, sizes=(20, 80), sds=(3, 1)):
    return lambda rng: compare(rng, groups(*spread(rng, sizes, sds)), statistic).pvalue


def skewed(statistic, *sizes):
    return lambda rng: compare(rng, groups(*(rng.lognormal(size=n) for n in sizes)), statistic).pvalue


def paired(statistic):
    def study(rng):
        level = rng.normal(0, 5, 15)
        data = groups(level + rng.normal(0, 3, 15), level + rng.normal(size=15), pair=np.tile(range(15), 2))
        return compare(rng, data, statistic, within="pair").pvalue

    return study


def stratified(rng, shift=0):
    first, second = np.repeat([0, 1, 2], [15, 8, 3]), np.repeat([0, 1, 2], [4, 8, 16])
    values = rng.normal(3 * first + shift, 2), rng.normal(3 * second)
    return groups(*values, stratum=np.concatenate([first, second]))


def responders(rng, n_conditions=2, shift=0, n=20):
    """People give 15 trials in each condition, and each responds to it in their own way."""
    person, condition = np.indices((n, n_conditions, 15)).reshape(3, -1)[:2]
    value = rng.normal(size=(n, n_conditions))[person, condition] + rng.normal(size=len(person))
    return pd.DataFrame({"value": value - shift * condition, "group": condition, "person": person})


def clustered(rng, n=20, treated=10, shift=0, sd=1):
    family = np.arange(n).repeat(rng.integers(2, 30, n))
    group = (family >= treated).astype(int)
    value = (rng.normal(size=n)[family] + rng.normal(size=len(family))) * np.where(group, 1, sd)
    return pd.DataFrame({"value": value - shift * group, "group": group, "family": family})


def fanning(rng, n=50):
    x = rng.lognormal(size=n)
    return x, x * rng.normal(size=n)


def correlate(rng, x, y, statistic="pearson"):
    data = pd.DataFrame({"x": x, "y": y})
    return helpers.correlation_test(data, "x", "y", statistic=statistic, n_resamples=RESAMPLES, seed=rng)


def sparse_table(rng):
    counts = rng.multinomial(40, np.outer([0.5, 0.3, 0.2], [0.6, 0.3, 0.1]).ravel()).reshape(3, 3)
    return helpers.chi_square_test(counts, as_given=True, n_resamples=RESAMPLES, seed=rng).pvalue


def sparse_row(rng, shares=(0.6, 0.3, 0.07, 0.03)):
    return helpers.chi_square_test(
        rng.multinomial(25, shares), expected=shares, n_resamples=RESAMPLES, seed=rng
    ).pvalue


def one_sample(rng, values, null, **columns):
    data, design = pd.DataFrame({"value": values, **columns}), {name: name for name in columns}
    return helpers.one_sample_test(data, "value", null=null, **design, n_resamples=RESAMPLES, seed=rng).pvalue


def guessers(rng, n=12):
    person = np.arange(n).repeat(40)
    return one_sample(rng, rng.random(len(person)) < rng.beta(4, 4, n)[person], 0.5, cluster=person)


def fit(rng, data, formula, **design):
    return helpers.regression(data, formula, **design, n_resamples=RESAMPLES, seed=rng)


def classical(data, *columns):
    """The textbook p-value of the first column's coefficient."""
    x = np.column_stack([data[list(columns)], np.ones(len(data))]).astype(float)
    fitted, (squares,), *_ = np.linalg.lstsq(x, data["value"].astype(float))
    freedom = len(x) - x.shape[1]
    return 2 * stats.t.sf(abs(fitted[0]) / np.sqrt(squares / freedom * np.linalg.inv(x.T @ x)[0, 0]), freedom)


def covariate(rng, n=30, slope=0):
    x = rng.normal(size=n)
    z = 0.7 * x + 0.7 * rng.normal(size=n)
    return pd.DataFrame({"x": x, "z": z, "value": slope * x + z + np.exp(0.7 * x) * rng.normal(size=n)})


def crossed(rng):
    a, b = np.repeat([0, 0, 1, 1], [8, 25, 20, 40]), np.repeat([0, 1, 0, 1], [8, 25, 20, 40])
    return pd.DataFrame({"a": a, "b": b, "ab": a * b, "value": a + b + rng.normal(0, np.where(a + b, 1, 3))})


def drifting(rng, n, *carried):
    return signal.lfilter([1], [1, *-np.array(carried)], rng.normal(size=n + 100))[100:]


def years(rng, predictor="trend", n=70, carried=(0.7,), noise=0):
    year = np.arange(n)
    x = {"trend": year, "step": 1.0 * (year >= n // 3), "series": drifting(rng, n, *carried)}[predictor]
    return pd.DataFrame(
        {"year": year, "x": x, "value": drifting(rng, n, *carried) + noise * rng.normal(size=n)}
    )


def with_gaps(rng):
    """As the template passes them: the true years as the predictor, and their order as the time."""
    return years(rng).sample(56, random_state=rng).assign(year=lambda data: data["year"].rank())


def modelled(make, formula="value ~ x", term="x", *others, **design):
    """Our test of a term, and the textbook's."""
    return (
        lambda rng: fit(rng, make(rng), formula, **design).terms[term],
        lambda rng: classical(make(rng), term.replace(":", ""), *others),
    )


def over_years(*arguments, **options):
    return modelled(lambda rng: years(rng, *arguments, **options), time="year")


def by_family(n, treated):
    return modelled(partial(clustered, n=n, treated=treated), "value ~ group", "group", cluster="family")


def by_group(draw):
    return modelled(lambda rng: groups(*draw(rng)), "value ~ group", "group")


def welchs(draw):
    return lambda rng: stats.ttest_ind(*draw(rng), equal_var=False).pvalue


def tied_medians(rng):
    return groups(
        rng.choice([2, 3, 4, 5], 50, p=[0.1, 0.45, 0.3, 0.15]),
        rng.choice([4, 3, 2, 1], 50, p=[0.1, 0.45, 0.3, 0.15]),
    )


def rare_counts(rng):
    return rng.poisson(0.1, 20), rng.poisson(0.1, 300)


def two_drifting_walks(rng):
    x, value = rng.normal(0.5, 1, (2, 70)).cumsum(axis=1)
    return pd.DataFrame({"year": np.arange(70), "x": x, "value": value})


def ranks_find_ratings(rng):
    chances = [0.05, 0.10, 0.20, 0.40, 0.25], [0.10, 0.20, 0.35, 0.25, 0.10]
    return compare(rng, groups(*(1 + rng.choice(5, 50, p=each) for each in chances)), "rank").pvalue <= 0.05


# For each: the most false alarms allowed (per cent), our test, and the plain or classical one.
PROMISES = {
    "Means: 20 with SD 3, 80 with SD 1": (6, unequal("welch"), unequal("mean")),
    "Medians, the same groups": (7.5, unequal("median"), unequal(np.median)),
    "Ranks, the same groups": (6.5, unequal("rank"), lambda rng: stats.mannwhitneyu(*spread(rng)).pvalue),
    "Three means: 10, 30, 60 with SD 3, 1, 1": (
        6.5,
        *(unequal(s, (10, 30, 60), (3, 1, 1)) for s in ("welch", "f")),
    ),
    "Pearson: lognormal x, SD of y in proportion, n = 50": (
        6.5,
        lambda rng: correlate(rng, *fanning(rng)).pvalue,
        lambda rng: stats.pearsonr(*fanning(rng)).pvalue,
    ),
    "A slope beside a correlated covariate, fanning errors, n = 30": (
        7,
        *modelled(covariate, "value ~ x + z", "x", "z"),
    ),
    "A treatment given to 6 of 12 uneven clusters": (7.5, *by_family(12, 6)),
    "A trend: 70 years, lag-1 correlation 0.7": (8, *over_years("trend")),
    "A step, the same years": (8, *over_years("step")),
    "Another series, the same years": (8, *over_years("series")),
    "One mean, exponential, n = 15": (
        7,
        lambda rng: one_sample(rng, rng.exponential(size=15), 1),
        lambda rng: stats.ttest_1samp(rng.exponential(size=15), 1).pvalue,
    ),
}

MORE_TRUE_NULLS = {
    "Means: lognormal, 10 and 30": (
        skewed("welch", 10, 30),
        welchs(lambda rng: (rng.lognormal(size=n) for n in (10, 30))),
    ),
    "Means: 8 with SD 5, 40 with SD 1": (unequal("welch", (8, 40), (5, 1)), unequal("mean", (8, 40), (5, 1))),
    "Medians: 15 with SD 4, 15 with SD 1": (
        unequal("median", (15, 15), (4, 1)),
        unequal(np.median, (15, 15), (4, 1)),
    ),
    "Ranks: 30 with SD 10, 30 with SD 1": (unequal("rank", (30, 30), (10, 1)),),
    "Ranks: 10, 30, 60 with SD 3, 1, 1": (unequal("rank", (10, 30, 60), (3, 1, 1)),),
    "Three means: lognormal, 6, 12, 20": (skewed("welch", 6, 12, 20), skewed("f", 6, 12, 20)),
    "Shares of 0.05: 20 and 400": (
        lambda rng: compare(rng, groups(rng.random(20) < 0.05, rng.random(400) < 0.05), "welch").pvalue,
    ),
    "Medians of ratings, both 3 but near 4 and 2": (
        lambda rng: compare(rng, tied_medians(rng), "median").pvalue,
    ),
    "… as 50 pairs": (
        lambda rng: (
            compare(
                rng,
                tied_medians(rng).assign(
                    value=lambda data: data["value"].where(data["group"] == 0, 3), pair=[*range(50)] * 2
                ),
                "median",
                within="pair",
            ).pvalue
        ),
    ),
    "Ranks: counts that are mostly 0, 20 and 300": (
        lambda rng: compare(rng, groups(*rare_counts(rng)), "rank").pvalue,
    ),
    "15 pairs, means": (paired("welch"),),
    "15 pairs, medians": (paired("median"),),
    "Three uneven strata, unequal spread": tuple(
        lambda rng, s=s: compare(rng, stratified(rng), s, within="stratum").pvalue for s in ("welch", "mean")
    ),
    "20 people who each respond in their own way, two conditions": tuple(
        lambda rng, s=s: compare(rng, responders(rng), s, within="person").pvalue for s in ("welch", "mean")
    ),
    **{
        f"… {n} people": (
            lambda rng, n=n: compare(rng, responders(rng, n=n), "welch", within="person").pvalue,
        )
        for n in (6, 4)
    },
    "… 20 people, three conditions": tuple(
        lambda rng, s=s: compare(rng, responders(rng, 3), s, within="person").pvalue for s in ("welch", "f")
    ),
    **{
        f"6 of 20 uneven clusters, with SD 2: {s}": (
            lambda rng, s=s: compare(rng, clustered(rng, treated=6, sd=2), s, cluster="family").pvalue,
        )
        for s in ("welch", "median", "rank")
    },
    "Spearman: lognormal, n = 25": (
        lambda rng: correlate(rng, *rng.lognormal(size=(2, 25)), "spearman").pvalue,
    ),
    "Chi-square: 3 × 3, 40 cases": (sparse_table,),
    "Expected shares: 25 cases, one share of 0.03": (sparse_row,),
    "One mean: lognormal, n = 15": (
        lambda rng: one_sample(rng, rng.lognormal(size=15), np.exp(0.5)),
        lambda rng: stats.ttest_1samp(rng.lognormal(size=15), np.exp(0.5)).pvalue,
    ),
    "Above chance: 12 people, 40 trials each": (guessers,),
    "A slope: lognormal x, SD of y in proportion, n = 50": modelled(
        lambda rng: pd.DataFrame(dict(zip(["x", "value"], fanning(rng), strict=True)))
    ),
    "An interaction: cells of 8 to 40, the least with SD 3": modelled(
        crossed, "value ~ a * b", "a:b", "a", "b"
    ),
    "A term of three groups: 10, 30, 60 with SD 3, 1, 1": (
        lambda rng: fit(rng, groups(*spread(rng, (10, 30, 60), (3, 1, 1))), "value ~ C(group)").terms.item(),
    ),
    "Regression on shares of 0.05: 20 and 400": by_group(
        lambda rng: (rng.random(n) < 0.05 for n in (20, 400))
    ),
    "Regression on lognormal values: 15 and 100": by_group(
        lambda rng: (rng.lognormal(size=n) for n in (15, 100))
    ),
    "A treatment given to 4 of 8 clusters": by_family(8, 4),
    "… 3 of 6": by_family(6, 3),
    "… 3 of 20": by_family(20, 3),
    "… 2 of 20": by_family(20, 2),
    "A trend: 20 years, lag-1 correlation 0.5": over_years(n=20, carried=[0.5]),
    "A trend: 70 years, no memory": over_years(carried=[0]),
    "A trend: 70 years, lag-1 correlation 0.9": over_years(carried=[0.9]),
    "A trend: 70 years, cycles": over_years(carried=[1.2, -0.5]),
    "A trend: 100 years, slow drift under noise": over_years(n=100, carried=[0.9], noise=2),
    "A trend: 70 years, lag-1 correlation 0.7, a fifth missing": modelled(with_gaps, time="year"),
    "A trend in a random walk of 30 years": over_years(n=30, carried=[1]),
    "… of 70 years": over_years(carried=[1]),
    "Two random walks of 70 years": over_years("series", carried=[1]),
    "… that both drift upwards": modelled(two_drifting_walks, time="year"),
}


def individuals(rng, data, **options):
    return helpers.individual_tests(data, "rode", "phase", "rider", baseline="before", **options, seed=rng)


def riders(rng, stickiness=0, before=0.4, after=0.4):
    chances = {"baseline_chance": before, "chocolate_chances": [after], "control_chances": [after]}
    return helpers.simulate_riders(**chances, stickiness=stickiness, seed=rng)


def reaction_times(rng, stickiness=0, shift=0):
    """Skewed measurements that lean on the one before. `shift` is in SDs of their logarithm."""
    data = riders(rng)
    logarithm = np.concatenate([drifting(rng, 120, stickiness) for _ in range(40)]) * np.sqrt(
        1 - stickiness**2
    )
    return data.assign(rode=400 * np.exp(0.4 * (logarithm + shift * (data["phase"] == "after"))))


def mixed_people(rng, n_each=30, kind="measurements", shift=0):
    """Ten people have a stickiness of 0.9, and thirty have none. Sticky choices and ratings are repeated."""
    n, stickiness = 2 * n_each, np.repeat([0.9, 0], [10, 30])
    if kind == "measurements":
        values = 20 + np.array([drifting(rng, n, s) * np.sqrt(1 - s**2) for s in stickiness])
    else:
        fresh = rng.integers(0, 2 if kind == "choices" else 5, (40, n))
        is_new = rng.random((40, n)) >= stickiness[:, None]
        values = np.take_along_axis(fresh, np.maximum.accumulate(is_new * np.arange(n), axis=1), axis=1)
    phase = np.tile(np.repeat(["before", "after"], n_each), 40)
    rode = values.ravel() + shift * (phase == "after")
    return pd.DataFrame({"rode": rode, "phase": phase, "rider": np.repeat(range(40), n)})


def holds(result, truth):
    return result.low <= truth <= result.high


def interval(rng, data, value="value", **options):
    return helpers.bootstrap(data, value, **options, n_resamples=RESAMPLES, seed=rng)


def shifted(statistic, shift, truth=None):
    def study(rng):
        first, second = spread(rng)
        return holds(compare(rng, groups(first + shift, second), statistic), truth or shift)

    return study


def slope_holds(rng, data, formula, name, truth, **design):
    return holds(fit(rng, data, formula, **design).table.loc[name], truth)


def normal_pairs(rng, n, r=0.5):
    return list(rng.multivariate_normal([0, 0], [[1, r], [r, 1]], n).T)


COVERAGE = {
    "A share of 0.0095, n = 100": lambda rng: holds(interval(rng, groups(rng.random(100) < 0.0095)), 0.0095),
    "Shares of 0.02 and 0.1, n = 50 each": lambda rng: holds(
        interval(rng, groups(rng.random(50) < 0.02, rng.random(50) < 0.1), group="group"), -0.08
    ),
    "`welch`: 20 with SD 3, 80 with SD 1, 4 apart": shifted("welch", 4),
    "`median`, the same groups": shifted("median", 4),
    "`rank`, the same groups, 2 apart": shifted("rank", 2, stats.norm.cdf(2 / 10**0.5)),
    "`rank`, the same groups, 4 apart": shifted("rank", 4, stats.norm.cdf(4 / 10**0.5)),
    "`welch`: 20 clusters, 2 apart": lambda rng: holds(
        compare(rng, clustered(rng, shift=2), "welch", cluster="family"), 2
    ),
    "`median`, the same clusters": lambda rng: holds(
        compare(rng, clustered(rng, shift=2), "median", cluster="family"), 2
    ),
    "`bootstrap` within three strata": lambda rng: holds(
        interval(rng, stratified(rng, 1), group="group", within="stratum"), 1
    ),
    "`bootstrap` within 20 people": lambda rng: holds(
        interval(rng, responders(rng, shift=1), group="group", within="person"), 1
    ),
    "`correlation_test`: 0.5, normal, n = 20": lambda rng: holds(correlate(rng, *normal_pairs(rng, 20)), 0.5),
    "… 0.71, skewed, n = 30": lambda rng: holds(
        correlate(rng, *rng.exponential(size=(2, 30)).cumsum(axis=0)), 0.5**0.5
    ),
    "… Spearman 0.79, n = 20": lambda rng: holds(
        correlate(rng, *normal_pairs(rng, 20, 0.8), "spearman"), 6 / np.pi * np.arcsin(0.4)
    ),
    "A slope of 3, fanning errors, n = 30": lambda rng: slope_holds(
        rng, covariate(rng, slope=3), "value ~ x + z", "x", 3
    ),
    "A treatment of 3 in 6 of 12 clusters": lambda rng: slope_holds(
        rng, clustered(rng, 12, 6, shift=3), "value ~ group", "group", -3, cluster="family"
    ),
    "A regression on shares of 0.1 and 0.5, n = 40 each": lambda rng: slope_holds(
        rng, groups(rng.random(40) < 0.1, rng.random(40) < 0.5), "value ~ group", "group", 0.4
    ),
}
