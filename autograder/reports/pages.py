"""The template engine, with the filters that every page shares."""

import functools
import re
from datetime import datetime
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from autograder.console import printable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


def render(template: str, **values: Any) -> str:
    return printable(_environment().get_template(template).render(values))


@functools.cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("autograder.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=_with_plain_line_ends,
    )
    environment.filters.update(
        number=_number, counted=_counted, moment=_moment, with_code=_with_code, markdown=_markdown
    )
    return environment


def _with_plain_line_ends(value: object) -> object:
    return value.replace("\r\n", "\n") if type(value) is str else value


def _number(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def _counted(value: float, noun: str) -> str:
    return f"{_number(value)} {noun}{'' if value == 1 else 's'}"


def _moment(time: datetime) -> str:
    seconds = f":{time:%S}" if time.second else ""
    return f"{time:%a} {time.day} {time:%b %Y, %H:%M}{seconds} {time:%Z}".strip()


def _with_code(text: str) -> Markup:
    """Backticks become code. Nothing else is markup, as a hint can quote a student's text."""
    parts = re.split(r"`([^`\n]+)`", text)
    return Markup().join(
        Markup("<code>{}</code>").format(part) if place % 2 else part
        for place, part in enumerate(parts)
    )


@functools.lru_cache(maxsize=64)
def _markdown(text: str) -> Markup:
    """For the lesson's own text only."""
    return Markup(_markdown_parser().render(text))


@functools.cache
def _markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    parser.use(dollarmath_plugin, renderer=_mathml, double_inline=True, allow_digits=False)
    parser.core.ruler.push("headings", _demote_headings)
    return parser


def _demote_headings(state: Any) -> None:
    """A question's own heading must sit under the page's."""
    for token in state.tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h4"


def _mathml(tex: str, options: dict[str, Any]) -> str:
    """Browsers lay out MathML themselves, so formulas need no script."""
    from latex2mathml.converter import convert

    display = "block" if options["display_mode"] else "inline"
    try:
        # The converter would pass a `<` inside `\text` through as markup.
        return str(convert(tex.replace("<", r"\lt "), display=display))
    except Exception:  # its errors share no base class
        return Markup("<code>{}</code>").format(tex)
