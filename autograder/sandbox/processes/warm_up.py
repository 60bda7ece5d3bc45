"""Imports libraries before a child is forked, so that no student's time goes on importing them."""

import contextlib
import functools
import importlib
import os
import re
import sys
from collections.abc import Iterable
from typing import Any

# A library always loads with the same parts, so that it looks the same to every student.
# The names are fixed here because the fork server is not confined.
_PARTS = {
    "matplotlib": ("pyplot", "backends.backend_agg"),
    "pandas": (),
    "scipy": ("linalg", "optimize", "special"),
    "sklearn": ("linear_model", "metrics", "model_selection", "pipeline", "preprocessing"),
    "torch": ("utils.data",),
}
_IMPORT = re.compile(
    r"(?m)(?:^|[;:])[ \t]*(?:import[ \t]([^\n#;]{1,200})|from[ \t]+([\w.]+)[ \t]+import|%(pylab))"
)
_ALSO = {"pylab": "matplotlib", "seaborn": "matplotlib", "mpl_toolkits": "matplotlib"}
_warm: set[str] = set()


def libraries_in(texts: Iterable[str]) -> list[str]:
    """The slow libraries that this code seems to import. A wrong guess costs only time."""
    imports = " ".join("".join(parts) for text in texts for parts in _IMPORT.findall(text))
    names = {_ALSO.get(name, name) for name in re.findall(r"(?<![\w.])\w+", imports)}
    return [name for name in _PARTS if name in names]


def warm(libraries: Iterable[str], font_cache: str) -> None:
    """One that is missing or broken is left for the student's own import to report."""
    for name in libraries:
        if name in _warm:
            continue
        _warm.add(name)
        os.environ["MPLCONFIGDIR"] = font_cache
        with contextlib.suppress(Exception):
            importlib.import_module(name)
            for part in _PARTS.get(name, ()):
                importlib.import_module(f"{name}.{part}")
            if name == "torch":
                _keep_to_one_process(sys.modules[name])
            elif name == "sklearn":  # looks up its thread pools, once, where a child may not
                sys.modules[name].metrics.pairwise_distances_argmin([[0.0]], [[0.0]])
        del os.environ["MPLCONFIGDIR"]


def warm_training() -> None:
    """torch imports much of itself only at the first step of an optimiser."""
    import torch

    model = torch.nn.Linear(1, 1)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.1)
    rows = torch.utils.data.TensorDataset(torch.zeros(2, 1), torch.zeros(2, 1))
    for x, y in torch.utils.data.DataLoader(rows, batch_size=2, shuffle=True):
        optimiser.zero_grad()
        torch.nn.functional.mse_loss(model(x), y).backward()
        optimiser.step()


def _keep_to_one_process(torch: Any) -> None:
    """A DataLoader's workers could not start here, and it gives the same batches without them."""
    torch.set_num_threads(1)  # with more, a forked child hangs
    initialise = torch.utils.data.DataLoader.__init__

    @functools.wraps(initialise)
    def without_workers(loader: Any, *args: Any, **kwargs: Any) -> None:
        initialise(loader, *args, **kwargs)
        vars(loader).update(num_workers=0, persistent_workers=False, timeout=0)

    torch.utils.data.DataLoader.__init__ = without_workers
