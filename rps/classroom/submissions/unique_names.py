"""Giving longer names to entrants and bots that would share one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from inspect import getclosurevars, isfunction
from pathlib import Path

from rps.bots.folders import is_source, is_zip
from rps.bots.runner.bot import Bot, Student
from rps.classroom.submissions.examine import Found
from rps.classroom.submissions.named_paths import Named


def kept_apart(paths: Sequence[Named], finds: list[Found]) -> list[Found]:
    """Name entrants by their paths, where two would have the same name.

    `finds` has what was found at each path. A file beside such a namesake is
    named by its path too, which shows that they belong together.
    """
    authors = {named.whole: found.bots[0].student
               for named, found in zip(paths, finds)}
    uses = Counter(authors.values())
    namesakes = {path for path, author in authors.items() if uses[author] > 1}
    folders = {path.parent for path in namesakes if is_source(path)}
    labels = _shortest_labels(
        namesakes | {path for path in authors if path.parent in folders})
    renamed = []
    for named, found in zip(paths, finds):
        if label := labels.get(named.whole):
            found = found._replace(
                bots=[_labelled(bot, named, label) for bot in found.bots],
                bases=[_labelled(bot, named, label) for bot in found.bases])
        renamed.append(found)
    return renamed


def _shortest_labels(paths: set[Path]) -> dict[Path, str]:
    """Return the ends of some paths, just long enough that they all differ."""
    depth, labels = 0, dict.fromkeys(paths, "")
    while len(set(labels.values())) < len(paths):
        depth += 1
        for path in paths:
            kept = depth + 1 if is_source(path) else depth  # with its folder
            labels[path] = Path(*path.parts[-kept:]).as_posix()
    return labels


def _labelled(bot: Bot, named: Named, label: str) -> Bot:
    if is_zip(named.path):  # its bots' own paths are temporary
        name = f"{label}/{bot.name}"
    else:
        name = label + Path(bot.who).as_posix().removeprefix(
            named.whole.as_posix())
    return replace(bot, name=name, seed_name=bot.name, student=Student(label))


def tell_apart(bots: Iterable[Bot]) -> dict[Bot, Bot]:
    """Map each bot to itself, under a longer name if it has a namesake."""
    bots = sorted(dict.fromkeys(bots),
                  key=lambda bot: (bot.name, bot.who, _fingerprint(bot)))
    # Late work renames no other bot, whose stored matches go by its name.
    on_time = {bot.name for bot in bots if not bot.is_late}
    namesakes = defaultdict(list)
    for bot in bots:
        is_taken = bot.is_late and bot.name in on_time
        namesakes[f"{bot.name} (late)" if is_taken else bot.name].append(bot)
    return {bot: _renamed(bot, longer) for name, group in namesakes.items()
            for bot, longer in zip(group, _distinct_names(name, group))}


def _renamed(bot: Bot, name: str) -> Bot:
    student = bot.student
    if student == Student(bot.name) and not bot.is_late:  # a namesake too
        student = Student(name)
    return replace(bot, name=name, seed_name=bot.seed_name or bot.name,
                   student=student)


def _distinct_names(name: str, namesakes: list[Bot]) -> list[str]:
    """Add the file's suffix, then its folders, until the names differ."""
    if len(namesakes) == 1:
        return [name]
    whos = [Path(bot.who or bot.name).parts for bot in namesakes]
    for depth in range(1, max(map(len, whos)) + 1):
        names = ["/".join(parts[-depth:]) for parts in whos]
        if len(set(names)) == len(names):
            return names
    return [f"{name} ({number})" for number in range(1, len(namesakes) + 1)]


def _fingerprint(bot: Bot) -> str:
    """Describe a class, so that namesakes are numbered alike in any order."""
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
