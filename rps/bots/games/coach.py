"""Testing a bot at Rock Paper Scissors or a variant, to find weaknesses."""

from rps.bots.games.base import Coaching, Findings, Trial
from rps.bots.games.basic_players import (
    intended_player,
    is_stuck,
    likeness,
    unlike_its_name,
)
from rps.catalogue import GameType
from rps.game import Game
from rps.players import Player, RandomPlayer
from rps.rules import MOVES, Round
from rps.seats import AnyPlayer, seed_players
from rps.solver import is_balanced
from rps.stats.binomial import could_be_luck
from rps.stats.evidence import find_habits
from rps.stats.habits import how_often
from rps.stats.known_habits import MAX_PATTERN_ROUNDS, Habit, Situation
from rps.summary import Summary, summarize

# An opponent that ignores what the bot plays, so its own moves depend only on
# its seed.
BLIND_OPPONENT = "random"
# The opponents that are used to identify a bot's strategy. The first varies
# its moves, the second never does, and the third beats any simple habit.
REVEALING_OPPONENTS = ("random", "rock", "markov")
# Some bots choose only their first move at random. To detect that, the bot
# plays several short games with different seeds. One game is not enough: one
# time in three, a new seed gives the same first move by chance.
OPENINGS_TRIED, OPENING_ROUNDS = 8, 10


class Coach:
    """Plays a bot against the built-in players, for `rounds` rounds each."""

    def __init__(self, game_type: GameType, trial: Trial, rounds: int) -> None:
        self._game_type, self._trial, self._rounds = game_type, trial, rounds
        self._games: dict[str, list[Round]] = {}  # by opponent
        # The opponents whose games involved no randomness on either side.
        self._exact: set[str] = set()

    def findings(self) -> Findings:
        games = [self._game_against(name) for name in REVEALING_OPPONENTS]
        moves, coaching = self._game_type.moves, self._trial.coaching
        findings = likeness(games, moves)
        intended = intended_player(self._trial.class_name)
        if intended and intended != findings.plays_like:
            findings = findings._replace(warnings=[
                unlike_its_name(intended, findings, games, moves)])
        is_basic = intended or findings.plays_like
        if coaching is Coaching.NONE or (coaching is Coaching.OWN_STRATEGIES
                                         and is_basic):
            return findings
        return self._coached(findings, is_stuck(games))

    def _coached(self, findings: Findings, is_stuck: bool) -> Findings:
        """Return `findings` with a table of scores and some advice added."""
        summaries = {name: summarize(self._game_against(name), seat=1)
                     for name in self._game_type.computer_players}
        real = {name: each for name, each in summaries.items()
                if not self._is_luck(name, each)}
        beaten = sum(each.wins > each.losses for each in real.values())
        lost_to = [name for name, each in real.items()
                   if each.wins < each.losses]
        return findings._replace(
            headline=f"beats {beaten} of the {len(summaries)} built-in "
            "players",
            table=[f"{self._rounds:,} rounds against   wins  losses  draws",
                   *(_row(name, each, name not in {*real, *self._exact})
                     for name, each in summaries.items())],
            remarks=[] if is_stuck else [
                *self._habit([BLIND_OPPONENT, *lost_to]),
                *self._lack_of_randomness()])

    def _is_luck(self, opponent: str, summary: Summary) -> bool:
        # A game is balanced if each move beats as many moves as it loses to.
        # Then no strategy can beat the random player, so any lead is luck.
        return could_be_luck(summary.wins, summary.losses) or (
            opponent == BLIND_OPPONENT
            and is_balanced(self._game_type.rulebook))

    def _game_against(self, name: str) -> list[Round]:
        """Play the built-in player `name`, and return the rounds (cached)."""
        if name not in self._games:
            opponent = self._game_type.players[name]()
            self._games[name] = self._play(opponent, name, self._rounds)
            # To see if the opponent drew any random numbers, compare its
            # generator with an unused generator that has the same seed.
            unused = Player()
            seed_players(None, unused, self._trial.seed)
            if not self._trial.used_chance() and (
                    opponent.rng.getstate() == unused.rng.getstate()):
                self._exact.add(name)
        return self._games[name]

    def _play(self, opponent: AnyPlayer, which: object,
              rounds: int) -> list[Round]:
        with self._trial.run_bot() as new_player:
            game = Game(new_player(which), opponent, seed=self._trial.seed,
                        output=None, rulebook=self._game_type.rulebook)
            game.play_game(rounds)
        return game.rounds

    def _habit(self, opponents: list[str]) -> list[str]:
        """Return a remark about a pattern in the bot's moves, or [] if none.

        Many bots change their play when they start to lose. So an Exploiter
        plays the bot first, and only if the Exploiter wins does the remark
        also explain how to beat the pattern.
        """
        seen = []
        for name in opponents if self._game_type.has_classic_rules else ():
            mine, theirs, _ = zip(*self._games[name])
            for finding in find_habits(mine, theirs)[:1]:
                habit = finding.habit
                seen.append(f'It is predictable. Against {name}: "'
                            f'{habit.modest_claim or habit.claim}", '
                            f"{how_often(finding)}.")
                wins, losses, *_ = summarize(self._play(
                    Exploiter(habit), habit.claim, self._rounds), seat=2)
                if wins > losses and not could_be_luck(wins, losses):
                    return [(f"{seen[-1]} To beat that, an opponent would "
                             f"{habit.reply}. One that did won by {wins:,} "
                             f"rounds to {losses:,}.")]
        return seen[:1]

    def _lack_of_randomness(self) -> list[str]:
        """Return a remark if the seed never affects the bot, or else []."""
        # Include the hardest opponent, because some bots play at random only
        # when they are losing.
        hardest = self._game_type.computer_players[-1]
        trials = [(BLIND_OPPONENT, self._rounds), (hardest, self._rounds),
                  *[(BLIND_OPPONENT, OPENING_ROUNDS)] * OPENINGS_TRIED]
        for number, (name, rounds) in enumerate(trials):
            again = self._play(self._game_type.players[name](), number, rounds)
            if again != self._games[name][:rounds]:
                return []
        return [(f"It uses no chance: {len(trials)} other seeds gave the same "
                 "moves. So an opponent that runs a copy of it can beat it "
                 "every round.")]


class Exploiter(RandomPlayer):
    """A player that tries to beat a bot by predicting it from its `habit`.

    In a round where the habit predicts nothing, it plays at random.
    """

    def __init__(self, habit: Habit) -> None:
        super().__init__()
        self._habit, self._seen = habit, Situation((), None)

    def move(self) -> str:
        expected = self._habit.move_for(self._seen)
        if expected is None:
            return super().move()
        # If the bot favours rock, play paper. If the bot avoids rock, play
        # scissors, which then cannot lose. Likewise for the other moves.
        step = 2 if self._habit.avoids else 1
        return MOVES[(expected + step) % 3]

    def learn(self, my_move: str, their_move: str) -> None:
        latest = (*self._seen.mine, MOVES.index(their_move))
        self._seen = Situation(latest[-MAX_PATTERN_ROUNDS:],
                               MOVES.index(my_move))


def _row(opponent: str, summary: Summary, is_luck: bool) -> str:
    wins, losses, draws, _ = summary
    luck = "  could be luck" if is_luck and (wins or losses) else ""
    return f"  {opponent:<18}{wins:>7}{losses:>8}{draws:>7}{luck}"
