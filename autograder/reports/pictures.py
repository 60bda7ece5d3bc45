"""Draws an experiment's panels as images that a page can hold inline."""

import base64
import functools
import io
import json
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from autograder.kit import plots

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

CACHED_PANELS = 512  # about 15 MB. Right answers draw alike, so most panels are drawn once.
_SETTINGS: Any = {
    "svg.fonttype": "none",  # text as text: smaller, and quicker to write than outlines
    "svg.hashsalt": "feedback",  # the same results give the same page, byte for byte
}
_NO_METADATA = dict.fromkeys(("Date", "Creator", "Format", "Type"))


@dataclass(frozen=True)
class Picture:
    address: str  # a data: URI
    description: str


@functools.lru_cache(maxsize=32)
def pictures(figure: str) -> tuple[Picture, ...]:
    """One for each panel, so that they can stack on a narrow screen."""
    drawn = (_picture(json.dumps([panel])) for panel in json.loads(figure or "[]"))
    return tuple(picture for picture in drawn if picture)


@functools.lru_cache(maxsize=CACHED_PANELS)
def _picture(text: str) -> Picture | None:
    import matplotlib

    [panel] = plots.from_text(text)
    image = io.BytesIO()
    try:
        with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            figure = _canvas()
            plots.draw_panel(_wiped(figure.axes[0]), panel)
            figure.savefig(image, format="svg", metadata=_NO_METADATA)
    except (ValueError, OverflowError):  # results too odd to draw must not cost the whole page
        _canvas.cache_clear()
        return None
    encoded = base64.b64encode(image.getvalue()).decode()
    return Picture(f"data:image/svg+xml;base64,{encoded}", _description(panel))


@functools.cache
def _canvas() -> "Figure":
    """Making axes and their ticks takes as long as drawing them, so one set serves every panel."""
    return plots.draw([plots.Panel("", "", "", [])])


def _wiped(axes: "Axes") -> "Axes":
    for artist in (*axes.lines, *axes.collections, *axes.patches, axes.get_legend()):
        if artist:
            artist.remove()
    axes.containers.clear()
    axes.relim()
    axes.set(xscale="linear", yscale="linear")
    axes.set_xlim(0, 1, auto=True)
    axes.set_ylim(0, 1, auto=True)
    return axes


def _description(panel: plots.Panel) -> str:
    sentences = [f"{panel.title}: {panel.y_label} against {panel.x_label}."]
    for series in panel.series:
        xs, ys = plots.drawable(series.x), plots.drawable(series.y)
        label = series.label or "The curve"
        if series.style == "rule":
            sentences.append(f"{label}: marked at {', '.join(f'{x:.3g}' for x in xs[:5])}.")
        elif series.style == "points":
            sentences.append(f"{series.label or 'Data'}: {len(xs)} points.")
        elif len(values := ys[ys == ys]):
            sentences.append(
                f"{label}: starts at {values[0]:.3g}, ends at {values[-1]:.3g}, "
                f"lowest {values.min():.3g}."
            )
    return " ".join(sentences)
