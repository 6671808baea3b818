"""What `rps host` and `rps join` share: the games, once they have met."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from rps.catalogue import GameType, name_for_records
from rps.cli import seating
from rps.cli.options import Parser, file_to_save
from rps.cli.play import greet, warn_of_new_moves
from rps.console.commentary import Console
from rps.console.keyboard import read_line
from rps.console.prompt import ALIASES, ConsoleOptions, Quit
from rps.game import Game
from rps.match import Ending, Match
from rps.network.desk import Desk, FriendsPrompt
from rps.network.friend import Friend, Person, Program
from rps.network.link import Link
from rps.network.meeting import Guest, Host
from rps.savefile.resume import Saver
from rps.savefile.saving_game import SavingGame
from rps.seats import AnyPlayer, give_rulebook, seed_players
from rps.summary import OTHER_SEAT
from rps.support.text import YOU

# Seconds to wait for the friend to hear all: of a game's last round, or else
# only that we have left.
LONG_GOODBYE, SHORT_GOODBYE = 10, 1
REMATCH = "Play again? (y or n)"
YES, NO = ("y", "yes"), ("n", "no", "quit")


def add_own_side(parser: Parser) -> None:
    parser.add("--name NAME", "what to call you", default="", type=str.strip)
    parser.add("--player WHO", "a bot that plays in your place",
               default="human")
    parser.add("--save FILE", "keep every round in a CSV file",
               type=file_to_save)
    parser.add_bot_options("repeat your bot's chance")
    parser.set_defaults(opponent="human", debug=False)


@contextmanager
def visit(end: Host | Guest, options: Namespace) -> Iterator["Visit"]:
    """Keep in touch with the friend, and tell them when it is over."""
    this = Visit(Link(end), options)
    try:
        with suppress(Quit):
            yield this
    finally:
        this.link.close(LONG_GOODBYE if this.has_finished else SHORT_GOODBYE)


class FriendsMatch(Match):
    """Whoever leaves this match before its set end loses it."""

    def __init__(self, game: Game, ending: Ending, link: Link,
                 has_a_person: bool) -> None:
        super().__init__(game, ending, has_a_person, starts_level=True)
        self._link = link

    def forfeited_by(self) -> int | None:
        if self.is_over() or not self.ending.is_set():
            return None
        return 2 if self._link.ending else 1

    def winner(self) -> int | None:
        if seat := self.forfeited_by():
            return OTHER_SEAT[seat]
        return super().winner()


class Visit:
    """One game after another, until either side has had enough."""

    has_finished = False  # whether the latest game was played to its end

    def __init__(self, link: Link, options: Namespace) -> None:
        self.link, self._options, self._desk = link, options, Desk()
        self._is_a_person = options.player == "human"
        self.friend = Friend(link, self._desk, self._is_a_person)

    def introduce(self) -> None:
        options = self._options
        bots_name = os.path.basename(options.player).removesuffix(".py")
        self.friend.introduce(options.name or (
            "" if self._is_a_person else bots_name))

    def play(self, game_type: GameType) -> None:
        is_first = True
        while is_first or self._both_want_more():
            self._play(game_type, is_first)
            is_first = False

    def _play(self, game_type: GameType, is_first: bool) -> None:
        options, friend = self._options, self.friend
        friend.begin_game()
        self.has_finished = False
        with ExitStack() as stack:
            game = SavingGame(self._own_player(game_type, stack), friend,
                              rulebook=game_type.rulebook)
            greet(game, game_type, options, is_first, offers_opponents=False)
            if options.save:
                stack.callback(Saver(options.save, game,
                                     name_for_records(friend.name),
                                     seed=None).close)
                if is_first:
                    warn_of_new_moves(options.save, game, game_type)
            is_resumed = bool(game.rounds)
            game.console = Console(
                game, options=ConsoleOptions(is_coloured=True,
                                             is_resumed=is_resumed,
                                             has_other_opponents=is_resumed),
                prompt=FriendsPrompt(game, self._desk, friend.say_if_moved,
                                     friend.say_if_gone))
            ending = Ending(options.rounds, options.best_of, options.lead)
            match = FriendsMatch(game, ending, self.link,
                                 self._is_a_person or friend.is_a_person)
            game.play_match(match)
            self.has_finished = match.is_over()

    def _own_player(self, game_type: GameType, stack: ExitStack) -> AnyPlayer:
        options, seal = self._options, self.friend.play_against
        if self._is_a_person:
            return Person(options.name or YOU, seal)
        bot = stack.enter_context(seating.one_player(
            options.player, game_type, options, options.rounds, 1))
        give_rulebook(game_type.rulebook, bot)
        seed_players(bot, None, options.seed)
        return Program(options.name or bot.name, bot, seal)

    def _both_want_more(self) -> bool:
        """A bot will always play a person again, and never another bot."""
        friend = self.friend
        if not (self.has_finished
                and (self._is_a_person or friend.is_a_person)):
            return False
        if self._is_a_person and not self._wants_more():
            return False
        self.link.send("again")
        friend.expect("again", f"Waiting for {friend.name} to agree.")
        print()
        return True

    def _wants_more(self) -> bool:
        self._desk.typed_ahead.clear()  # which was meant for the game
        typed = ""
        while ALIASES.get(typed, typed) not in (*YES, *NO):
            try:
                with self._desk.asking(f"{REMATCH}> "):
                    typed = read_line(REMATCH, [], False).strip().lower()
            except UnicodeDecodeError:
                continue
            except EOFError:
                print()
                self.friend.say_if_gone()
                break
        return typed in YES
