"""Deciding which stored matches can be reused with the current bots."""

from collections.abc import Iterable

from rps.bots.runner.bot import Bot
from rps.classroom.play.bot_match import Key, MatchResult
from rps.classroom.play.settings import Settings
from rps.classroom.results.journal import Results
from rps.support.text import counted

MAX_BOTS_LISTED = 10


class VersionCheck:
    """Compares stored results with the current versions of `bots`.

    The versions are read once, when this object is created.
    """

    def __init__(self, bots: Iterable[Bot], settings: Settings) -> None:
        self._time = settings.time
        self.versions = {bot.name: bot.version(settings.run_options)
                         for bot in bots if not bot.fault}

    def reusable(self, results: Results) -> Results:
        """Return the results that do not need to be played again."""
        return {key: result for key, result in results.items()
                if self._is_needed(key) and not self._changed_bots(key, result)
                and not (result.fault and result.fault.kind == "timeout"
                         and result.time != self._time)}

    def explain(self, results: Results) -> list[str]:
        """Return messages saying which matches are reused or played again."""
        reusable = self.reusable(results)
        stale = {key: self._changed_bots(key, result)
                 for key, result in results.items()
                 if self._is_needed(key) and key not in reusable}
        notices = [f"Reused {_matches(len(reusable))}."] if results else []
        if changed := list(filter(None, stale.values())):
            names = sorted(set().union(*changed))
            notices.append(
                f"{_matches(len(changed))} could not be trusted, and had to "
                f"be replayed, for {', '.join(names[:MAX_BOTS_LISTED])}"
                f"{' and others' if names[MAX_BOTS_LISTED:] else ''}. "
                "That happens when a bot's files change, or it reads beyond "
                "them. It also follows any change of rps, a package, the "
                "sandbox or --adapter.")
        if timeouts := len(stale) - len(changed):
            notices.append(f"{counted(timeouts, 'timeout')} had to be "
                           "replayed, with the longer --time.")
        return notices

    def _changed_bots(self, key: Key, result: MatchResult) -> list[str]:
        return [name for name, version in zip(key[:2], result.versions)
                if version != self.versions[name]]

    def _is_needed(self, key: Key) -> bool:
        return key[0] in self.versions and key[1] in self.versions


def _matches(number: int) -> str:
    return counted(number, "stored match", "stored matches")
