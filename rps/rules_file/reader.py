"""Reading a rules file, and refusing a file that could be misread.

Each rule is a line such as "well swallows rock". A file may list its moves on
a `moves:` line. Without that line, the moves are the first and last words of
each rule, here "well" and "rock". To catch typos, each of those words must
then be the winner in at least one rule and a loser in at least one other.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from unicodedata import normalize

from rps.rules import Rulebook
from rps.rules_file.sentence import (
    ARTICLES,
    NUMBER,
    SEPARATORS,
    WRITE_A_RULE,
    Moves,
    Sentence,
    near_spelling,
    split_words,
)
from rps.rules_file.stored import (
    MAX_MOVE_CHARS,
    MAX_RULES_BYTES,
    check_move_count,
    read_tournament_copy,
    rulebook_of,
)
from rps.support.errors import UserError
from rps.support.files import refuse_unless_a_file
from rps.support.text import REPLACEMENT_CHAR, brief, decode, folded, one_line

# This pattern finds a list marker such as "-" or "1." at the start of a line,
# or punctuation at the end.
BULLET_OR_FULL_STOP = re.compile(r"^([-*\N{BULLET}]|\d+[.)])\s|[.,;!]{1,3}$")
DECLARATION = re.compile(r"moves\s*:", re.IGNORECASE)
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u00ad\0\x1a"))
# The error about words that may not be moves shows at most this many words,
# and at most this many line numbers for each word.
MAX_LISTED = 8

Lines = dict[int, list[str]]  # each rule's words, keyed by line number


def load_rulebook(path: str | os.PathLike[str]) -> Rulebook:
    """Read a rules file, or raise a ValueError that names the bad line."""
    name, file = one_line(os.fspath(path)), Path(os.path.expanduser(path))
    refuse_unless_a_file(file)
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_RULES_BYTES + 1)
    except OSError as error:
        raise UserError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > MAX_RULES_BYTES:
        raise UserError(f"{name} is over the limit of a rules file, "
                        f"{MAX_RULES_BYTES >> 20} MiB")
    text = decode(data)
    try:
        return read_tournament_copy(file, text) or read_rules(text)
    except ValueError as why:
        raise UserError(f"{name}, {why}") from None


def read_rules(text: str) -> Rulebook:
    """Make a game from the text of a rules file, or raise ValueError."""
    lines: Lines = {}
    declared: list[str] = []
    declared_on = 0
    for number, line in _numbered_lines(text):
        if not (start := DECLARATION.match(line)):
            lines[number] = split_words(line)
        elif lines or declared:
            raise ValueError(
                f"line {number}: a file has one moves: line, which comes "
                "before the rules. Start any title above it with #")
        else:
            declared = _declared_moves(line[start.end():], number)
            declared_on = number

    moves = Moves(declared or _words_at_the_ends(lines))
    sentences = [Sentence(number, words, moves)
                 for number, words in lines.items()]
    for sentence in sentences:
        sentence.check_wording()
    if not declared:
        _refuse_doubtful_moves(sentences, moves.names)
    rules = [rule for sentence in sentences for rule in sentence.rules()]
    rulebook = rulebook_of(rules)
    _refuse_doubts(sentences, rulebook)
    if not declared:
        return rulebook

    if unused := [move for move in declared if move not in rulebook.moves]:
        raise ValueError(
            f"line {declared_on}: no rule has {', '.join(unused)}. Give each "
            "move a rule, or take it off this line")
    # A Rulebook takes the order of its moves from the rules. So sort the rules
    # by winner, to match the order on the "moves:" line.
    return rulebook_of(sorted(rules,
                              key=lambda rule: declared.index(rule.winner)))


def _numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield (line number, text) for each line, without comments or bullets."""
    plain = normalize("NFC", text.translate(INVISIBLE))
    for number, whole in enumerate(re.split(r"\r\n|\r|\n", plain), start=1):
        line = " ".join(whole.partition("#")[0].split())
        if REPLACEMENT_CHAR in line:
            raise ValueError(f"line {number}: {brief(line)} has characters "
                             "that cannot be read. Save the file as UTF-8")
        if one_line(line) != line:
            raise ValueError(f"line {number}: {brief(line)} has a control "
                             "character, which cannot be read. Take it out")
        if line := BULLET_OR_FULL_STOP.sub("", line).strip():
            yield number, line


def _declared_moves(text: str, number: int) -> list[str]:
    """Return the moves that are listed on a "moves:" line.

    A name of several words is hyphenated: "magic wand" gives "magic-wand".
    """
    phrases: list[list[str]] = [[]]
    for word in split_words(text):
        if folded(word) in (*SEPARATORS, "or"):
            phrases.append([])
        else:
            phrases[-1].append(word)
    moves: dict[str, str] = {}
    for move in map("-".join, filter(None, phrases)):
        moves.setdefault(folded(move), move)
    if len(moves) < 2:
        raise ValueError(f"line {number}: put every move on this line, with "
                         "commas between, as in: moves: rock, magic wand")
    check_move_count(len(moves), number)
    for move in moves.values():
        _check_length(move, number)
    return list(moves.values())


def _words_at_the_ends(lines: Lines) -> list[str]:
    """Return the distinct words that start or end a rule, ignoring case."""
    seen = set()
    for number, words in lines.items():
        if len(words) < 3:
            raise ValueError(f"line {number}: {brief(' '.join(words))} is not "
                             f"one rule. {WRITE_A_RULE}")
        for word in (words[0], words[-1]):
            _check_length(word, number)
            seen.add(folded(word))
        check_move_count(len(seen), number)
    # If the file has both "rock" and "Rock", choose one spelling. Prefer a
    # word that ends a line or comes before a comma or "and", because a line's
    # first word may be capitalised only because it starts the sentence.
    spellings: dict[str, str] = {}
    for word in [*(words[-1] for words in lines.values()),
                 *(word for words in lines.values()
                   for word, after in pairwise(words[1:])
                   if after in SEPARATORS),
                 *(words[0] for words in lines.values())]:
        if folded(word) in seen:
            spellings.setdefault(folded(word), word)
    return list(spellings.values())


def _check_length(move: str, number: int) -> None:
    if len(move) > MAX_MOVE_CHARS:
        raise ValueError(f"line {number}: {brief(move)} is too long. A move "
                         f"may have {MAX_MOVE_CHARS} characters")


def _refuse_doubtful_moves(sentences: list[Sentence],
                           moves: list[str]) -> None:
    """Raise ValueError if a word in `moves` only wins, or only loses.

    Such a word is probably a typo or a stray word, and not a real move.
    """
    wins, losses = defaultdict(list), defaultdict(list)
    for sentence in sentences:
        wins[sentence.words[0].move].append(sentence)
        for loser in sentence.losers_at_a_glance():
            losses[loser].append(sentence)
    odd = {move: wins[move] or losses[move] for move in moves
           if bool(wins[move]) != bool(losses[move])}
    if not odd:
        return
    for word, used_in in odd.items():
        if NUMBER.fullmatch(word) and not wins[word] and not any(
                NUMBER.fullmatch(move) for move in moves if wins[move]):
            raise used_in[0].points_error()

    words = sorted(odd, key=lambda word: (odd[word][0].number, not wins[word]))
    report = [(f"line {odd[words[0]][0].number}: a move must both win and "
               "lose, so these words may not be moves:")]
    for word in words[:MAX_LISTED]:
        numbers = [str(each.number) for each in odd[word][:MAX_LISTED]]
        near = near_spelling(word, moves)
        report.append(
            f"  {word} never {'loses' if wins[word] else 'wins'} "
            f"({'lines' if numbers[1:] else 'line'} {', '.join(numbers)})"
            + (f". Is it meant to be {near}?" if near else ""))
    raise ValueError("\n".join([
        *report,
        ("If a line is a title or a note, start it with #. Otherwise, correct "
         "the spelling,"),
        "or list your moves above the rules. Here is a line to start from:",
        f"  moves: {', '.join(_likely_moves(sentences, odd))}"]))


def _likely_moves(sentences: list[Sentence],
                  odd: dict[str, list[Sentence]]) -> list[str]:
    """Guess the moves, to suggest a "moves:" line in an error message.

    Each key of `odd` is a word that never wins, or never loses. Its value
    lists the sentences that use the word.
    """
    uses = Counter(word.move for sentence in sentences
                   for word in sentence.words if word.move)
    neighbours = Counter((one.move, two.move) for sentence in sentences
                         for one, two in pairwise(sentence.words))

    def is_probably_not_a_move(word: str, sentence: Sentence) -> bool:
        others = {each.move for each in sentence.words} - {"", word}
        is_a_title = all(uses[each] == 1 for each in (word, *others))
        return len(others) > 1 or is_a_title

    likely = {move: move for move in uses if folded(move) not in ARTICLES}
    for word, used_in in odd.items():
        if uses[word] == len(used_in) and all(
                is_probably_not_a_move(word, sentence)
                for sentence in used_in):
            likely.pop(word, None)
    for (one, two), count in neighbours.items():
        if {one, two} <= likely.keys() and count == uses[one] == uses[two]:
            likely[one] = f"{one} {likely.pop(two)}"
    return list(likely.values())


def _refuse_doubts(sentences: list[Sentence], rulebook: Rulebook) -> None:
    for sentence in sentences:
        for pairs, error in sentence.doubts:
            if not all(rulebook.beats(one, two) or rulebook.beats(two, one)
                       for one, two in pairs):
                raise error
