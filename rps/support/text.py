"""Helpers that make untrusted text safe to show, and that build messages."""

import re
from collections.abc import Iterable

YOU = "You"
# decode() puts this character in place of any byte that it cannot decode.
REPLACEMENT_CHAR = "\N{REPLACEMENT CHARACTER}"
# These characters are invisible, but some emoji and Persian words need them.
JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
DEFAULT_COLUMNS = 80  # the default width of a terminal


def one_line(text: str) -> str:
    r"""Escape newlines, terminal codes and other unprintable characters.

    >>> print(one_line("café\x1b[2J\n"))
    café\x1b[2J\n
    """
    return "".join(each if each.isprintable() or each in JOINERS
                   else ascii(each)[1:-1] for each in text)


def escape_formula(text: str) -> str:
    """Escape `text` so that a spreadsheet will not run it as a formula."""
    text = one_line(text)
    return f"'{text}" if is_a_formula(text) else text


def unescape_formula(cell: str) -> str:
    plain = cell.removeprefix("'")
    return plain if is_a_formula(plain) else cell


def is_a_formula(text: str) -> bool:
    return text.lstrip().startswith(("=", "+", "-", "@"))


def brief(value: object, limit: int = 60) -> str:
    """Return repr(value), shortened to fit in a message."""
    text = repr(value)
    return one_line(text if len(text) <= limit else text[:limit] + "...")


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, such as "1 round" or "2,000 rounds"."""
    if number != 1:
        noun = plural or noun + "s"
    return f"{number:,} {noun}"


def either(words: Iterable[str]) -> str:
    """Join words as alternatives, such as "rock, paper or scissors"."""
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last


def does(name: str, verb: str) -> str:
    """Join `name` to the right form of `verb`: "You win" or "Ann wins"."""
    return f"{name} {verb}" if name == YOU else f"{name} {verb}s"


def width_of(text: str) -> int:
    """Return the width of `text` in terminal columns.

    Colour codes take no columns, and wide characters such as kanji take two.
    """
    if "\x1b" in text:
        text = re.sub(r"\x1b\[\d+m", "", text)
    if text.isascii():
        return len(text)
    # Imported here, because most text is ASCII and does not need it.
    from unicodedata import east_asian_width

    return sum(2 if east_asian_width(each) in "WF" else 1 for each in text)


def folded(name: str) -> str:
    """Normalise the case and Unicode form of a name, for comparing names."""
    if name.isascii():
        return name.lower()
    # Imported here, because most names are ASCII and do not need it.
    from unicodedata import normalize

    return normalize("NFKD", normalize("NFKD", name).upper().casefold())


def decode(data: bytes) -> str:
    """Decode UTF-8 or UTF-16 text, replacing any invalid bytes.

    Text in an older encoding, such as Latin-1, loses only its accented
    letters.
    """
    from json import detect_encoding  # slow to load

    return data.decode(detect_encoding(data), "replace")
