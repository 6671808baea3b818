"""Give longer names to entrants and bots whose names would clash."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from inspect import getclosurevars, isfunction
from pathlib import Path

from rps.bots.folders import is_source, is_zip
from rps.bots.runner.bot import Bot, Student
from rps.classroom.submissions.examine import Found
from rps.classroom.submissions.named_paths import NamedPath


def rename_clashing_entrants(paths: Sequence[NamedPath],
                             results: list[Found]) -> list[Found]:
    """Rename entrants by their paths if they would have the same name.

    For example, a/bot.py and b/bot.py are named by those paths instead of
    "bot". Any other entrants in a/ or b/ are renamed too, to show which
    entrants share a folder.

    `results` holds the bots that were found at each of `paths`.
    """
    authors = {named.absolute: found.bots[0].student
               for named, found in zip(paths, results)}
    author_counts = Counter(authors.values())
    clashing = {path for path, author in authors.items()
                if author_counts[author] > 1}
    folders = {path.parent for path in clashing if is_source(path)}
    labels = _shortest_labels(
        clashing | {path for path in authors if path.parent in folders})
    renamed = []
    for named, found in zip(paths, results):
        if label := labels.get(named.absolute):
            found = found._replace(
                bots=[_labelled(bot, named, label) for bot in found.bots],
                bases=[_labelled(bot, named, label) for bot in found.bases])
        renamed.append(found)
    return renamed


def _shortest_labels(paths: set[Path]) -> dict[Path, str]:
    """Give each path a unique label made of its last parts, as in a/bot.py."""
    depth, labels = 0, dict.fromkeys(paths, "")
    while len(set(labels.values())) < len(paths):
        depth += 1
        for path in paths:
            # A source file's label always includes its folder.
            kept = depth + 1 if is_source(path) else depth
            labels[path] = Path(*path.parts[-kept:]).as_posix()
    return labels


def _labelled(bot: Bot, named: NamedPath, label: str) -> Bot:
    # A bot from a zip has a temporary path, so build the new name from
    # `bot.name` rather than from that path.
    if is_zip(named.path):
        name = f"{label}/{bot.name}"
    else:
        name = label + Path(bot.who).as_posix().removeprefix(
            named.absolute.as_posix())
    return replace(bot, name=name, seed_name=bot.name, student=Student(label))


def rename_clashing_bots(bots: Iterable[Bot]) -> dict[Bot, Bot]:
    """Return {bot: the same bot with a unique name}."""
    bots = sorted(dict.fromkeys(bots),
                  key=lambda bot: (bot.name, bot.who, _fingerprint(bot)))
    # If a late bot has the same name as an on-time bot, rename only the late
    # one. The on-time bot's stored matches are looked up by its name.
    on_time = {bot.name for bot in bots if not bot.is_late}
    clashing = defaultdict(list)
    for bot in bots:
        is_taken = bot.is_late and bot.name in on_time
        clashing[f"{bot.name} (late)" if is_taken else bot.name].append(bot)
    return {bot: _renamed(bot, longer) for name, group in clashing.items()
            for bot, longer in zip(group, _distinct_names(name, group))}


def _renamed(bot: Bot, name: str) -> Bot:
    student = bot.student
    # If rps took the student's name from the bot's name, rename the student
    # too. Otherwise the authors of two clashing bots would count as one.
    if student == Student(bot.name) and not bot.is_late:
        student = Student(name)
    return replace(bot, name=name, seed_name=bot.seed_name or bot.name,
                   student=student)


def _distinct_names(name: str, clashing: list[Bot]) -> list[str]:
    """Return a different name for each of the bots that share `name`.

    Try the full file names, and then add parent folders one at a time. If the
    names still clash, number them.
    """
    if len(clashing) == 1:
        return [name]
    whos = [Path(bot.who or bot.name).parts for bot in clashing]
    for depth in range(1, max(map(len, whos)) + 1):
        names = ["/".join(parts[-depth:]) for parts in whos]
        if len(set(names)) == len(names):
            return names
    return [f"{name} ({number})" for number in range(1, len(clashing) + 1)]


def _fingerprint(bot: Bot) -> str:
    """Return a sort key made from the contents of a bot's Python class.

    Classes with the same name are numbered, as in "Bot (1)" and "Bot (2)".
    This key makes the numbering independent of the order of the arguments.
    """
    values: list[object] = []
    for value in vars(getattr(bot, "player_class", object)).values():
        if isfunction(value):
            values += [value.__code__.co_firstlineno,
                       *value.__code__.co_consts, *(value.__defaults__ or ()),
                       *getclosurevars(value).nonlocals.values()]
        else:
            values.append(value)
    return ascii([value for value in values
                  if isinstance(value, (str, int, float, tuple, list))])
