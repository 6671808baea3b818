"""Which results belong to the bots as they are now."""

from collections.abc import Iterable
from functools import cache

from rps.classroom.bots.bot import Bot
from rps.classroom.play.match import Key, MatchResult
from rps.classroom.play.settings import Settings
from rps.support.text import counted

Results = dict[Key, MatchResult]

MOST_NAMED = 10


class VersionCheck:
    """Judges results by the files of `bots`, as they are at this moment."""

    def __init__(self, bots: Iterable[Bot], settings: Settings) -> None:
        self._bots = {bot.name: bot for bot in bots if not bot.fault}
        self._settings = settings
        self._version = cache(
            lambda name, read: self._bots[name].version(read))
        self.versions = {name: self._version(name, ()) for name in self._bots}

    def sound(self, results: Results) -> Results:
        """Return those that need not be played again."""
        return {key: result for key, result in results.items()
                if self._is_due(key) and not self.changed(key, result)
                and not self._has_more_time(result)}

    def changed(self, key: Key, result: MatchResult) -> list[str]:
        """Name the bots that are not, or may not be, as they played."""
        return [name for name, (version, read) in zip(key[:2], result.played)
                if version != self._version(name, read)]

    def explain(self, results: Results) -> list[str]:
        """Say what must be played again, and why."""
        sound = self.sound(results)
        stale = {key: result for key, result in results.items()
                 if self._is_due(key) and key not in sound}
        changed = {key: names for key, result in stale.items()
                   if (names := self.changed(key, result))}
        notices = []
        if changed:
            culprits = sorted(set().union(*changed.values()))
            listed = ", ".join(culprits[:MOST_NAMED])
            notices.append(
                f"{counted(len(changed), 'stored match', 'stored matches')} "
                f"could not be trusted, and had to be replayed: {listed}"
                f"{' and others' if culprits[MOST_NAMED:] else ''} may have "
                "changed since, or rps has, or --sandbox or --adapter. The "
                "old lines are kept.")
        if timeouts := len(stale) - len(changed):
            notices.append(f"{counted(timeouts, 'timeout')} had to be "
                           "replayed, with the longer --time.")
        return notices

    def _is_due(self, key: Key) -> bool:
        return key[0] in self._bots and key[1] in self._bots

    def _has_more_time(self, result: MatchResult) -> bool:
        is_timeout = result.fault and result.fault.kind == "timeout"
        return bool(is_timeout) and result.time != self._settings.time
