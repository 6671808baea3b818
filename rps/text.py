"""Other people's text, made safe to show."""


def one_line(text: str) -> str:
    r"""Spell out whatever a terminal would obey rather than show.

    >>> print(one_line("café\x1b[2J\n"))
    café\x1b[2J\n
    """
    return "".join(character if character.isprintable()
                   else ascii(character)[1:-1] for character in text)


def brief(value: object, limit: int = 60) -> str:
    """Return repr(value), cut short enough for a message."""
    text = repr(value)
    return one_line(text if len(text) <= limit else text[:limit] + "...")


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return "1 round" or "2,000 rounds"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def encoding_of(data: bytes) -> str:
    """Return UTF-16 if a byte-order mark says so, and otherwise UTF-8."""
    marks = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}
    return marks.get(data[:2], "utf-8")
