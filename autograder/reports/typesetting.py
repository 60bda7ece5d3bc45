"""Sets Markdown and TeX as HTML that can do nothing, whoever wrote them."""

import functools
import re
from typing import TYPE_CHECKING, Any
from xml.etree import ElementTree

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

PASTED = re.compile(r"!\[[^\[\]]{0,200}\]\((?:attachment|data):[^()]*\)")  # a picture
LONGEST_FORMULA = 2000
_LAYOUT = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness"),
    *("mathvariant", "maxsize", "minsize", "scriptlevel", "stretchy"),
}


@functools.lru_cache(maxsize=64)
def typeset(text: str, *, keep_lines: bool = True) -> Markup:
    """HTML and links stay as they were typed. `keep_lines` breaks lines where it does."""
    return Markup(_parser(keep_lines).render(PASTED.sub("", text)))


@functools.cache
def _parser(keep_lines: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False, "breaks": keep_lines}).enable("table")
    parser.disable(["image", "link", "autolink", "reference"])
    parser.use(
        dollarmath_plugin,
        renderer=_mathml,
        double_inline=True,
        allow_digits=False,
        allow_labels=False,
    )
    parser.core.ruler.push("headings", _demote_headings)
    return parser


def _demote_headings(state: Any) -> None:
    """A text's own heading must sit under the page's."""
    for token in state.tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h4"


def _mathml(tex: str, options: dict[str, Any]) -> str:
    """Browsers lay out MathML themselves, so formulas need no script."""
    from latex2mathml.converter import convert

    as_typed = Markup("<code>{}</code>").format(tex)
    if len(tex) > LONGEST_FORMULA or any(word in tex for word in ("\\def", "\\new", "\\renew")):
        return as_typed  # a macro can expand without end
    try:
        # The converter would pass a `<` inside `\text` through as markup.
        display = "block" if options["display_mode"] else "inline"
        root = ElementTree.fromstring(convert(tex.replace("<", r"\lt "), display=display))
    except Exception:  # its errors share no base class
        return as_typed
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name: value for name, value in element.items() if name in _LAYOUT}
    return ElementTree.tostring(root, encoding="unicode", method="html")
