"""The types of message in the protocol, and a safe parser for them."""

import json
from typing import Any

HOST, GUEST = "host", "guest"
OTHER_SIDE = {HOST: GUEST, GUEST: HOST}
# The required fields of each type of message. Extra fields are ignored.
FIELDS: dict[str, dict[str, type]] = {
    "hello": {"id": str},
    "busy": {},
    "ping": {},
    "ask": {},
    "rule": {"text": str},
    "offer": {"id": str, "name": str, "person": bool, "game": str,
              "rounds": int, "best_of": int, "lead": int},
    "join": {"id": str, "name": str, "person": bool, "match": int,
             "rounds": int},
    "replaced": {},
    "match": {"person": bool},
    "ready": {},
    "seal": {"hash": str},
    "open": {"move": str, "nonce": str},
    "result": {"host": str, "guest": str, "nonce": str},
    "again": {},
    "bye": {"finish": bool},
    "done": {},
}

Message = dict[str, Any]


class ProtocolError(ValueError):
    """The other side has the right join code, but broke the protocol."""


def parse(text: bytes) -> Message:
    """Parse and validate a JSON message, or raise ProtocolError."""
    try:
        data = json.loads(text.decode())
        fields = FIELDS[data["type"]]
        message = {name: data[name] for name in ("type", *fields)}
        # Reject lone surrogates, which JSON allows but UTF-8 cannot encode.
        json.dumps(message, ensure_ascii=False).encode()
        if all(type(message[name]) is kind for name, kind in fields.items()):
            return message
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise ProtocolError("a message that is not in the protocol")
