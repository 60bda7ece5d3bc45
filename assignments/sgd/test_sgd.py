"""Run `pytest` in this folder to check the notebook as it was last saved."""

from mlkit.testing import notebook, test_exercise  # noqa: F401
