"""Parsing one line of a rules file.

A line has a winner, followed by one clause for each loser. For example, "Tide
drowns ember, soaks sand & fern" has the clauses "drowns ember", "soaks sand"
and "fern". A line that could be read in two ways raises ValueError.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from rps.rules_file.stored import MAX_MOVE_CHARS, WayToWin
from rps.support.text import brief, folded

COMMAS = (",", ";", "\N{FULLWIDTH COMMA}", "\N{IDEOGRAPHIC COMMA}")
SEPARATORS = (*COMMAS, "and", "&")
ARROW = re.compile(r"[-=]{0,3}>+")
# Matches an arrow, a comma or a semicolon, to be split off as a separate word.
# A semicolon matches only at the end of a word, so "a;b" stays whole.
SYMBOL = re.compile(rf"(>=|<+[-=]*>?|{ARROW.pattern}|[,\uff0c\u3001]|;(?!\S))")
PUNCTUATION = "()[]\"'*_.!?:\u2018\u2019\u201c\u201d"
ARTICLES = {"a", "an", "the"}
PARTICLES = {"apart", "away", "back", "down", "in", "off", "out", "over", "up"}
PREPOSITIONS = {"around", "at", "for", "from", "in", "into", "of", "off", "on",
                "onto", "out", "over", "through", "to", "under"}
# A word may be a misspelt move if difflib rates their similarity at least this
# high. For example, "rcok" and "rock" score exactly 0.75.
MIN_SIMILARITY = 0.75
# At most this many words in a line are checked for typos.
MAX_WORDS_CHECKED = 20

# Patterns for lines in which the first move is not the winner. Before the
# patterns are tried, each move in the line is replaced with the word MOVE. For
# example, "rock loses to paper" becomes "MOVE loses to MOVE".
NOT_WINNING_WORDS = (
    # The loser comes first.
    r"\S*[<\u2190\u2264]\S*",
    r"(loses?|lost|losing)( \w+){0,3} (to|against|vs)", r"loses?( MOVE)?$",
    r"(weak|weaker|vulnerable|inferior|worse) (to|against|than|vs)",
    "weakness(es)?", "(is|are) less than", "no match for",
    r"(dies?|falls?|succumbs?|surrenders?|yields?) to",
    r"((is|are|gets?)|(?!MOVE)\S*[^s\s]) by( \S+){0,5} MOVE",
    r"MOVE( \S+){0,5} MOVE wins?$",
    # The line describes a draw, or does not say who wins.
    "=+", ">=", "MOVE (vs|versus)", "(ties?|equals?) MOVE", "equal to",
    r"(ties?|tied|draws?|drew) (with|against)", "same as",
    # The line says that something does not happen.
    r"(not|\S+n['\u2019]t|never|cannot) (beats?|defeats?|wins?|MOVE)",
    r"(except|but|apart from|other than)( for)?( the)? MOVE$",
)
NOT_A_WIN = re.compile(rf"(?<!\S)({'|'.join(NOT_WINNING_WORDS)})(?!\S)")
NUMBER = re.compile(r"[-+=:x]?\d+([.:/-]\d+)?(x|pts?)?")
POINTS = re.compile(r"\b(\d+|a|one|two|three|four|five|ten|double|extra)"
                    r" points?\b")
WRITE_A_RULE = ("Write the winner, a verb and the loser, as in: well swallows "
                "rock. If it is a title or a note, start it with #")


class Word(NamedTuple):
    """A token in a line: a word, a symbol, or a move such as "magic wand".

    `move` is the name of the move, or "" if the token is not a move.
    """

    text: str
    move: str = ""

    @property
    def plain(self) -> str:
        return folded(self.text.strip(PUNCTUATION))


class Doubt(NamedTuple):
    """An unclear line, which is accepted only if other rules make it clear.

    `pairs` lists the pairs of moves for which the line may or may not give a
    winner. Once the whole file has been read, `error` is raised if any of
    those pairs still has no winner.
    """

    pairs: list[tuple[str, str]]
    error: ValueError


def split_words(line: str) -> list[str]:
    """Split a line at its spaces, and around each comma or arrow."""
    words = SYMBOL.sub(r" \1 ", line).split()
    return [word.removesuffix(":") or word for word in words]


def near_spelling(word: str, moves: Iterable[str]) -> str | None:
    """Return the move that `word` may be a misspelling of."""
    # Names that differ only in digits, such as move1 and move2, are not typos.
    others = {folded(move): move for move in moves
              if re.sub(r"\d", "", move) != re.sub(r"\d", "", word)}
    near = get_close_matches(folded(word[:MAX_MOVE_CHARS]), others, 1,
                             MIN_SIMILARITY)
    return others[near[0]] if near else None


class Moves:
    """Finds the moves of a game among the words of a line."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        self._by_spelling = {folded(name): name for name in self.names}
        self._max_words = 1 + max((name.count("-") for name in self.names),
                                  default=0)

    def mark(self, words: Sequence[str]) -> Iterator[Word]:
        start = 0
        while start < len(words):
            length, move = self._longest_at(words, start)
            yield Word(" ".join(words[start:start + length]), move)
            start += length

    def _longest_at(self, words: Sequence[str], start: int) -> tuple[int, str]:
        for length in range(min(self._max_words, len(words) - start), 0, -1):
            spelling = folded("-".join(words[start:start + length]))
            for each in (spelling, spelling.strip(PUNCTUATION)):
                if each in self._by_spelling:
                    return length, self._by_spelling[each]
        return 1, ""


class Sentence:
    """Parses the `words` on line `number` of a rules file."""

    def __init__(self, number: int, words: list[str], moves: Moves) -> None:
        self.number, self._moves = number, moves
        self._text = " ".join(words).replace(" ,", ",")
        self.words = list(moves.mark(words))
        self.doubts: list[Doubt] = []

    def error(self, why: str) -> ValueError:
        return ValueError(f"line {self.number}: {brief(self._text)} {why}")

    def check_wording(self) -> None:
        """Raise ValueError unless the line says that its first move wins.

        A line that awards points is refused too.
        """
        outline = " ".join("MOVE" if word.move else word.plain
                           for word in self.words)
        if NOT_A_WIN.search(re.sub(r"\b-\b", " ", outline)):
            raise self.error("does not say that its first move wins. Put the "
                             "winner first, and leave out any draw")
        after_winner = outline.partition("MOVE")[2].split()
        if POINTS.search(folded(self._text)) or any(
                map(NUMBER.fullmatch, after_winner)):
            raise self.points_error()

    def points_error(self) -> ValueError:
        return self.error("seems to give points, but every win is worth one. "
                          "Take the points out")

    def losers_at_a_glance(self) -> list[str]:
        """Guess the losers, without parsing the line fully.

        A loser is a move just before a comma, an "and" or the end of the line.
        """
        words = [*self.words[1:], Word(",")]
        return [word.move for word, after in pairwise(words)
                if word.move and _is_separator(after)]

    def rules(self) -> list[WayToWin]:
        """Return a rule for each move that the line's winner beats.

        If the line is unclear, but the file's other rules might make it clear,
        add a Doubt to `self.doubts` for the caller to check later.
        """
        places = [place for place, word in enumerate(self.words) if word.move]
        if places and [word.plain for word in self.words[places[0] + 1:]] == [
                "beats", "nothing"] and len(places) == 1:
            # Accept a line such as "rock beats nothing", because the command
            # `rps rules` prints such a line for a move that never wins.
            return []
        if len(places) < 2:
            raise self._unknown_move(self.words, "does not name two moves")
        before, (winner, *rest) = (self.words[:places[0]],
                                   self.words[places[0]:])
        if _is_separator(rest[0]) or (len(before) > 1
                                      and before[-1].plain in ("and", "&")):
            raise self._two_winners()
        clauses = _clauses(rest)
        self._drop_trailing_remark(winner.move, clauses)
        rules, verb = [], ""
        for _, clause in clauses:
            own_verb, loser = self._read_clause(winner.move, clause,
                                                is_alone=len(clauses) == 1)
            if not (verb := own_verb or verb):
                raise self.error(f"has no verb. {WRITE_A_RULE}")
            rules.append(WayToWin(self.number, winner.move, verb, loser))
        return rules

    def _drop_trailing_remark(self, winner: str,
                              clauses: list[tuple[str, list[Word]]]) -> None:
        """Remove the last of `clauses` if it is a remark that names no move.

        For example, "rock blunts scissors, as it always has" ends in a remark.
        """
        separator, words = clauses[-1]
        if separator in COMMAS and len(words) > 1 and not any(
                word.move for word in words):
            clauses.pop()
            # The "remark" might really be a clause whose loser is misspelt. So
            # save an error to raise later, unless the file turns out to say
            # who wins between `winner` and each of the other moves.
            self.doubts.append(Doubt(
                [(winner, move) for move in self._moves.names
                 if move != winner], self._no_loser(words)))

    def _read_clause(self, winner: str, words: list[Word],
                     is_alone: bool) -> tuple[str, str]:
        """Return (verb, loser) for a clause such as "soaks sand".

        The verb is "" if the clause names only the loser.
        """
        places = [place for place, word in enumerate(words) if word.move]
        if not places:
            raise self._no_loser(words)
        before, after = words[:places[0]], words[places[-1] + 1:]
        has_verb = any(word.plain not in ARTICLES for word in before)
        if not has_verb and (len(places) > 1 or len(after) > 1):
            raise self._two_rules()
        for word in after[:MAX_WORDS_CHECKED]:
            if near := near_spelling(word.plain, self._moves.names):
                raise self.error(f"may have another loser. Is {word.text} "
                                 f"meant to be {near}, after a comma?")
        if len(places) > 1 and before[-1].plain in ("or", "/", "+"):
            raise self._two_winners()
        for inner, following in pairwise(places):
            self._check_move_in_verb(winner, words[inner].move,
                                     words[inner + 1:following],
                                     is_alone and len(places) == 2)
        verb = [word.text for word in words[:places[-1]]] if has_verb else []
        if verb and len(after) == 1 and after[0].plain in PARTICLES:
            # Join a final word such as "out" to the verb, so that "water puts
            # fire out" is shown as "water puts out fire".
            verb = [word for word in verb if folded(word) not in ARTICLES]
            verb.append(after[0].plain)
        text = " ".join(verb)
        loser = words[places[-1]].move
        return ("beats" if ARROW.fullmatch(text) else text), loser

    def _check_move_in_verb(self, winner: str, inner: str, link: list[Word],
                            is_the_only_one: bool) -> None:
        """Raise ValueError if the move `inner` could be read as a loser.

        In "cup holds water for tree", `inner` is the move "water", and `link`
        is the words between it and the next move: just "for". When those words
        are all prepositions, `inner` is clearly part of the verb ("holds water
        for"), so the rule is accepted. In some less clear cases, the error is
        saved in `self.doubts`, because other rules may make the line clear.
        """
        linking = {word.plain for word in link} - ARTICLES
        if linking and linking <= PREPOSITIONS:
            return
        if not is_the_only_one or any(map(ARROW.fullmatch, linking)):
            raise self._two_rules()
        error = self.error(
            f"does not make clear whether {winner} beats {inner}. Put a comma "
            f"between two losers, and keep {inner} out of the verb")
        if not linking:
            raise error
        if inner != winner:
            self.doubts.append(Doubt([(winner, inner)], error))

    def _two_winners(self) -> ValueError:
        return self.error("seems to have two winners. Give each winner a line "
                          "of its own")

    def _two_rules(self) -> ValueError:
        return self.error("is not one rule. Give each rule a line of its own, "
                          "and put a comma between two losers. If it is a "
                          "title or a note, start it with #")

    def _no_loser(self, words: list[Word]) -> ValueError:
        text = " ".join(word.text for word in words)
        return self._unknown_move(words, f"has no move in {brief(text)}")

    def _unknown_move(self, words: list[Word], why: str) -> ValueError:
        for word in words[:MAX_WORDS_CHECKED]:
            if not word.move and (
                    near := near_spelling(word.text, self._moves.names)):
                return self.error(f"{why}. Is {word.text} meant to be {near}?")
        return self.error(f"{why}. Every move must be on a moves: line, or "
                          "else both win and lose. A title or a note starts "
                          "with #")


def _is_separator(word: Word) -> bool:
    return not word.move and word.plain in SEPARATORS


def _clauses(words: list[Word]) -> list[tuple[str, list[Word]]]:
    """Split the words after the winner into (separator, clause) pairs."""
    clauses: list[tuple[str, list[Word]]] = [("", [])]
    for place, word in enumerate(words):
        if not _is_separator(word) or _joins_two_verbs(words, place):
            clauses[-1][1].append(word)
        elif clauses[-1][1]:
            clauses.append((word.plain, []))
        else:  # Treat ", and" as one separator.
            clauses[-1] = word.plain, []
    return [clause for clause in clauses if clause[1]]


def _joins_two_verbs(words: list[Word], place: int) -> bool:
    """Return True for the "and" in "crushes and grinds scissors"."""
    return (place == 1 and len(words) > 3 and words[1].text not in COMMAS
            and not (words[0].move or words[2].move))
