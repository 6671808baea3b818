"""Other people's text, made safe to show."""

__all__: list[str] = []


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
