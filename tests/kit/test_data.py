"""The generators that students are handed."""

import numpy as np
import pytest

from autograder.kit import data

GENERATORS = [data.houses, data.noisy_line, data.cubic, data.sparse_linear, data.blobs]


@pytest.mark.parametrize("generate", GENERATORS)
def test_the_seed_settles_the_data(generate):
    (X, y), (same, _), (other, _) = (generate(17, seed=seed) for seed in (1, 1, 2))
    assert len(X) == len(y) == 17
    assert np.array_equal(X, same)
    assert not np.array_equal(X, other)


@pytest.mark.parametrize("generate", GENERATORS)
def test_each_noise_disturbs_only_its_own_side(generate):
    X, y = generate(label_noise=0)
    X_noisy, y_same = generate(label_noise=0, feature_noise=0.5)
    X_same, y_noisy = generate(label_noise=0.5)
    assert np.array_equal(y, y_same) and not np.array_equal(X, X_noisy)
    assert np.array_equal(X, X_same) and not np.array_equal(y, y_noisy)
