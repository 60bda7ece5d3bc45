"""The rules and points for the losses lesson. This file goes to students, and holds no answer."""

import numpy as np
from hypothesis import strategies as st

from mlkit import data
from mlkit.checking import (
    Exercise,
    Made,
    Matches,
    arrays,
    experiment,
    is_round,
    labels,
    numbers,
    randomness,
    require,
    sizes,
)
from mlkit.plots import Panel, Series

ROWS = sizes(2, 12, smallest=1)
ONE = st.just(1)
MANY = sizes(150, 300, smallest=1)
COLUMNS = sizes(2, 6, smallest=1)
SQUARE = st.shared(sizes(2, 5), key="square")  # here a stray transpose raises no error


@st.composite
def linear_models(draw, rows=ROWS, columns=COLUMNS):
    n, d = draw(rows), draw(columns)
    return draw(arrays((n, d))), draw(arrays(d, -3, 3)), draw(numbers())


@st.composite
def house_models(draw):
    X, _ = data.houses(draw(sizes(20, 140)), seed=draw(randomness()))
    return X, draw(arrays(4, -30, 30)), draw(numbers(-100, 100))


@st.composite
def paired_vectors(draw, rows=ROWS):
    n, scale = draw(rows), 1 if is_round() else draw(st.sampled_from([1, 0.1, 1, 200]))
    return draw(arrays(n, -4 * scale, 6 * scale)), draw(arrays(n, -4 * scale, 6 * scale))


@st.composite
def paired_labels(draw, rows=ROWS, first=0):
    n, classes = draw(rows), draw(sizes(2, 7))
    y, guess, is_right = draw(labels(n, classes)), draw(labels(n, classes)), draw(labels(n, 3)) == 2
    return first + y, first + np.where(is_right, y, guess)


@st.composite
def probabilities(draw, rows=ROWS, low=0.05, high=0.95):
    n = draw(rows)
    return draw(labels(n, 2)).astype(float), draw(arrays(n, low, high))


@st.composite
def scored_classes(draw, rows=ROWS, low=-4, high=6):
    n, classes = draw(rows), draw(sizes(2, 7))
    return draw(labels(n, classes)), draw(arrays((n, classes), low, high))


@st.composite
def scored_blobs(draw):
    classes = draw(sizes(3, 14))
    X, y = data.blobs(draw(sizes(20, 80)), classes, label_noise=0.1, seed=draw(randomness()))
    return y, (np.inner(X, data.blob_centres(classes)) / 3).round(3)


@st.composite
def rows_at_different_levels(draw):
    """Close rivals within a row, so that both the shift and the sum matter."""
    y, logits = draw(scored_classes(sizes(2, 6)))
    return y, logits + draw(arrays((len(y), 1), -990, 990)).round()


LOSSES = [("pinball", 0.75), ("huber", 1.0), ("pinball", 0.1)]


@st.composite
def risks(draw, rows=ROWS, columns=COLUMNS, losses=LOSSES):
    X, w, b = draw(linear_models(rows, columns))
    name, setting = draw(st.sampled_from(losses))
    return Made(f"mlkit.models.{name}", (setting,)), X, draw(arrays(len(X))), w, b


predict = Exercise(
    Matches(linear_models()),
    Matches(linear_models(SQUARE, SQUARE), count=2),
    Matches(house_models(), count=2, shrink=0),
    Matches(linear_models(rows=ONE), count=4, edge="a single row"),
    Matches(linear_models(columns=ONE), count=4, edge="a single feature"),
    points=2,
)


def per_sample_regression_loss():
    return Exercise(
        Matches(paired_vectors()),
        Matches(paired_vectors(MANY), count=2),
        Matches(paired_vectors(ONE), count=6, edge="a single sample"),
        points=2,
    )


squared_loss = per_sample_regression_loss()
absolute_loss = per_sample_regression_loss()

NEIGHBOURS = np.array([10**6, 10**6]), np.array([10**6, 10**6 + 1])

zero_one_loss = Exercise(
    Matches(paired_labels(), examples=[(np.array([0, 1, 2, 0, 2]), np.array([2, 1, 0, 0, 1]))]),
    Matches(paired_labels(MANY), count=2),
    Matches(paired_labels(ONE), count=6, edge="a single sample"),
    Matches(paired_labels(first=-2), count=6, edge="negative labels"),
    Matches(paired_labels(first=10**6), count=4, examples=[NEIGHBOURS], edge="very large labels"),
    points=2,
)

GUARDED = 5e-5  # adding 1e-7 to p = 0.001 moves the loss by 1.4e-5 of itself
EXTREMES = (np.array([1.0, 0.0, 1.0, 0.0]), np.array([0.001, 0.999, 0.999, 0.001]))
NEAR_THE_ENDS = probabilities(low=0.001, high=0.02) | probabilities(low=0.98, high=0.999)

log_loss = Exercise(
    Matches(probabilities(), tolerance=GUARDED),
    Matches(probabilities(MANY), count=2, tolerance=GUARDED),
    Matches(probabilities(ONE), count=6, edge="a single sample", tolerance=GUARDED),
    Matches(
        NEAR_THE_ENDS,
        count=6,
        examples=[EXTREMES],
        edge="probabilities near 0 or 1",
        tolerance=GUARDED,
    ),
    points=3,
)

FAR_APART = [
    (np.array([0, 1]), np.array([[1000.0, -1000.0], [1000.0, -1000.0]])),
    (np.array([0, 1]), np.array([[-1000.0, -1000.0], [1000.0, 999.0]])),
]

softmax_cross_entropy = Exercise(
    # On mild logits a guard such as log(p + 1e-9) does no harm, so it fails only the edges.
    Matches(scored_classes(low=-2, high=3), tolerance=GUARDED),
    Matches(scored_blobs(), count=2, shrink=0, tolerance=GUARDED),
    Matches(scored_classes(ONE, -2, 3), count=4, edge="a single sample", tolerance=GUARDED),
    Matches(scored_classes(low=-1000, high=1000), count=8, examples=FAR_APART, edge="large logits"),
    Matches(rows_at_different_levels(), count=6, edge="large logits"),
    Matches(scored_classes(low=-20, high=20), count=6, edge="confident logits"),
    points=4,
)


@st.composite
def risks_with_exact_predictions(draw):
    loss, X, y, w, b = draw(risks(sizes(3, 9, smallest=2)))
    X[0], y[0] = 0, b
    return loss, X, y, w, b


empirical_risk = Exercise(
    Matches(risks(), count=18),
    Matches(risks(losses=[("relative", 1.0)]), count=4),  # it needs more than y - ŷ
    Matches(risks(MANY), count=2),
    Matches(risks_with_exact_predictions(), count=2, edge="an exact prediction"),
    Matches(risks(rows=ONE), count=4, edge="a single row"),
    Matches(risks(columns=ONE), count=4, edge="a single feature"),
    points=3,
)


def best(weights, risks):
    return weights[np.argmin(risks)]


def line_with_grids(rng):
    X, y = data.noisy_line(seed=rng)
    return {"thetas": np.linspace(0, 4, 21), "X": X, "y": y, "slopes": np.linspace(0, 100, 41)}


def true_slope(setup):
    return np.linalg.lstsq(setup["X"], setup["y"], rcond=None)[0][0]


def plot_risks(result, setup):
    thetas, slopes, x = setup["thetas"], setup["slopes"], setup["X"][:, 0]
    theta, slope = best(thetas, result["one sample"]), best(slopes, result["noisy line"])
    ends = np.array([x.min(), x.max()])
    one = [Series("risk", thetas, result["one sample"]), Series("least", [theta], style="rule")]
    many = [Series("risk", slopes, result["noisy line"]), Series("least", [slope], style="rule")]
    fit = [Series("samples", x, setup["y"], "points"), Series(f"θ = {slope:g}", ends, slope * ends)]
    return [
        Panel("One sample, (1, 2)", "weight θ", "risk J(θ)", one),
        Panel("A hundred noisy samples", "weight θ", "risk J(θ)", many),
        Panel("The line with the least risk", "x", "y", fit),
    ]


@experiment(
    points=1,
    data=line_with_grids,
    plot=plot_risks,
    screen=lambda run, setup: 35 < true_slope(setup) < 65,
)
def risk_minimum(result, setup):
    """The risk is a bowl, and its lowest point is the weight that fits the samples best."""
    theta, slope = best(setup["thetas"], result["one sample"]), true_slope(setup)
    require(
        abs(theta - 2) < 0.01 and abs(result["one sample"].min()) < 1e-3,
        f"With the one sample (1, 2) the risk should fall to 0 at θ = 2. Yours is least at "
        f"θ = {theta:g}, where it is {result['one sample'].min():.3g}.",
    )
    found = best(setup["slopes"], result["noisy line"])
    require(
        abs(found - slope) <= 2.5,
        f"On the noisy line the risk should be least near θ = {slope:.0f}, not at {found:g}.",
    )


def line_with_an_outlier(rng):
    X, y = data.noisy_line(seed=rng)
    y_corrupted = y + 2000 * (X[:, 0] == X.max())
    return {"X": X, "y": y, "y_corrupted": y_corrupted, "slopes": np.linspace(20, 140, 49)}


def shifts(result, setup):
    at = {name: best(setup["slopes"], risks) for name, risks in result.items()}
    return [at[f"{loss}, corrupted"] - at[f"{loss}, clean"] for loss in ("squared", "absolute")]


def is_clear_cut(run, setup):
    result = run(**setup)
    squared, absolute = shifts(result, setup)
    is_inside = all(30 <= best(setup["slopes"], risks) <= 125 for risks in result.values())
    return is_inside and squared >= 35 and abs(absolute) <= 2.5


def plot_outlier(result, setup):
    slopes, x = setup["slopes"], setup["X"][:, 0]
    ends = np.array([x.min(), x.max()])
    fits, curves = [Series("samples", x, setup["y_corrupted"], "points", colour=6)], []
    for place, (name, risks) in enumerate(result.items()):
        look = {"style": "line" if "corrupted" in name else "dashed", "colour": place // 2}
        fits.append(Series(name, ends, best(slopes, risks) * ends, **look))
        curves.append(Series(name, slopes, (risks - risks.min()) / np.ptp(risks), **look))
    return [
        Panel("Best lines (the outlier is far above)", "x", "y", fits, y_range=(-300, 400)),
        Panel("Where each risk is least", "weight θ", "risk, rescaled to 0–1", curves),
    ]


@experiment(points=1, data=line_with_an_outlier, plot=plot_outlier, screen=is_clear_cut)
def outlier(result, setup):
    """One bad label drags the squared-loss fit far away, and hardly moves the absolute-loss one."""
    squared, absolute = shifts(result, setup)
    for name in ("squared, clean", "absolute, clean"):
        found = best(setup["slopes"], result[name])
        require(25 <= found <= 130, f"The best slope ({name}) should be near 50, not {found:g}.")
    require(
        squared >= 20 and squared >= 5 * abs(absolute),
        "The bad label should move the squared-loss slope at least five times as far as the "
        f"absolute-loss one. Yours moved by {squared:g} and {absolute:g}.",
    )
