"""A page as a build tool would emit it: it looks the same, but its markup no longer says what anything is."""

import re
from zlib import crc32

_LOOKS = {
    "h1": "font-size:2em;font-weight:700;margin:.67em 0",
    "h2": "font-size:1.5em;font-weight:700;margin:.83em 0",
    "h3": "font-size:1.17em;font-weight:700;margin:1em 0",
    "h4": "font-weight:700;margin:1.33em 0",
    "h5": "font-size:.83em;font-weight:700;margin:1.67em 0",
    "p": "margin:1em 0",
    "b": "font-weight:700",
    "strong": "font-weight:700",
    "time": "",
    **dict.fromkeys(("header", "footer", "nav", "aside", "main", "article", "section"), ""),
}
_INLINE = ("b", "strong", "time")
_TAG = re.compile(r"<(/?)(\w+)([^<>]*)>")
_NAMING = re.compile(r' (class|id|role|rel|itemprop|aria-label)="([^"]*)"')
_SELECTORS = re.compile(r"[^{}]+(?=\{)")
_SELECTOR_PART = re.compile(r"([.#:]?)([A-Za-z_][\w-]*)")


def disguised(html: str, salt: str) -> str:
    """Hashes the classes and ids, and turns headings, paragraphs and landmarks into `div`s."""

    def hashed(name: str) -> str:
        return f"x{crc32((salt + name).encode()):08x}"[:7]

    def selector_part(part: re.Match[str]) -> str:
        sign, name = part.groups()
        if sign in (".", "#"):
            return sign + hashed(name)
        return f":where(.{hashed('<' + name)})" if not sign and name in _LOOKS else part[0]

    def tag(found: re.Match[str]) -> str:
        slash, name, attributes = found.groups()
        naming = dict(_NAMING.findall(attributes))
        classes = [*naming.get("class", "").split(), *["<" + name] * (name in _LOOKS)]
        attributes = _NAMING.sub("", attributes)
        if classes and not slash:
            attributes += f' class="{" ".join(map(hashed, classes))}"'
        if "id" in naming:
            attributes += f' id="{hashed(naming["id"])}"'
        return f"<{slash}{'span' if name in _INLINE else 'div' if name in _LOOKS else name}{attributes}>"

    head, rest = html.split("<style>", 1)
    css, body = rest.split("</style>", 1)
    css = "".join(f"{name}{{{look}}}" for name, look in _LOOKS.items() if look) + css
    css = _SELECTORS.sub(lambda selectors: _SELECTOR_PART.sub(selector_part, selectors[0]), css)
    return f"{head}<style>{css}</style>{_TAG.sub(tag, body)}"
