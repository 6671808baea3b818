"""The kinds of puzzle, and all the secret rules that each kind can have.

A rule is made of several parts, such as "when it grins, it plays rock". The
condition ("grins") is called a *case*, and the move ("rock") is the case's
*meaning*. In any round, exactly one of a rule's cases holds.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from rps import spock
from rps.rules import CLASSIC, MOVES, Round, Rulebook

TELLS = ("grins", "blinks", "taps the table")
FACES, HANDS = ("grins", "blinks", "frowns"), ("taps", "waves", "shrugs")
# Lizard-Spock's moves, ordered so that each beats the one before it.
FIVE = ("rock", "paper", "scissors", "spock", "lizard")
ELEMENTS = ("mist", "thorn", "ember")
STEPS = {3: ("the same as", "what beats", "what loses to"),
         5: ("the same as", "one on from", "two on from", "two back from",
             "one back from")}


class Meaning(NamedTuple):
    """The move that a sign, such as a grin, says the opponent will play.

    The moves are arranged in a circle, in which each beats the one before.
    Meaning("your", 1) starts from your last move and goes one step forward, so
    the opponent plays the move that beats your last move.

    * `whose` says which player's move to start from: "your" or "its own". If
      `whose` is empty, start from the first move in the circle.
    * `steps` is how many places to go round the circle from there.
    * `ago` is how many rounds ago the starting move was played.
    """

    whose: str
    steps: int
    ago: int = 1

    def move(self, circle: Sequence[str], rounds: Sequence[Round]) -> str:
        # Start from circle[0] by default. This also covers the early rounds,
        # when there is no past move to look back at.
        start = 0
        if self.whose and len(rounds) >= self.ago:
            past = rounds[-self.ago]
            start = circle.index(past.move1 if self.whose == "your"
                                 else past.move2)
        return circle[(start + self.steps) % len(circle)]

    def words(self, circle: Sequence[str]) -> str:
        if not self.whose:
            return circle[self.steps]
        which = "last move" if self.ago == 1 else "move before last"
        return f"{STEPS[len(circle)][self.steps]} {self.whose} {which}"


class Rule(NamedTuple):
    """The secret rule by which a puzzle's opponent chooses its moves.

    For example, meanings["grins"] says what the opponent plays after it grins.
    `circle` lists the moves so that each one beats the one before it.
    """

    meanings: dict[str, Meaning]
    circle: tuple[str, ...] = MOVES
    rulebook: Rulebook = CLASSIC

    def case_in(self, cases: Sequence[str]) -> str:
        return next(case for case in cases if case in self.meanings)

    def move(self, cases: Sequence[str], rounds: Sequence[Round]) -> str:
        return self.meanings[self.case_in(cases)].move(self.circle, rounds)


def _each_sign(signs: Sequence[str], rounds: Sequence[Round]) -> list[str]:
    return list(signs)


class Twist(NamedTuple):
    """A kind of puzzle.

    `signs` has groups of gestures, such as ("grins", "blinks"). Before each
    round, the opponent makes one gesture from each group.
    """

    title: str
    opening: str
    signs: Sequence[Sequence[str]]
    rules: Callable[[], Iterator[Rule]]
    cases: Callable[[Sequence[str], Sequence[Round]], list[str]] = _each_sign
    streak: int = 6  # how many wins in a row are needed to solve the puzzle
    memory: int = 1  # how many rounds a rule may look back
    hides_who_wins: bool = False


def _meanings(size: int = 3) -> list[Meaning]:
    return [Meaning(whose, steps) for whose in ("", "your", "its own")
            for steps in range(size)]


def _all_assignments(cases: Sequence[str],
                     meanings: Sequence[Meaning] = ()) -> Iterator[Rule]:
    """Yield a Rule for every way to pair each of `cases` with a Meaning.

    A case is a condition, such as "grins". A Meaning says what the opponent
    then plays. No rule uses the same Meaning twice.
    """
    for chosen in permutations(meanings or _meanings(), len(cases)):
        yield Rule(dict(zip(cases, chosen)))


def _two_halves() -> Iterator[Rule]:
    for starts, steps in product(permutations(("", "your", "its own")),
                                 permutations(range(3))):
        yield Rule({f"{face} and {hand}": Meaning(whose, step)
                    for face, whose in zip(FACES, starts)
                    for hand, step in zip(HANDS, steps)})


def _decoy() -> Iterator[Rule]:
    yield from _all_assignments(FACES)
    yield from _all_assignments(HANDS)


def _long_memory() -> Iterator[Rule]:
    earlier = [each._replace(ago=2) for each in _meanings() if each.whose]
    return (rule for rule in _all_assignments(TELLS, [*_meanings(), *earlier])
            if any(each.ago == 2 for each in rule.meanings.values()))


def _elements() -> Iterator[Rule]:
    first, second, third = ELEMENTS
    for circle in (ELEMENTS, (first, third, second)):
        # List the moves in the order of ELEMENTS, because the player is shown
        # `rulebook.moves`. In the order of `circle`, that list would reveal
        # which move beats which.
        rulebook = Rulebook({(move, circle[circle.index(move) - 1]): "beats"
                             for move in ELEMENTS})
        for rule in _all_assignments(TELLS):
            yield Rule(rule.meanings, circle, rulebook)


def _five_moves() -> Iterator[Rule]:
    # Sort the (winner, loser) pairs by the winner's place in FIVE, so that
    # `rulebook.moves` has the same order as FIVE.
    rulebook = Rulebook(dict(sorted(spock.RULEBOOK.wins.items(),
                                    key=lambda win: FIVE.index(win[0][0]))))
    for rule in _all_assignments(TELLS, _meanings(len(FIVE))):
        yield Rule(rule.meanings, FIVE, rulebook)


def _mood(sign: str, has_lost: bool) -> str:
    return f"{sign} after {'you have won' if has_lost else 'any other round'}"


def _place(number: int, length: int) -> str:
    return f"is at step {number % length + 1} of {length}"


def _routines() -> Iterator[Rule]:
    for length in (2, 3, 4):
        yield from _all_assignments([_place(step, length)
                                     for step in range(length)])


MEANINGS = """\
  - it plays rock; or paper; or scissors
  - it copies your last move; or beats it; or loses to it
  - it repeats its own last move; or beats it; or loses to it"""
THREE_TELLS = ("Before each round, your opponent grins, blinks or taps the "
               "table")
TWO_SIGNS = ("Before each round, its face grins, blinks or frowns, and its "
             "hand taps, waves or shrugs.")

USUAL = Twist("", f"""\
{THREE_TELLS}. Each of those tells gives its move away, and means one of \
these all day:
{MEANINGS}""", [TELLS], lambda: _all_assignments(TELLS), streak=5)

# The hard puzzle for each day, from Monday to Sunday.
HARD = [
    Twist("Two halves", f"""\
{TWO_SIGNS} Each is half of its move, and no two mean the same.
  - the face says where to start: from rock; your last move; or its own last
  - the hand says what to play: that; what beats it; or what loses to it\
""", [FACES, HANDS], _two_halves,
          lambda signs, rounds: [" and ".join(signs)]),
    Twist("Strange moves", f"""\
Today's moves are mist, thorn and ember. Each beats one of the others, but \
you are not told which. {THREE_TELLS}. Each \
means a different one of these:
{MEANINGS.replace("; or ".join(MOVES), "; or ".join(ELEMENTS))}\
""", [TELLS], _elements, hides_who_wins=True),
    Twist("The decoy", f"""\
{TWO_SIGNS} One of the two is a decoy all day. Each sign of the other means a \
different one of these:
{MEANINGS}""", [FACES, HANDS], _decoy),
    Twist("A long memory", f"""\
{THREE_TELLS}. Each means a different one of these, and at least one looks \
back two rounds:
{MEANINGS}
  - any of those six, but for the move before last""", [TELLS], _long_memory,
          memory=2),
    Twist("Five moves", f"""\
Today is Lizard-Spock. Put its moves in a circle: {", ".join(FIVE)}. Each is \
beaten by the one after it, and by the one two before it. {THREE_TELLS}. Each \
means a different one of these:
  - it plays one move of the five
  - it goes a fixed number of places round the circle, from your last move
  - it does that from its own last move""", [TELLS], _five_moves, streak=7),
    Twist("A sore loser", f"""\
Before each round, your opponent grins or blinks. Each has one meaning just \
after you have won a round, and another the rest of the time. All four differ:
{MEANINGS}""", [TELLS[:2]],
          lambda: _all_assignments([_mood(sign, has_lost) for sign in TELLS[:2]
                                    for has_lost in (False, True)]),
          lambda signs, rounds: [_mood(
              signs[0], bool(rounds) and rounds[-1].winner == 1)]),
    Twist("A straight face", f"""\
Today there are no tells. From round 1, your opponent goes through a routine \
of two, three or four steps, again and again. Each step is a different one of \
these:
{MEANINGS}""", [["keeps a straight face"]], _routines,
          lambda signs, rounds: [_place(len(rounds), length)
                                 for length in (2, 3, 4)]),
]
