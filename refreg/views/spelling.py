"""Mathematics in ASCII, for a console that cannot show ₁ or ≈."""

import re
import unicodedata

SIGNS = str.maketrans(
    dict(zip("−–·×÷≈′’‘“”─│⋮∂⎡⎢⎣⎤⎥⎦", "--*x/~'''\"\"-|:d[[[]]]", strict=True))
    | {"≤": "<=", "≥": ">=", "≠": "!=", "±": "+/-", "→": "->", "←": "<-", "⇒": "=>", "—": "--"}
    | {"…": "...", "⋯": "...", "‖": "||", "″": "''", "∞": "inf", "½": "(1/2)", "ŷ": "yhat"}
    | {"ȳ": "ybar", "\u0304": "bar", "\u0302": "hat", "✓": "ok", "✗": "x", "\u00a0": " "}
)
OPERATORS = {"Σ": "sum", "√": "sqrt", "∇": "grad"}
GREEK = "α-ω"


def spelled(text: str, encoding: str) -> str:
    """The text as it is, if the console speaks Unicode; else with its signs spelled out.

    >>> spelled("x₁ ≈ 10⁻¹² − βx̄ + Σ(y − ŷ)²", "ascii")
    'x_1 ~ 10^-12 - beta*xbar + sum(y - yhat)^2'
    """
    if text.isascii() or encoding.lower().startswith("utf"):
        return text
    pieces = re.split(r"([\u0370-\u03ff]{3,})", text)  # a word of Greek is no formula
    pieces[::2] = map(_in_ascii, pieces[::2])
    return "".join(pieces).encode(encoding, "backslashreplace").decode(encoding)


def _in_ascii(text: str) -> str:
    text = re.sub(rf"(?<=[{GREEK}₀-₉ᵢⱼₖ⁰¹²³⁴-⁹ᵀ])(?=[a-zA-ZŷȳΣ{GREEK}])", "*", text)
    text = re.sub(rf"(?<=[a-zA-Z0-9)])(?=[Σ{GREEK}])", "*", text)
    text = re.sub(r"([Σ√∇])(\(?)", lambda m: OPERATORS[m[1]] + (m[2] or " "), text)
    text = re.sub("[₀-₉ᵢⱼₖ₊₋]+", lambda m: "_" + unicodedata.normalize("NFKC", m[0]), text)
    text = re.sub("[⁰¹²³⁴-⁹⁻ᵀᵏ]+", lambda m: "^" + unicodedata.normalize("NFKC", m[0]), text)
    text = re.sub(f"[{GREEK}]", lambda m: greek_name(m[0]), text)
    return text.translate(SIGNS)


def greek_name(letter: str) -> str:
    return unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
