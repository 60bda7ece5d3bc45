# %% [markdown]
# # Stochastic gradient descent
#
# Least squares has a formula for its best weights. Almost no other model does. What nearly every
# model has is a slope: wherever the weights are, we can work out which way the risk falls, and take
# a small step that way. In this lesson you build that method from its parts in NumPy, then write it
# once more in PyTorch, where the same few lines train any network. With it you will watch a model
# fit, underfit and overfit, and learn to tell which from the loss curves alone.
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
import numpy as np
import torch

from mlkit import data, networks
from mlkit.plots import Panel, Series

# %% [markdown]
# ## 1. Which way is down?
#
# The model is again $\hat y = Xw + b$, with $X$ of shape `(n, d)`. Call $r_i = \hat y_i - y_i$ the
# **residual** of row $i$: it is positive when the prediction is too high. The risk to minimise is
# the mean squared error,
#
# $$J(w, b) = \frac 1 n \sum_{i=1}^n r_i^2.$$
#
# Raise the weight $w_j$ by a little, and each residual rises $x_{ij}$ times as much. Raise the bias,
# and each residual rises by just as much. The slope of $r^2$ is $2r$, so by the chain rule
#
# $$\frac{\partial J}{\partial w_j} = \frac 2 n \sum_{i=1}^n r_i \, x_{ij}, \qquad
#   \frac{\partial J}{\partial b} = \frac 2 n \sum_{i=1}^n r_i.$$
#
# Together these slopes are the **gradient**. It points the way in which $J$ *rises* fastest. Try it
# by hand on the single sample $x = 3$, $y = 1$, at $w = 1$ and $b = 0$: the residual is 2, so the
# slopes are 12 and 4. Both are positive, as they should be when the prediction is too high.
#
# ### Exercise: `mse_gradient` ({points:mse_gradient})


# %%
def mse_gradient(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> tuple[np.ndarray, float]:
    """Return (grad_w, grad_b), the gradient of the mean squared error at (w, b).

    X has shape (n, d), y (n,) and w (d,). n and d may be 1.
    grad_w has shape (d,) and grad_b is one number. Leave the arguments unchanged.
    """
    ### BEGIN SOLUTION
    residuals = X @ w + b - y
    return 2 * X.T @ residuals / len(y), 2 * residuals.mean()
    ### END SOLUTION


# %%
mlkit.check("mse_gradient")

# %% [markdown]
# Below, the risk of a noisy line is drawn against its one weight. At three places, a short straight
# line has the slope that your function reports. Each should just touch the curve. Comparing a
# gradient with the function that it came from is the first thing to do when training misbehaves.


# %%
def touch_the_curve():
    X, y = data.noisy_line()

    def risk(weight):
        return np.var(y - weight * X[:, 0]) + np.mean(y - weight * X[:, 0]) ** 2

    weights, reach = np.linspace(-30, 130, 81), np.array([-18, 18])
    curves = [Series("risk", weights, [risk(weight) for weight in weights])]
    for weight in (0.0, 50.0, 95.0):
        (slope,), _ = mse_gradient(X, y, np.array([weight]), 0.0)
        tangent = risk(weight) + float(slope) * reach
        curves.append(Series(f"slope {slope:.0f}", weight + reach, tangent, "dashed"))
    return Panel("The gradient is the slope of the risk", "weight", "mean squared error", curves)


mlkit.show(touch_the_curve)

# %% [markdown]
# ## 2. A few rows at a time
#
# The gradient is a mean over the rows, and a mean can be estimated from a sample. With a million
# rows, thirty of them chosen at random point roughly the right way, for a tiny share of the work.
# Many rough steps get further than one exact step. Such a sample is a **minibatch**, and the chance
# in choosing it is what makes the method **stochastic**.
#
# We could draw each batch afresh, but then some rows would come up twice before others came up at
# all. It is better to deal them like cards: shuffle all the row numbers, then cut the pack into
# batches. One pass through the pack is an **epoch**. Seven rows in batches of three might give
#
# $$(4, 0, 6), \quad (2, 5, 1), \quad (3).$$
#
# The last batch is short, and it still counts. The shuffle matters because data often arrive
# sorted, by date or by price, and a run of neighbouring rows is then no fair sample.
#
# Randomness comes from the argument `rng`, a `numpy.random.Generator`. Whoever calls your function
# chooses the seed, and so can repeat a run or vary it. Look up its methods `permutation` and
# `shuffle`.
#
# ### Exercise: `minibatches` ({points:minibatches})


# %%
def minibatches(n: int, batch_size: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Return one epoch of batches, each a flat array of integer row numbers.

    Each of the rows 0 to n - 1 appears exactly once. Read from the first batch to the last, the
    rows are in random order, with every order equally likely: do not sort them afterwards.
    Every batch has batch_size rows, except that the last may be short. None is empty.
    n is at least 2. batch_size is at least 1, and if it exceeds n there is one shuffled batch.
    Draw from rng itself, in any way, so that the next call with it gives another epoch. Use no
    global generator and no seed of your own.
    """
    ### BEGIN SOLUTION
    order = rng.permutation(n)
    return [order[start : start + batch_size] for start in range(0, n, batch_size)]
    ### END SOLUTION


# %%
mlkit.check("minibatches")

# %% [markdown]
# How rough is a batch's gradient? Each dot below is one batch's estimate, always at $w = b = 0$.
# The clouds share a centre, the gradient of all the rows, so small batches are right on average.
# But sixteen times the rows make a cloud only four times narrower: the work grows faster than the
# accuracy.


# %%
def scatter_the_gradients():
    X, y = data.noisy_line(3200)

    def gradient(rows):
        (grad_w,), grad_b = mse_gradient(X[rows], y[rows], np.zeros(1), 0.0)
        return float(grad_w), float(grad_b)

    clouds = []
    for size in (4, 64, 3200):
        batches = list(minibatches(len(y), size, np.random.default_rng(0)))[:150]
        estimates = np.array([gradient(np.asarray(list(rows))) for rows in batches])
        clouds.append(Series(f"{size} rows", *estimates.T, "points"))
    return Panel("Gradients from minibatches", "slope along w", "slope along b", clouds)


mlkit.show(scatter_the_gradients)

# %% [markdown]
# ## 3. One step
#
# To go down, step against the gradient. The **learning rate** $\eta$ (`lr` in code) says how far.
# We also bring back the L2 penalty, so the objective is $J + \frac \lambda 2 \|w\|_2^2$. The
# penalty's slope along $w$ is $\lambda w$. The bias is not penalised. One step is therefore
#
# $$w_{\text{new}} = w - \eta \left( \frac{\partial J}{\partial w} + \lambda w \right), \qquad
#   b_{\text{new}} = b - \eta \, \frac{\partial J}{\partial b}.$$
#
# Everything on the right is taken at the *old* $w$ and $b$. Gather the terms in $w$, and you see
# that each step multiplies the weights by $1 - \eta\lambda$, whatever the data say. That is why the
# L2 penalty also goes by the name **weight decay**.
#
# ### Exercise: `sgd_step` ({points:sgd_step})


# %%
def sgd_step(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lr: float, lam: float
) -> tuple[np.ndarray, float]:
    """Return the new (w, b) after one step on mean squared error + (lam / 2) * sum of w².

    X (n, d) and y (n,) are one batch: use all its rows. n and d may be 1. lr > 0 and lam >= 0.
    Take both gradients at the old (w, b). b is not penalised.
    The new w has shape (d,) and the new b is one number. Leave the arguments unchanged, w too.
    """
    ### BEGIN SOLUTION
    grad_w, grad_b = mse_gradient(X, y, w, b)
    # The conversions let this work with whichever containers mse_gradient returns.
    return w - lr * (np.fromiter(grad_w, float) + lam * w), b - lr * float(grad_b)
    ### END SOLUTION


# %%
mlkit.check("sgd_step")

# %% [markdown]
# The learning rate is the setting that most often goes wrong. Too small, and the weights creep.
# Larger, and they overshoot the minimum, but land nearer than they started. Larger still, and each
# step lands further up the opposite slope than the last, so the run **diverges**. The steeper the
# bowl, the sooner that happens, and large features make steep bowls.


# %%
def try_learning_rates():
    X, y = data.noisy_line()
    paths = []
    for lr in (0.03, 0.3, 0.85, 1.06):
        w, b, visited = np.zeros(1), 0.0, [0.0]
        for _ in range(12):
            (weight,), b = sgd_step(X, y, w, float(b), lr, 0.0)
            w = np.array([float(weight)])
            visited.append(w[0])
        paths.append(Series(f"lr = {lr}", range(13), visited, "joined"))
    return Panel("Twelve steps towards w ≈ 50", "step", "weight", paths, y_range=(-110, 170))


mlkit.show(try_learning_rates)

# %% [markdown]
# ## 4. The training loop
#
# Stochastic gradient descent, or **SGD**, puts the parts together. Start from zero weights and a
# zero bias. In each epoch, deal the rows into new batches, and take one step on each batch in turn.
# With 100 rows, batches of 10 and 20 epochs, that is 200 steps.
#
# Deal afresh in every epoch. If the order never changes, the same rows always have the last word,
# and the errors of the batches repeat when they should cancel.
#
# Two right answers may shuffle differently, and so end at different weights. The check allows for
# that: it asks whether *some* shuffle leads to your result, and whether your shuffles are fair.
#
# ### Exercise: `train_sgd` ({points:train_sgd})


# %%
def train_sgd(
    X: np.ndarray,
    y: np.ndarray,
    lr: float,
    epochs: int,
    batch_size: int,
    lam: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, float]:
    """Return (w, b) after `epochs` epochs of SGD, starting from w = 0 and b = 0.

    Each epoch shuffles the rows afresh, cuts them into batches as `minibatches` does (every row
    once, only the last batch short), and takes one step on each, as `sgd_step` does.
    Run every epoch, keep lr constant, and use the features as they are.
    X has shape (n, d) and y (n,). n is at least 2, d may be 1, and batch_size may exceed n.
    w has shape (d,) and b is one number. Leave X and y unchanged.
    Draw from rng in any way, but use no global generator and no seed of your own.
    """
    ### BEGIN SOLUTION
    w, b = np.zeros(X.shape[1]), 0.0
    for _ in range(epochs):
        for batch in minibatches(len(y), batch_size, rng):
            # The conversions let this work with whichever containers those two return.
            rows = np.fromiter(batch, int)
            w, b = sgd_step(X[rows], y[rows], np.fromiter(w, float), float(b), lr, lam)
    return w, b
    ### END SOLUTION


# %%
mlkit.check("train_sgd")

# %% [markdown]
# Here are three batch sizes at one learning rate. An epoch reads each row once whatever the size,
# but small batches take more steps in it, and arrive sooner. They never quite settle, because each
# batch pulls towards a minimum of its own. The full batch is smooth and slow.


# %%
def compare_batch_sizes():
    X, y = data.noisy_line()
    epochs, curves = range(1, 26), []
    for size in (1, 10, 100):
        fits = [
            train_sgd(X, y, 0.02, count, size, 0.0, np.random.default_rng(1)) for count in epochs
        ]
        weights = [float(weight) for (weight,), _ in fits]
        curves.append(Series(f"batches of {size}", epochs, weights, "joined"))
    return Panel("Small batches are quick and restless", "epoch", "weight", curves)


mlkit.show(compare_batch_sizes)

# %% [markdown]
# ## 5. Gradients for free
#
# You derived one gradient by hand. For a network of many layers that would be a long job, and
# PyTorch does it for you. Its **tensors** are arrays that remember how they were computed. Call
# `backward()` on a result, and the chain rule runs back through that history, and leaves a slope in
# the `.grad` of each weight.
#
# Here it finds the slope of $\theta^3$ at $\theta = 2$, which is 12. Watch the second line.


# %%
def slopes_add_up():
    theta = torch.tensor(2.0, requires_grad=True)
    for attempt in ("first", "second"):
        (theta**3).backward()
        print(f"After the {attempt} backward(), theta.grad is {theta.grad.item():g}")


mlkit.show(slopes_add_up)

# %% [markdown]
# `backward()` *adds* to whatever is in `.grad`. So each step must clear the slopes that the step
# before it left there. These are the tools that you need:
#
# | Tool | What it does |
# |---|---|
# | `model(X)` | predicts, with shape `(n, 1)` |
# | `model.parameters()` | gives all the model's weights and biases |
# | `torch.optim.SGD(parameters, lr=...)` | makes an **optimiser** for those parameters |
# | `optimiser.zero_grad()` | clears their `.grad` |
# | `optimiser.step()` | moves each one against its `.grad`, in place |
# | `torch.randperm(n)` | gives the numbers 0 to n − 1 in random order |
# | `with torch.no_grad():` | keeps no history, for when you only measure |
# | `loss.item()` | turns a tensor of one number into a float |
#
# There is one trap. The predictions have shape `(n, 1)` and the labels `(n,)`. Subtract one from
# the other and you get no error, but an `(n, n)` table of every prediction minus every label. The
# model then learns to predict the mean label. Make the two shapes equal first.
#
# This time we also record how training goes. *After* each epoch, measure the mean squared error on
# the whole training set and on the whole test set. The losses of the batches on the way will not
# do, because each belongs to weights that have since moved on. The test rows are only ever
# measured: no step is taken on them.
#
# ### Exercise: `train_torch` ({points:train_torch})


# %%
def train_torch(
    model: torch.nn.Module,
    X_train: torch.Tensor,
    y_train: torch.Tensor,
    X_test: torch.Tensor,
    y_test: torch.Tensor,
    lr: float,
    epochs: int,
    batch_size: int,
) -> tuple[list[float], list[float]]:
    """Train model in place, from the weights it has, and return (train_losses, test_losses).

    Each epoch shuffles the training rows afresh, cuts them into batches as `minibatches` does
    (every row once, only the last batch short), and takes one step on each batch's mean squared
    error. Use plain SGD: a constant lr, no momentum, no weight decay and no clipping.
    Each list has one number for each epoch: the mean squared error on that whole set, measured
    after the epoch's last step.
    model is any module that maps (n, d) to (n, 1), linear or not. It arrives with no gradients,
    and has no dropout or batch normalisation. The tensors are float32: each X is (n, d) and each
    y is (n,). The sets may differ in size, and batch_size may exceed n.
    Shuffle with any generator, such as torch's global one, but set no seed: each call must shuffle
    differently. Leave the four tensors unchanged.
    """

    ### BEGIN SOLUTION
    def loss(X, y):
        return ((model(X)[:, 0] - y) ** 2).mean()

    optimiser = torch.optim.SGD(model.parameters(), lr=lr)
    train_losses, test_losses = [], []
    for _ in range(epochs):
        for rows in torch.randperm(len(y_train)).split(batch_size):
            optimiser.zero_grad()
            loss(X_train[rows], y_train[rows]).backward()
            optimiser.step()
        with torch.no_grad():
            train_losses.append(loss(X_train, y_train).item())
            test_losses.append(loss(X_test, y_test).item())
    return train_losses, test_losses
    ### END SOLUTION


# %%
mlkit.check("train_torch")

# %% [markdown]
# ## 6. Three ways for a fit to end
#
# Experiments need no new code. They run your `train_torch` and draw what happens, and earn their
# point when the expected behaviour appears. All three use data from the cubic
#
# $$y = 1.2x - 3.4x^2 + 5.6x^3 + 5 + \varepsilon,$$
#
# where $x$ is standard normal and the noise $\varepsilon$ has a standard deviation of 0.01. There
# are 100 test rows. The model is one linear layer on the first few powers of $x$, and it trains for
# 100 epochs from the small random weights in `start`. Only the features and the number of training
# rows change. The losses span many powers of ten, so they go on a log axis.


# %%
def fit_powers(degree, x_train, y_train, x_test, y_test, start):
    def tensors(x, y):
        features = np.column_stack([x, x**2, x**3])
        return networks.tensor(features[:, :degree]), networks.tensor(y)

    model = networks.linear(start[:degree])
    train, test = tensors(x_train, y_train), tensors(x_test, y_test)
    train_losses, test_losses = train_torch(model, *train, *test, 0.01, 100, min(10, len(y_train)))
    return {"train": train_losses, "test": test_losses, "w": model.weight[0], "b": model.bias[0]}


# %% [markdown]
# ### Experiment: a good fit ({points:good_fit})
#
# With the features $x$, $x^2$ and $x^3$ the model can be exactly right, and 100 training rows are
# plenty for four numbers. Before you run the cell, predict: how low can the losses go?


# %%
def good_fit(x_train, y_train, x_test, y_test, start):
    return fit_powers(3, x_train, y_train, x_test, y_test, start)


mlkit.experiment(good_fit)

# %% [markdown]
# The two losses fall together towards $0.01^2 = 10^{-4}$, the variance of the noise, which no model
# can predict. The weights are those that made the data.
#
# ### Experiment: too simple a model ({points:underfit})
#
# Now the model sees $x$ alone, so it can only draw a straight line.


# %%
def underfit(x_train, y_train, x_test, y_test, start):
    return fit_powers(1, x_train, y_train, x_test, y_test, start)


mlkit.experiment(underfit)

# %% [markdown]
# This is **underfitting**, and its mark is a *training* loss that levels off high. SGD has done its
# job: this is about the best line there is. The fault lies in the family of models.
#
# ### Experiment: too little data ({points:overfit})
#
# The model gets its three features back, but only two training rows.


# %%
def overfit(x_train, y_train, x_test, y_test, start):
    return fit_powers(3, x_train, y_train, x_test, y_test, start)


mlkit.experiment(overfit)

# %% [markdown]
# This is **overfitting**, and its mark is the *gap*. Countless cubics pass through two points, and
# the training loss cannot tell the true one from the rest. The model is the very one that fitted so
# well above: whether a model is too flexible depends on how much data it has.
#
# ## 7. Beyond linear models (not graded)
#
# We cured the underfit by handing the model $x^2$ and $x^3$, which we could do only because we knew
# the answer. A **multilayer perceptron** learns its own features. It stacks linear layers, with a
# bend between each and the next, called the **activation**; without the bends the stack would be
# one linear layer again. Its **depth** is the number of hidden layers, and its **width** the number
# of units in each.
#
# Your `train_torch` never asked what was inside the model, so it trains these as it stands. Depth,
# width and activation are choices like the degree of a polynomial, and we make them the same way:
# compare on validation rows, and use the test rows once, for the winner. Add candidates of your
# own. Is bigger always better?


# %%
def choose_a_network():
    def rows(n, seed):
        x, y = data.cubic(n, label_noise=0.5, seed=seed)
        return networks.tensor(x[:, None]), networks.tensor(y)

    train, validation, (X_test, y_test) = rows(100, 1), rows(100, 2), rows(200, 3)
    candidates = [(0, 0, "tanh"), (1, 2, "tanh"), (1, 16, "sigmoid"), (2, 16, "relu")]
    models, losses = {}, {}
    for depth, width, activation in candidates:
        name = f"{depth} × {width}, {activation}" if depth else "linear"
        models[name] = networks.perceptron(1, depth, width, activation)
        _, history = train_torch(models[name], *train, *validation, 0.02, 80, 20)
        losses[name] = [torch.as_tensor(loss).item() for loss in history]
    best = min(losses, key=lambda name: losses[name][-1])
    grid = torch.linspace(-1, 1, 101)
    with torch.no_grad():
        test_error = torch.dist(models[best](X_test)[:, 0], y_test) ** 2 / len(y_test)
        fit = Series(best, grid, models[best](grid[:, None]), colour=list(models).index(best))
    print(f"Chosen: {best}. Its test error is {test_error:.2f}; the noise alone accounts for 0.25.")
    curves = [Series(name, range(1, len(loss) + 1), loss) for name, loss in losses.items()]
    points = Series("test rows", X_test, y_test, "points", colour=5)
    return [
        Panel("Depth × width, activation", "epoch", "validation loss", curves, log_y=True),
        Panel("The chosen network, given x alone", "x", "y", [points, fit]),
    ]


mlkit.show(choose_a_network)

# %% [markdown]
# ## 8. Questions
#
# A person marks these. Three or four sentences each are enough.

# %% [markdown]
# **Question 1.** The `underfit` and `overfit` runs both end with a high test loss. How would you
# tell them apart from their loss curves alone? For each, say whether more training rows would help,
# and why.

# %% [markdown] question="reading_loss_curves" points=2
# BEGIN SOLUTION
# Look at the training loss. In the underfit run it levels off high, not far from the test loss,
# while in the overfit run it becomes small and leaves a wide gap. More rows would not help the
# underfit model, because no straight line follows a cubic: it needs more features. They would cure
# the overfit one, because they rule out the wrong cubics that pass through the two points.
# END SOLUTION
# BEGIN MARK SCHEME
# - 1 point: underfitting shows as a high training loss, and overfitting as a low training loss with
#   a large gap to the test loss.
# - 1 point: more rows help only the overfit model, with a reason for at least one of the two.
# END MARK SCHEME

# %% [markdown]
# **Question 2.** Look again at the three batch sizes in section 4. With batches of 1 the weight
# keeps jumping about long after it has arrived, while with batches of 100 its path is perfectly
# smooth. Explain both. Without changing the batch size, how could you calm the jumps, and at what
# cost?

# %% [markdown] question="why_sgd_jitters" points=2
# BEGIN SOLUTION
# A single noisy row does not lie on the best line, so its gradient is not zero even at the overall
# minimum, and each step knocks the weight in a random direction. A batch of 100 is the whole set,
# so every gradient is exact and the shuffle changes nothing. A smaller learning rate makes each
# knock smaller. It also makes less progress in each step, so training takes more epochs, unless
# the rate starts large and shrinks later.
# END SOLUTION
# BEGIN MARK SCHEME
# - 1 point: the jumps come from estimating the gradient on random rows, and the full batch has none
#   because its gradient is exact.
# - 1 point: a smaller or decaying learning rate (or averaging the weights), with its cost: slower
#   progress, or one more setting to tune.
# END MARK SCHEME

# %% [markdown]
# ## What to hand in
#
# Predict, measure the loss, find its gradient, take a step: far larger models than these are
# trained by the loop that you have just written.
#
# Restart the kernel and run every cell, so that you see what the grader will see. Then save, and
# hand in this notebook.

# %%
mlkit.finish()
