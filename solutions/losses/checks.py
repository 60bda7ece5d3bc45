"""The rules and points for the losses lesson. This file goes to students, and holds no answer."""

import numpy as np
from hypothesis import strategies as st

from mlkit import data
from mlkit.checking import (
    Made,
    arrays,
    every_table_shape,
    experiment,
    is_round,
    labels,
    matches_reference,
    numbers,
    randomness,
    require,
    sizes,
    some,
    tables,
)
from mlkit.plots import Panel, Series

ROWS = sizes(2, 12, smallest=1)
ONE = st.just(1)
MANY = sizes(150, 300, smallest=1)

# ---- predict


@st.composite
def linear_models(draw, table):
    X = draw(table)
    return X, draw(arrays(X.shape[1], -3, 3)), draw(numbers())


@st.composite
def house_models(draw):
    X, _ = data.houses(draw(sizes(20, 140)), seed=draw(randomness()))
    return X, draw(arrays(4, -30, 30)), draw(numbers(-100, 100))


predict = matches_reference(
    every_table_shape(linear_models), some(house_models(), 2, shrink=0), points=2
)

# ---- squared_loss and absolute_loss


@st.composite
def paired_vectors(draw, rows=ROWS):
    """Errors both below and far above 1, where a square and an absolute value part ways."""
    n, scale = draw(rows), 1 if is_round() else draw(st.sampled_from([1, 0.1, 1, 200]))
    return draw(arrays(n, -4 * scale, 6 * scale)), draw(arrays(n, -4 * scale, 6 * scale))


squared_loss = absolute_loss = matches_reference(
    paired_vectors(),
    some(paired_vectors(MANY), 2),
    edges={"a single sample": some(paired_vectors(ONE), 6)},
    points=2,
)

# ---- zero_one_loss


@st.composite
def paired_labels(draw, rows=ROWS, first=0):
    """Labels from `first` up. A third of the guesses are right on purpose."""
    n, classes = draw(rows), draw(sizes(2, 7))
    y, guess, is_right = draw(labels(n, classes)), draw(labels(n, classes)), draw(labels(n, 3)) == 2
    return first + y, first + np.where(is_right, y, guess)


LARGE = 10**6  # `np.isclose` takes this label and the next for equal
NEIGHBOURS = np.array([LARGE, LARGE]), np.array([LARGE, LARGE + 1])
THREE_CLASSES = np.array([0, 1, 2, 0, 2]), np.array([2, 1, 0, 0, 1])

zero_one_loss = matches_reference(
    paired_labels(),
    some(paired_labels(MANY), 2),
    examples=[THREE_CLASSES],
    edges={
        "a single sample": some(paired_labels(ONE), 6),
        "negative labels": some(paired_labels(first=-2), 6),
        "very large labels": some(paired_labels(first=LARGE), 4, examples=[NEIGHBOURS]),
    },
    points=2,
)

# ---- log_loss


@st.composite
def probabilities(draw, rows=ROWS, low=0.05, high=0.95):
    n = draw(rows)
    return draw(labels(n, 2)).astype(float), draw(arrays(n, low, high))


GUARDED = 5e-5  # the stub allows adding 1e-7, which at p = 0.001 moves the loss by 1.4e-5 of itself
EXTREMES = np.array([1.0, 0.0, 1.0, 0.0]), np.array([0.001, 0.999, 0.999, 0.001])
NEAR_THE_ENDS = probabilities(low=0.001, high=0.02) | probabilities(low=0.98, high=0.999)

log_loss = matches_reference(
    probabilities(),
    some(probabilities(MANY), 2),
    edges={
        "a single sample": some(probabilities(ONE), 6),
        "probabilities near 0 or 1": some(NEAR_THE_ENDS, 6, examples=[EXTREMES]),
    },
    tolerance=GUARDED,
    points=3,
)

# ---- softmax_cross_entropy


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


FAR_APART = [  # at the bounds that the stub states
    (np.array([0, 1]), np.array([[1000.0, -1000.0], [1000.0, -1000.0]])),
    (np.array([0, 1]), np.array([[-1000.0, -1000.0], [1000.0, 999.0]])),
]

softmax_cross_entropy = matches_reference(
    # On mild logits a guard such as log(p + 1e-9) does no harm, so it fails only the edges.
    some(scored_classes(low=-2, high=3), 24, tolerance=GUARDED),
    some(scored_blobs(), 2, shrink=0, tolerance=GUARDED),
    edges={
        "a single sample": some(scored_classes(ONE, -2, 3), 4, tolerance=GUARDED),
        "large logits": [
            some(scored_classes(low=-1000, high=1000), 8, examples=FAR_APART),
            some(rows_at_different_levels(), 6),
        ],
        "confident logits": some(scored_classes(low=-20, high=20), 6),
    },
    points=4,
)

# ---- empirical_risk

LOSSES = [("pinball", 0.75), ("huber", 1.0), ("pinball", 0.1)]  # pinball shows swapped arguments


@st.composite
def risks(draw, table, losses=LOSSES):
    X, w, b = draw(linear_models(table))
    name, setting = draw(st.sampled_from(losses))
    return Made(f"mlkit.models.{name}", (setting,)), X, draw(arrays(len(X))), w, b


@st.composite
def risks_with_exact_predictions(draw):
    loss, X, y, w, b = draw(risks(tables(sizes(3, 9, smallest=2))))
    X[0], y[0] = 0, b
    return loss, X, y, w, b


empirical_risk = matches_reference(
    some(risks(tables()), 18),
    some(risks(tables(), losses=[("relative", 1.0)]), 4),  # it needs more than y - ŷ
    some(risks(tables(MANY)), 2),
    edges={
        "an exact prediction": some(risks_with_exact_predictions(), 2),
        "a single row": some(risks(tables(rows=ONE)), 4),
        "a single feature": some(risks(tables(columns=ONE)), 4),
    },
    points=3,
)

# ---- Experiments. Each one's `screen` asks for a wider margin than the student is then held to.

SLOPE_STEP = 2.5  # between the slopes that are tried, so the best of them can be this far off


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


def is_near_the_middle(run, setup):
    """The line's true slope is 50, and the bowl should have two clear sides in the plot."""
    return 35 < true_slope(setup) < 65


@experiment(points=1, data=line_with_grids, plot=plot_risks, screen=is_near_the_middle)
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
        abs(found - slope) <= SLOPE_STEP,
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
    """No minimum is near an end of the slopes, and only the squared loss's moves."""
    result = run(**setup)
    squared, absolute = shifts(result, setup)
    is_inside = all(30 <= best(setup["slopes"], risks) <= 125 for risks in result.values())
    return is_inside and squared >= 35 and abs(absolute) <= SLOPE_STEP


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
