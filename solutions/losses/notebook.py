# %% [markdown]
# # Losses and risk
#
# To fit a model is to choose, from a family of functions, the one that makes the best predictions.
# That sentence hides two decisions: which family, and what "best" means. This lesson takes the
# simplest family there is, the linear models, and spends its time on the second decision. You will
# write five ways to price a wrong prediction, average them into one number that a computer can
# minimise, and watch that choice decide what a single bad label can do to a fit.
#
# **How to work.** Run the cells from the top. In each exercise, replace `# YOUR CODE HERE` and the
# `raise` line with your own code, run that cell, then run the check below it. The docstring states
# everything that is graded. Results are judged, not methods: a loop is as good as a one-liner, a
# list, a tuple or a tensor is as good as an array of the same shape, and a function may call the
# ones above it. Arrays arrive as floats unless the docstring says otherwise, and your numbers
# should be right to about five digits. There are {points} automatic points and two written
# questions. Allow two to three hours.
#
# Keep this notebook in its folder, beside `mlkit`. The first cell says if anything is missing.

# %%
import mlkit

mlkit.start()

# %%
from collections.abc import Callable

import numpy as np

from mlkit import data, models
from mlkit.plots import Panel, Series

# %% [markdown]
# ## 1. A linear model
#
# What is a home worth? An estate agent would ask about the district, the floor area, the layout
# and the light. Each of these is a **feature**, the price is the **label**, and one home with its
# price is a **sample**. We keep $n$ samples with $d$ features each in a table $X$ of shape
# `(n, d)`, one row to a sample, and their labels in a vector $y$ of shape `(n,)`.


# %%
def look_at_houses():
    X, y = data.houses()
    print("".join(f"{name:>10}" for name in (*data.HOUSE_FEATURES, "price")))
    for row, price in zip(X[:4], y[:4], strict=True):
        print("".join(f"{value:10.1f}" for value in (*row, price)))
    price = "price (thousands)"
    return [
        Panel("Price against area", "area (m²)", price, [Series("", X[:, 1], y, "points")]),
        Panel(
            "Price against district", "district rating", price, [Series("", X[:, 0], y, "points")]
        ),
    ]


mlkit.show(look_at_houses)

# %% [markdown]
# No single feature settles the price, but each moves it. A **linear model** supposes that they do
# so independently, each at a fixed rate:
#
# $$\hat y = w_1 x_1 + w_2 x_2 + \dots + w_d x_d + b.$$
#
# The **weight** $w_j$ is what one more unit of feature $j$ adds to the prediction $\hat y$. The
# **bias** $b$ is the prediction when every feature is zero. For all the rows at once, this is a
# matrix times a vector:
#
# $$\hat y = Xw + b.$$
#
# ### Exercise: `predict` ({points:predict})


# %%
def predict(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """Return the linear model's prediction for each row: Xw + b.

    X has shape (n, d), w has shape (d,) and b is a float. n and d may be 1.
    The result has shape (n,). Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    return X @ w + b
    ### END SOLUTION


# %%
mlkit.check("predict")

# %% [markdown]
# The bias is less special than it looks. Give every home one more feature that always equals 1,
# and the weight of that feature does exactly the bias's job:
#
# $$Xw + b = \begin{bmatrix} X & \mathbf 1 \end{bmatrix} \begin{bmatrix} w \\ b \end{bmatrix}.$$
#
# Many textbooks fold the bias in like this to shorten their formulas. We keep it apart, because
# the next lesson penalises the weights and leaves the bias alone.


# %%
def bias_as_a_weight():
    X, y = data.houses()
    w, b = np.array(data.HOUSE_WEIGHTS), data.HOUSE_BIAS
    apart = np.asarray(predict(X, w, b))
    folded = np.asarray(predict(np.column_stack([X, np.ones(len(X))]), np.append(w, b), 0.0))
    print(f"Largest difference between the two ways: {np.abs(apart - folded).max():.1g}")
    marks = [
        Series("homes", y, apart, "points"),
        Series("perfect", [150, 700], [150, 700], "dashed"),
    ]
    return Panel("The weights that made the data", "true price", "predicted price", marks)


mlkit.show(bias_as_a_weight)

# %% [markdown]
# ## 2. The price of an error
#
# Even the weights that made these data miss every price a little, because homes differ in ways
# that four numbers do not record. So we cannot ask for a model that is right. We can only ask for
# one whose errors are cheap, and for that we must say what an error costs.
#
# A **loss** $\ell(y, \hat y)$ is the cost of predicting $\hat y$ when the truth is $y$. It is never
# negative, and it is zero for a perfect prediction. When the label is a quantity, the two usual
# choices are
#
# $$\ell_{\text{squared}} = (y - \hat y)^2 \qquad\text{and}\qquad
#   \ell_{\text{absolute}} = |y - \hat y|.$$
#
# Every loss in this lesson is computed **per sample**: $n$ labels and $n$ predictions go in, and
# $n$ losses come out. Averaging comes later, in one place.
#
# ### Exercise: `squared_loss` ({points:squared_loss})


# %%
def squared_loss(y: np.ndarray, y_hat: np.ndarray) -> np.ndarray:
    """Return the square of each sample's error.

    y and y_hat have shape (n,), and so does the result. n may be 1.
    Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    return (y - y_hat) ** 2
    ### END SOLUTION


# %%
mlkit.check("squared_loss")

# %% [markdown]
# ### Exercise: `absolute_loss` ({points:absolute_loss})


# %%
def absolute_loss(y: np.ndarray, y_hat: np.ndarray) -> np.ndarray:
    """Return the size of each sample's error, whichever its direction.

    y and y_hat have shape (n,), and so does the result. n may be 1.
    Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    return np.abs(y - y_hat)
    ### END SOLUTION


# %%
mlkit.check("absolute_loss")

# %% [markdown]
# Drawn together, they show two attitudes. To the absolute loss, one error of 10 is as bad as ten
# errors of 1. To the squared loss it is as bad as a hundred, so a model trained on it will give up
# a great deal to avoid one large miss.
#
# These are not the only choices. The Huber loss is a parabola near zero and straight further out.
# The pinball loss is lopsided, for when too low costs more than too high, as it does when you
# stock a pharmacy. For that one, the order of $y$ and $\hat y$ matters.


# %%
def compare_losses():
    y_hat = np.linspace(-3, 3, 121)
    y = np.zeros_like(y_hat)
    yours = [("squared", squared_loss), ("absolute", absolute_loss)]
    others = [("Huber", models.huber(1.0)), ("pinball", models.pinball(0.9))]
    return [
        Panel(
            title,
            "prediction (the label is 0)",
            "loss",
            [Series(name, y_hat, loss(y, y_hat)) for name, loss in losses],
            y_range=(0, 5),
        )
        for title, losses in [("Your two losses", yours), ("Two more", others)]
    ]


mlkit.show(compare_losses)

# %% [markdown]
# ## 3. When the label is a class
#
# Suppose now that the label names a class: 0 for a flat, 1 for a house, 2 for a boat. The numbers
# are only names. Calling a flat a boat is not twice as wrong as calling it a house, so subtracting
# labels means nothing. The plainest loss just counts mistakes:
#
# $$\ell_{0\text{-}1}(y, \hat y) = \begin{cases} 0 & \text{if } \hat y = y \\
#   1 & \text{otherwise.} \end{cases}$$
#
# ### Exercise: `zero_one_loss` ({points:zero_one_loss})


# %%
def zero_one_loss(y: np.ndarray, y_hat: np.ndarray) -> np.ndarray:
    """Return 1 for each sample whose labels differ, and 0 for each whose labels agree.

    y and y_hat are integer arrays of shape (n,). There may be any number of classes, named by
    any integers, and n may be 1. The result has shape (n,); floats, ints and bools are all fine.
    Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    return (y != y_hat).astype(float)
    ### END SOLUTION


# %%
mlkit.check("zero_one_loss")

# %% [markdown]
# The zero-one loss is what we often care about, but it is a poor guide. Nudge the weights and
# almost always no prediction flips, so the loss stays where it was and gives no hint of which way
# to go. The cure is to let the model predict a **probability**, which can change by a little, and
# to charge it for its surprise at the truth:
#
# $$\ell_{\log} = -\ln P(\text{the true label}).$$
#
# With two classes the model gives one number $p$, its probability for label 1. Its probability for
# label 0 is then $1 - p$, and so
#
# $$\ell_{\log}(y, p) = \begin{cases} -\ln p & \text{if } y = 1 \\
#   -\ln (1 - p) & \text{if } y = 0. \end{cases}$$
#
# A coin toss, $p = 0.5$, always costs $\ln 2 \approx 0.69$. Being 99% sure costs 0.01 when you are
# right, and 4.6 when you are wrong.
#
# ### Exercise: `log_loss` ({points:log_loss})


# %%
def log_loss(y: np.ndarray, p: np.ndarray) -> np.ndarray:
    """Return minus the natural logarithm of the probability given to each true label.

    y has shape (n,) and holds the floats 0.0 and 1.0. p has shape (n,) and holds the probability
    of label 1, from 0.001 to 0.999. n may be 1. The result has shape (n,).
    You need no guard against log(0), but clipping by, or adding, up to 1e-7 is accepted.
    Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    return -np.log(np.where(y == 1, p, 1 - p))
    ### END SOLUTION


# %%
mlkit.check("log_loss")

# %% [markdown]
# Below, a classifier draws a vertical boundary between two blobs, and grows more confident with
# distance from it. As the boundary slides, the mean zero-one loss moves in steps, with flat ground
# between them. The mean log loss slopes towards its minimum from everywhere.


# %%
def slide_the_boundary():
    X, y = data.blobs(30, classes=2, label_noise=0.05)
    boundaries = np.linspace(-2.5, 2.5, 201)
    errors, surprises = [], []
    for boundary in boundaries:
        p = np.clip(1 / (1 + np.exp(boundary - X[:, 0])), 0.001, 0.999)
        errors.append(np.mean(zero_one_loss(y, (p > 0.5).astype(int))))
        surprises.append(np.mean(log_loss(y.astype(float), p)))
    blobs = [Series(f"class {k}", X[y == k, 0], X[y == k, 1], "points") for k in (0, 1)]
    curves = [Series("zero-one", boundaries, errors), Series("log", boundaries, surprises)]
    return [
        Panel("Two classes", "feature 1", "feature 2", blobs),
        Panel("Sliding the boundary", "boundary, along feature 1", "mean loss", curves),
    ]


mlkit.show(slide_the_boundary)

# %% [markdown]
# ## 4. Many classes
#
# With more than two classes, the model gives each class $k$ a score $z_k$, called a **logit**,
# which may be any real number. The **softmax** turns one sample's logits into probabilities, by
# making them positive and scaling them to add up to 1:
#
# $$P(k) = \frac{e^{z_k}}{\sum_j e^{z_j}}.$$
#
# The loss is the same surprise as before, and goes by the name **cross-entropy**:
#
# $$\ell(y, z) = -\ln P(y) = \ln \sum_j e^{z_j} \; - \; z_y.$$
#
# That is correct on paper, and breaks on a computer. A float cannot hold $e^{710}$, and rounds
# $e^{-746}$ to zero, yet for logits $(1000, 0)$ the loss is a perfectly ordinary 0 or 1000. Two
# observations rescue it.
#
# 1. Adding one constant to all of a sample's logits changes none of its probabilities: the factor
#    cancels from the top and bottom of the softmax. So shift each sample's logits until their
#    largest is 0. Nothing can overflow then, and the sum is at least 1.
# 2. A tiny probability can still round to 0, and its logarithm is then lost. The right-hand form
#    above never computes the probability at all.
#
# ### Exercise: `softmax_cross_entropy` ({points:softmax_cross_entropy})


# %%
def softmax_cross_entropy(y: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """Return minus the natural logarithm of the softmax probability of each true label.

    logits has shape (n, classes). y is an integer array of shape (n,), with values from 0 to
    classes - 1; some classes may not occur in it. n may be 1. The result has shape (n,).
    It must be accurate for all logits from -1000 to 1000. Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    shifted = logits - logits.max(axis=1, keepdims=True)
    return np.log(np.exp(shifted).sum(axis=1)) - shifted[np.arange(len(y)), y]
    ### END SOLUTION


# %%
mlkit.check("softmax_cross_entropy")

# %% [markdown]
# Multiplying all the logits by one factor changes no predicted class, only the confidence. The
# zero-one loss cannot see it. Cross-entropy can: it rewards confidence up to the point that the
# model has earned, and punishes it beyond, the more so when some labels are wrong.


# %%
def turn_up_the_confidence():
    factors = np.logspace(-2, 2, 41)
    curves = []
    for noise in (0.0, 0.2):
        X, y = data.blobs(300, classes=3, label_noise=noise)
        logits = X @ data.blob_centres(3).T
        losses = [np.mean(softmax_cross_entropy(y, factor * logits)) for factor in factors]
        curves.append(Series(f"{noise:.0%} of labels wrong", factors, losses))
    return Panel(
        "Confidence has a best level",
        "factor on the logits",
        "mean cross-entropy",
        curves,
        log_x=True,
        log_y=True,
    )


mlkit.show(turn_up_the_confidence)

# %% [markdown]
# ## 5. From loss to risk
#
# A loss judges one prediction. To judge a model we would like its **risk**: the loss to expect on
# a home that we have not seen. We cannot compute that, but we can average over the homes that we
# have. This is the **empirical risk**,
#
# $$J(w, b) = \frac 1 n \sum_{i=1}^n \ell(y_i, \hat y_i), \qquad \hat y = Xw + b.$$
#
# Notice what it is a function of. The data are fixed, and the weights vary. Training a model means
# finding the $w$ and $b$ at which $J$ is least. With the squared loss, $J$ is called the **mean
# squared error**.
#
# In Python a function is a value like any other, so one `empirical_risk` serves every loss.
#
# ### Exercise: `empirical_risk` ({points:empirical_risk})


# %%
def empirical_risk(loss: Callable, X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> float:
    """Return the mean loss of the linear model (w, b) on the samples X, y, as one number.

    loss(y, y_hat) takes the labels first and the predictions second, and returns one loss for each
    sample. It may be any such function, symmetric or not. You may call it on all the samples at
    once, or on one at a time.
    X has shape (n, d), y (n,) and w (d,). n and d may be 1. Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    return float(np.mean(loss(y, predict(X, w, b))))
    ### END SOLUTION


# %%
mlkit.check("empirical_risk")

# %% [markdown]
# ### Experiment: where the risk is least ({points:risk_minimum})
#
# Experiments need no new code. They run your functions and draw what happens, and earn their point
# when the expected behaviour appears.
#
# Take one feature and no bias, so that the model is $\hat y = \theta x$ and the risk is a curve
# over the single weight $\theta$. With just one sample, $x = 1$ and $y = 2$, you can work it out
# by hand: $J(\theta) = (2 - \theta)^2$, a parabola that touches zero at $\theta = 2$.
#
# Then take a hundred noisy samples around a line of slope 50. An average of parabolas is again a
# parabola. Before you run the cell, predict: will this one touch zero?


# %%
def risk_minimum(thetas, X, y, slopes):
    def risks(X, y, weights):
        return [empirical_risk(squared_loss, X, y, np.array([weight]), 0.0) for weight in weights]

    return {
        "one sample": risks(np.array([[1.0]]), np.array([2.0]), thetas),
        "noisy line": risks(X, y, slopes),
    }


mlkit.experiment(risk_minimum)

# %% [markdown]
# It does not. No line passes through all the points, and the height that is left at the bottom is
# about the variance of the noise, $50^2$. The minimum is also near 50 without being on it: the
# empirical risk knows only these hundred samples.
#
# ### Experiment: one bad label ({points:outlier})
#
# Now someone's finger slips, and 2,000 is added to the label of the right-most sample. We find the
# best slope under each loss, before and after.


# %%
def outlier(X, y, y_corrupted, slopes):
    def risks(loss, labels):
        return [empirical_risk(loss, X, labels, np.array([slope]), 0.0) for slope in slopes]

    return {
        "squared, clean": risks(squared_loss, y),
        "squared, corrupted": risks(squared_loss, y_corrupted),
        "absolute, clean": risks(absolute_loss, y),
        "absolute, corrupted": risks(absolute_loss, y_corrupted),
    }


mlkit.experiment(outlier)

# %% [markdown]
# One sample in a hundred has dragged the squared-loss line away from the other ninety-nine, while
# the absolute-loss line has barely noticed. Choosing a loss is choosing which errors to take
# seriously.
#
# ## 6. Questions
#
# A person marks these. Three or four sentences each are enough.

# %% [markdown]
# **Question 1.** Why does the corrupted label move the squared-loss minimum so much further than
# the absolute-loss one? What would happen to each if 20,000 had been added, and not 2,000?

# %% [markdown] question="why_outliers_pull" points=2
# BEGIN SOLUTION
# At the minimum, the pulls of all the samples balance, and a sample pulls as hard as its loss is
# steep. The slope of the squared loss grows in proportion to the error, so one huge error outweighs
# many small ones. The slope of the absolute loss has the same size for every error, so the outlier
# counts as just one more point above the line. With 20,000 the squared-loss minimum would move ten
# times as far, and the absolute-loss minimum would stay where it is now.
# END SOLUTION
# BEGIN MARK SCHEME
# - 1 point: a sample's influence grows with its error under the squared loss, and is bounded under
#   the absolute loss. An argument from the mean and the median counts too.
# - 1 point: the squared-loss shift grows (tenfold), and the absolute-loss shift does not.
# END MARK SCHEME

# %% [markdown]
# **Question 2.** Two classifiers get the same samples right, so their zero-one losses are equal,
# yet one has a far higher log loss. How can that be? And why do we train on the log loss, even when
# we only care about the number of mistakes?

# %% [markdown] question="why_log_loss" points=2
# BEGIN SOLUTION
# The zero-one loss sees only which side of 0.5 a probability is on, while the log loss also sees
# confidence. The second classifier may be very sure of its wrong answers, or barely sure of its
# right ones. We train on the log loss because it changes smoothly with the weights, so its slope
# says which way to move. The zero-one loss is flat almost everywhere, and says nothing.
# END SOLUTION
# BEGIN MARK SCHEME
# - 1 point: the classifiers differ in confidence, which only the log loss measures.
# - 1 point: the zero-one loss is flat or has no useful gradient, and the log loss has one.
# END MARK SCHEME

# %% [markdown]
# ## What to hand in
#
# You now have a model, a loss and a risk. The next lesson minimises that risk, and finds that it
# can be minimised too well.
#
# Restart the kernel and run every cell, so that you see what the grader will see. Then save, and
# hand in this notebook.

# %%
mlkit.finish()
