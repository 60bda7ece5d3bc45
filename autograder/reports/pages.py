"""The template engine, with the filters that every page shares."""

import functools
import re
from datetime import datetime
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from autograder.console import printable
from autograder.reports.typesetting import typeset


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
        number=_number, counted=_counted, moment=_moment, with_code=_with_code, typeset=typeset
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
