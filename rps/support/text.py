"""Other people's text made safe to show, and small points of English."""

import re
from collections.abc import Iterable

YOU = "You"
UNREADABLE = "\N{REPLACEMENT CHARACTER}"  # what decode() gives for a bad byte
# These are invisible, but are parts of some emoji, and of Persian words.
JOINERS = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
USUAL_COLUMNS = 80  # of a terminal


def one_line(text: str) -> str:
    r"""Spell out whatever a terminal would obey rather than show.

    >>> print(one_line("café\x1b[2J\n"))
    café\x1b[2J\n
    """
    return "".join(each if each.isprintable() or each in JOINERS
                   else ascii(each)[1:-1] for each in text)


def escape_formula(text: str) -> str:
    """Keep a spreadsheet from taking text for a formula."""
    text = one_line(text)
    return f"'{text}" if is_a_formula(text) else text


def unescape_formula(cell: str) -> str:
    plain = cell.removeprefix("'")
    return plain if is_a_formula(plain) else cell


def is_a_formula(text: str) -> bool:
    return text.lstrip().startswith(("=", "+", "-", "@"))


def brief(value: object, limit: int = 60) -> str:
    """Return repr(value), cut short enough for a message."""
    text = repr(value)
    return one_line(text if len(text) <= limit else text[:limit] + "...")


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return "1 round" or "2,000 rounds"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def either(words: Iterable[str]) -> str:
    """Return "rock, paper or scissors"."""
    *others, last = words
    return f"{', '.join(others)} or {last}" if others else last


def does(name: str, verb: str) -> str:
    """Make a verb agree with its player: "You win", but "cycle wins"."""
    return f"{name} {verb}" if name == YOU else f"{name} {verb}s"


def width_of(text: str) -> int:
    """Count the columns that `text` takes: none for colour, two for kanji."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[\d+m", "", text)
    if text.isascii():
        return len(text)
    from unicodedata import east_asian_width  # seldom needed

    return sum(1 + (east_asian_width(each) in "WF") for each in text)


def folded(name: str) -> str:
    """Return a name as it is compared: in any letter case or Unicode form."""
    if name.isascii():
        return name.lower()
    from unicodedata import normalize  # seldom needed

    return normalize("NFKD", normalize("NFKD", name).upper().casefold())


def decode(data: bytes) -> str:
    """Read UTF-8 or UTF-16. An older code page loses only its accents."""
    from json import detect_encoding  # slow to load

    return data.decode(detect_encoding(data), "replace")
