"""The encodings that the manual promises, for every file that rps reads."""


def encoding_of(data: bytes) -> str:
    """Go by a byte-order mark; without one, UTF-8 or else Windows-1252."""
    for encoding in ("utf-8", "utf-16-le", "utf-16-be"):
        if data.startswith("\N{BYTE ORDER MARK}".encode(encoding)):
            return encoding
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"
