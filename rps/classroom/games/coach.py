"""Trying out a bot that shows a hand, and saying how it can be beaten."""

from collections import Counter, defaultdict
from itertools import pairwise
from math import sqrt

from rps.catalogue import GameType
from rps.classroom.games.base import Findings, RunBot
from rps.rules import Round
from rps.stats.evidence import find_habits
from rps.stats.habits import how_often
from rps.stats.luck import could_be_luck
from rps.summary import Summary, summarize

BLIND_OPPONENT = "random"  # whose moves tell a bot nothing, and never vary
# A bot that takes only its first move by chance repeats it one time in three.
OPENINGS_TRIED, OPENING_ROUNDS = 8, 10


class Coach:
    """Plays a bot against each built-in player, for `rounds`."""

    def __init__(self, game_type: GameType, run_bot: RunBot, seed: int,
                 rounds: int) -> None:
        self._game_type, self._run_bot = game_type, run_bot
        self._seed, self._rounds = seed, rounds
        self._games = {name: self._play(name, name, rounds)
                       for name in game_type.computer_players}

    def findings(self) -> Findings:
        summaries = {name: summarize(rounds, seat=1)
                     for name, rounds in self._games.items()}
        beaten = sum(each.wins > each.losses and not _is_luck(name, each)
                     for name, each in summaries.items())
        feared = [name for name, each in summaries.items()
                  if each.wins < each.losses and not _is_luck(name, each)]
        stuck = self._stuck()
        like = _plays_like(list(self._games.values()), self._game_type.moves)
        return Findings(
            f"beats {beaten} of the {len(summaries)} built-in players",
            [f"{self._rounds:,} rounds against   wins  losses  draws",
             *(_row(name, summary) for name, summary in summaries.items())],
            remarks=[] if stuck else [*self._habit([BLIND_OPPONENT, *feared]),
                                      *self._lack_of_chance()],
            warnings=[] if like == "rock" else stuck, plays_like=like)

    def _play(self, opponent: str, which: object, rounds: int) -> list[Round]:
        with self._run_bot() as new_player:
            game = self._game_type.game(new_player(which),
                                        self._game_type.players[opponent](),
                                        seed=self._seed, output=None)
            game.play_game(rounds)
        played: list[Round] = game.rounds
        return played

    def _stuck(self) -> list[str]:
        games = [[round_.move1 for round_ in rounds]
                 for rounds in self._games.values()]
        if any(len(set(moves[1:])) > 1 for moves in games):
            return []
        if len({move for moves in games for move in moves}) == 1:
            return [("it is stuck on one move, and always plays "
                     f"{games[0][0]}.")]
        return [("it is stuck on one move in each match, whatever its "
                 "opponent does. Does it learn its own move, and not theirs?")]

    def _habit(self, opponents: list[str]) -> list[str]:
        """Name its strongest habit, in the first game that shows any."""
        for name in opponents if self._game_type.has_three_moves else ():
            mine, theirs, _ = zip(*self._games[name])
            for finding in find_habits(mine, theirs):
                claim = finding.habit.modest_claim or finding.habit.claim
                return [(f'It is predictable. Against {name}: "{claim}", '
                         f"{how_often(finding)}. To beat that, an opponent "
                         f"would {finding.habit.reply}.")]
        return []

    def _lack_of_chance(self) -> list[str]:
        """See if other seeds change anything, against the very same moves."""
        # Some bots turn to chance only when they are losing.
        hardest = self._game_type.computer_players[-1]
        trials = [(BLIND_OPPONENT, self._rounds), (hardest, self._rounds),
                  *[(BLIND_OPPONENT, OPENING_ROUNDS)] * OPENINGS_TRIED]
        for number, (name, rounds) in enumerate(trials):
            if self._play(name, number, rounds) != self._games[name][:rounds]:
                return []
        return [(f"It uses no chance: {len(trials)} other seeds gave the same "
                 "moves. So an opponent that runs a copy of it can beat it "
                 "every round.")]


def _plays_like(games: list[list[Round]],
                moves: tuple[str, ...]) -> str | None:
    """Name the classic player whose behaviour fits every game, if any."""
    own = [tuple(round_.move1 for round_ in game) for game in games]
    size = len(moves)
    if all(set(played) == {"rock"} for played in own):
        return "rock"
    if all(now.move1 == last.move2 for game in games
           for last, now in pairwise(game)):
        return "reflect"
    if all(len(set(played[:size])) == size and played[size:] == played[:-size]
           for played in own):
        return "cycle"
    # A fixed sequence can look like chance, but it is the same in every game.
    return "random" if len(set(own)) > 1 and _is_even(games, moves) else None


def _is_even(games: list[list[Round]], moves: tuple[str, ...]) -> bool:
    """Say whether no clue makes one move likelier, by chi-squared tests."""
    seen: dict[str, dict[object, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter))
    for number, game in enumerate(games):
        for before, last, now in zip(game, game[1:], game[2:]):
            clues = {"none": 0, "opponent": number, "last round": last,
                     "own moves": (before.move1, last.move1)}
            for clue, value in clues.items():
                seen[clue][value][now.move1] += 1
    for counts in seen.values():
        freedom = len(counts) * (len(moves) - 1)
        misfit = sum((each[move] * len(moves) - each.total()) ** 2
                     / (len(moves) * each.total())
                     for each in counts.values() for move in moves)
        # True chance goes over this less than once in 10,000 times.
        if misfit > freedom + 6 * sqrt(2 * freedom) + 6:
            return False
    return True


def _is_luck(opponent: str, summary: Summary) -> bool:
    # Nothing can beat pure chance, or lose to it, however the score looks.
    return opponent == BLIND_OPPONENT or could_be_luck(summary.wins,
                                                       summary.losses)


def _row(opponent: str, summary: Summary) -> str:
    wins, losses, draws, _ = summary
    is_marked = (wins or losses) and _is_luck(opponent, summary)
    luck = "  could be luck" if is_marked else ""
    return f"  {opponent:<18}{wins:>7}{losses:>8}{draws:>7}{luck}"
