"""Knowing which version of a bot really played."""

from typing import NamedTuple

from rps.host.observer import EVERYTHING, stamp_of
from rps.runner.bots import Bot
from rps.runner.terms import Seen


class Played(NamedTuple):
    """What a result belongs to. It holds while bot.version(read) does."""

    version: str = ""  # empty if the bot's files changed as it played
    read: tuple[str, ...] = ()  # beyond its own hand-in


class Witness:
    """Is made before a bot plays, and lends it `seen`."""

    def __init__(self, bot: Bot) -> None:
        self._bot, self._version = bot, bot.version()
        self.seen = Seen()

    def played(self) -> Played:
        bot, stamps = self._bot, self.seen.read
        read = tuple(bot.hand_in.beyond(stamps)) if bot.hand_in else ()
        version = bot.version(read)
        has_changed = any(stamp_of(path) != stamp for path, stamp
                          in stamps.items() if path != EVERYTHING)
        if has_changed or self._version != (
                bot.version() if read else version):
            return Played("", read)
        return Played(version, read)
