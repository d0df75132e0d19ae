"""What HTML's elements, roles and well-known classes mean for the text inside them."""

import re
from typing import Final

from scrapy_webextract.core.page import model as m

HEADINGS: Final = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCK_LEVEL: Final = frozenset((
    *HEADINGS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog",
    "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "html",
    "legend", "li", "main", "menu", "nav", "noscript", "ol", "p", "pre", "section", "summary", "table", "tbody", "td",
    "tfoot", "th", "thead", "tr", "ul",
))  # fmt: skip
# Their content is no text of the page.
OPAQUE: Final = frozenset((
    "audio", "canvas", "datalist", "iframe", "noembed", "noframes", "rp", "rt", "script", "select", "style", "svg",
    "template", "textarea", "title", "video",
))  # fmt: skip
WITHIN_TAG: Final = {
    **dict.fromkeys(HEADINGS, m.HEADING),
    "a": m.LINK, "b": m.BOLD, "strong": m.BOLD, "i": m.ITALIC, "em": m.ITALIC, "sup": m.SUP, "sub": m.SUB,
    "code": m.CODE, "pre": m.PRE, "li": m.LIST, "table": m.TABLE, "blockquote": m.QUOTE, "figure": m.FIGURE,
    "figcaption": m.CAPTION, "caption": m.CAPTION, "button": m.BUTTON, "form": m.FORM, "nav": m.NAV,
    "header": m.HEADER, "footer": m.FOOTER, "aside": m.ASIDE, "article": m.ARTICLE, "main": m.MAIN,
    "dialog": m.DIALOG, "time": m.TIME, "small": m.SMALL, "noscript": m.HIDDEN,
}  # fmt: skip
WITHIN_ROLE: Final = {
    "navigation": m.NAV, "menu": m.NAV, "banner": m.HEADER, "contentinfo": m.FOOTER, "complementary": m.ASIDE,
    "article": m.ARTICLE, "main": m.MAIN, "dialog": m.DIALOG, "alertdialog": m.DIALOG,
}  # fmt: skip
# The classes that typesetters, highlighters and footnote scripts give, in small letters and without dashes.
_CLASS_KINDS: Final = {
    name: kind
    for kind, names in {
        "formula": "katex katexdisplay mwemathelement ztextmath",
        "tex": "texmath",
        "unseen": "ltxtagnote",
        "gutter": """gutter rougegutter lineno linenos linenum linenumber linenumbers linenumbersrows
            hljslnnumbers ln lnt
            crayonnums urvanovsyntaxhighlighternums prenumbering blobnum codemirrorlinenumber ltxtaglistingline""",
        "listing": """syntaxhighlighter crayonpre urvanovsyntaxhighlighterpre jsfilelinecontainer codemirrorcode
            cmcontent ltxlisting""",
        "note": """sidenote marginnote footnote inlinefootnote inlinenote sidenotetext sidenotecontent footnotetext
            footnotecontent footnotebody footnotetooltip fntext fncontent ltxnoteouter modernfootnotesfootnotenote""",
        "popup": """tooltiptext tooltipcontent popovercontent popoverbody popuptext popupcontent refoverlay refpopup
            refpopover citationpopup citationpopover""",
    }.items()
    for name in names.split()
}
_MATHJAX: Final = re.compile(r"(?<!\S)MathJax(?:_\w+)?(?!\S)")
# Text for screen readers, and icon fonts, which draw a word such as "lock_open" as a picture.
_UNSEEN: Final = (
    "sronly", "visuallyhidden", "screenreader", "assistive", "offscreen", "materialicons", "materialsymbols",
)  # fmt: skip


def kind_of_class(names: str) -> str:
    if "MathJax" in names and _MATHJAX.search(names):
        return "formula"
    if names in ("math inline", "math display"):
        return "tex"
    names = names.lower().replace("-", "").replace("_", "")
    for name in names.split():
        if name in _CLASS_KINDS:
            return _CLASS_KINDS[name]
    for name in _UNSEEN:
        if name in names:
            return "unseen"
    return ""
