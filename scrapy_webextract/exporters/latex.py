"""Text as LaTeX that pdflatex compiles with no package."""

import re
import unicodedata

from scrapy_webextract.core.text.scripts import has_cjk

_ESCAPES = str.maketrans(
    {
        **{sign: "\\" + sign for sign in "#$%&_"},
        # BibTeX counts a brace even after a backslash, so a lone \} would end the field.
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
# TeX's accents, by the code of their combining mark.
_ACCENTS = dict(zip([*range(0x300, 0x305), 0x306, 0x307, 0x308, 0x30A, 0x30B, 0x30C], "`'^~=u.\"rHv", strict=True))
_ACCENTS |= {0x323: "d", 0x327: "c", 0x331: "b"}
_DOT_BELOW = "\u0323"
_LETTERS = dict(zip("ßæÆœŒøØłŁı", ("ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"), strict=True))
# fmt: off
_SIGNS = {
    "≤": r"\leq", "≥": r"\geq", "⩽": r"\leq", "⩾": r"\geq", "≦": r"\leq", "≧": r"\geq", "≠": r"\neq", "≈": r"\approx",
    "∼": r"\sim", "≃": r"\simeq", "≅": r"\cong", "≡": r"\equiv", "≪": r"\ll", "≫": r"\gg", "∝": r"\propto",
    "∞": r"\infty", "∂": r"\partial", "∇": r"\nabla", "∆": r"\Delta", "∑": r"\sum", "∫": r"\int", "√": r"\surd",
    "∈": r"\in", "⊂": r"\subset", "∩": r"\cap", "∪": r"\cup", "⊕": r"\oplus", "⊗": r"\otimes", "⊥": r"\perp",
    "⊙": r"\odot", "∓": r"\mp", "⋅": r"\cdot", "∙": r"\cdot", "∗": r"\ast", "↔": r"\leftrightarrow",
    "⇌": r"\rightleftharpoons", "⇒": r"\Rightarrow", "ℓ": r"\ell", "ℏ": r"\hbar", "−": "-", "′": "'", "″": "''",
}
_GREEK_NAMES = (
    "alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta", "iota", "kappa", "lambda", "mu", "nu", "xi",
    "", "pi", "rho", "varsigma", "sigma", "tau", "upsilon", "phi", "chi", "psi", "omega",
)
# fmt: on
_GREEK = {chr(ord("α") + place): f"\\{name}" for place, name in enumerate(_GREEK_NAMES) if name}
_GREEK |= {letter: _GREEK[letter.lower()].title() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"}
_GREEK_WORD = re.compile("[\u0370-\u03ff\u1f00-\u1fff]{4}")
_SCRIPTS = {"<sub>": "textsubscript", "<super>": "textsuperscript"}
_SPECIAL = re.compile(r"[₀-₎]++|[⁰¹²³⁴-ⁿ]++|[^\x00-\x7f]")
_NATIVE = "‘’“”–—…°±×·§©®™µ£€"  # to pdflatex, whatever its fonts
_WIDE_MARKS = "，：；？！（）"

# pdflatex stops at a character that the document's fonts lack. This borrows the Latin ones from its T1 fonts, prints
# Vietnamese without its horns, and a question mark and a warning for the rest. XeLaTeX has no use for it.
PREAMBLE = (
    r"\ProvideTextCommandDefault{\k}{\UseTextAccent{T1}\k}"
    r"\expandafter\def\csname UTFviii@undefined@err\endcsname#1{?\typeout{Warning: no font for \detokenize{#1}}}"
    r"\def\TextSymbolUnavailable#1{\ifcsname T1\string#1\endcsname\UseTextSymbol{T1}#1\else ?\fi}"
) + "".join(
    rf"\expandafter\providecommand\csname u8:\detokenize{{{horned}}}\endcsname{{{plain}}}"
    for horned, plain in zip("ơƠưƯ", "oOuU", strict=True)
)


def escaped(text: str) -> str:
    """Leaves characters beyond ASCII as they are: for fields that styles do not print."""
    return text.translate(_ESCAPES)


def typeset(text: str) -> str:
    """A character with no command of its own, as in Chinese or in a Greek sentence, stays UTF-8."""
    signs = _SIGNS if _GREEK_WORD.search(text) else _SIGNS | _GREEK
    own = _NATIVE + _WIDE_MARKS * has_cjk(text)
    text = escaped(unicodedata.normalize("NFC", text))
    return _SPECIAL.sub(lambda found: found[0] if found[0] in own else _command(found[0], signs), text)


def needs_preamble(latex: str) -> bool:
    return not all(char.isascii() or char in _NATIVE for char in latex)


def _command(special: str, signs: dict[str, str]) -> str:
    """In braces, where BibTeX takes it for one letter."""
    if special in signs:
        return f"{{${signs[special]}$}}"
    if special in _LETTERS:
        return f"{{\\{_LETTERS[special]}}}"
    plain = unicodedata.normalize("NFKC", special).replace("−", "-").replace("‐", "-")
    if plain.isascii():  # such as a ligature, a Roman numeral, an unusual hyphen, or an index
        script = _SCRIPTS.get(unicodedata.decomposition(special[0]).partition(" ")[0])
        return f"\\{script}{{{plain}}}" if script else escaped(plain)
    letter, *marks = list(unicodedata.normalize("NFD", special))
    accents = [mark for mark in marks if ord(mark) in _ACCENTS]
    if not (letter.isascii() and letter.isalpha() and accents):
        return special
    # Biber misreads one accent's command inside another's, so the letter keeps the inner one.
    outer = _DOT_BELOW if _DOT_BELOW in accents else accents[-1]
    marks.remove(outer)
    accent, letter = _ACCENTS[ord(outer)], unicodedata.normalize("NFC", letter + "".join(marks))
    return f"{{\\{accent}{{{letter}}}}}" if accent.isalpha() or marks else f"{{\\{accent}{letter}}}"
