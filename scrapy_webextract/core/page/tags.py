"""What HTML's elements and roles mean for the text inside them."""

from scrapy_webextract.core.page import model as m

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCK_LEVEL = frozenset((
    *HEADINGS, "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details", "dialog",
    "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hgroup", "hr", "html",
    "legend", "li", "main", "menu", "nav", "noscript", "ol", "p", "pre", "section", "summary", "table", "tbody", "td",
    "tfoot", "th", "thead", "tr", "ul",
))  # fmt: skip
# Their content is no text of the page.
OPAQUE = frozenset((
    "audio", "canvas", "datalist", "iframe", "noembed", "noframes", "rp", "rt", "script", "select", "style", "svg",
    "template", "textarea", "title", "video",
))  # fmt: skip
WITHIN_TAG = {
    **dict.fromkeys(HEADINGS, m.HEADING),
    "a": m.LINK, "b": m.BOLD, "strong": m.BOLD, "i": m.ITALIC, "em": m.ITALIC, "sup": m.SUP, "sub": m.SUB,
    "code": m.CODE, "pre": m.PRE, "li": m.LIST, "table": m.TABLE, "blockquote": m.QUOTE, "figure": m.FIGURE,
    "figcaption": m.CAPTION, "caption": m.CAPTION, "button": m.BUTTON, "form": m.FORM, "nav": m.NAV,
    "header": m.HEADER, "footer": m.FOOTER, "aside": m.ASIDE, "article": m.ARTICLE, "main": m.MAIN,
    "dialog": m.DIALOG, "time": m.TIME, "small": m.SMALL, "noscript": m.HIDDEN,
}  # fmt: skip
WITHIN_ROLE = {
    "navigation": m.NAV, "menu": m.NAV, "banner": m.HEADER, "contentinfo": m.FOOTER, "complementary": m.ASIDE,
    "article": m.ARTICLE, "main": m.MAIN, "dialog": m.DIALOG, "alertdialog": m.DIALOG,
}  # fmt: skip
