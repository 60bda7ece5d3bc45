"""Small torch models whose starting weights are fixed, so that a run can be repeated.

Each maps a float32 tensor of shape (n, d) to one of shape (n, 1).
"""

import itertools
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import ArrayLike

ACTIVATIONS = {"relu": torch.nn.ReLU, "sigmoid": torch.nn.Sigmoid, "tanh": torch.nn.Tanh}


def tensor(values: ArrayLike) -> torch.Tensor:
    """A float32 copy of the values."""
    return torch.from_numpy(np.array(values, dtype=np.float32))


def linear(weights: ArrayLike, bias: ArrayLike = 0.0) -> torch.nn.Linear:
    """A linear layer. `weights` is (d,) for one output, or has a row for each output."""
    table = tensor(np.atleast_2d(weights))
    layer = torch.nn.Linear(table.shape[1], table.shape[0])
    layer.weight.detach().copy_(table)
    layer.bias.detach().copy_(tensor(bias))
    return layer


def stack(weights: Sequence[ArrayLike], activation: str = "tanh") -> torch.nn.Sequential:
    """One linear layer for each table of weights, with the activation between them."""
    if activation not in ACTIVATIONS:
        raise ValueError(f"activation must be one of {', '.join(ACTIVATIONS)}, not {activation!r}")
    layers = [part for table in weights for part in (linear(table), ACTIVATIONS[activation]())]
    return torch.nn.Sequential(*layers[:-1])


def perceptron(
    features: int, depth: int, width: int, activation: str = "tanh", *, seed: int = 0
) -> torch.nn.Sequential:
    """A network with `depth` hidden layers of `width` units. With depth 0 it is a linear model.

    The weights are random, and smaller where a unit has more inputs to add up.
    """
    rng = np.random.default_rng(seed)
    shapes = itertools.pairwise([features, *[width] * depth, 1])
    return stack([rng.normal(0, ins**-0.5, (outs, ins)) for ins, outs in shapes], activation)
