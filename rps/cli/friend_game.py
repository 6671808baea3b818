"""What `rps host` and `rps join` share: the matches, and how each one ends."""

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from time import monotonic

from rps.catalogue import GameType, name_for_records
from rps.cli import opponents
from rps.cli.options import Parser, file_to_save
from rps.cli.play import greet, warn_of_new_moves
from rps.console.commentary import Console
from rps.console.keyboard import read_line
from rps.console.prompt import ALIASES, ConsoleOptions, Quit
from rps.console.round_prompt import RoundPrompt
from rps.console.screen import show
from rps.game import Game
from rps.network.messages import HOST, OTHER_SIDE
from rps.network.protocol import Event, Record, Side, Stop
from rps.network.session import Session
from rps.network.terminal import Terminal
from rps.players import HumanPlayer
from rps.savefile.resume import ROUNDS_RELEARNED, refuse_if_unwritable
from rps.savefile.saved_game import SavedGame
from rps.savefile.saving_game import SavingGame
from rps.seats import AnyPlayer, give_rulebook, seed_players
from rps.support.errors import UserError
from rps.support.text import YOU, counted, one_line

POLL_SECONDS = 0.05  # between looks at the keyboard, while waiting
NOTICEABLE_SECONDS = 0.3  # a shorter wait is not worth a line
GIVE_UP_SECONDS = 120  # without a connection, for a side that cannot type quit
GOODBYE_SECONDS = 2  # for the friend to answer a goodbye
LAST_RESULT_SECONDS = 10  # for a guest to come back and hear the last round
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


def name_to_send(options: Namespace) -> str:
    if options.name or options.player == "human":
        return str(options.name)
    return str(os.path.basename(options.player).removesuffix(".py"))


class Visit(ExitStack):
    """One match after another, until either side has had enough."""

    def __init__(self, side: Side, options: Namespace) -> None:
        super().__init__()
        self.terminal = Terminal()
        self.session = Session(side, self._report)
        self.callback(self.session.hang_up)
        self._side, self._options = side, options
        self._is_a_person = options.player == "human"
        self._can_type = self._is_a_person and sys.stdin.isatty()
        self._bot_process = self.enter_context(ExitStack())
        self._saved: SavedGame | None = None
        self._was_lost = self._has_given_up = False

    def prepare(self, game_type: GameType) -> None:
        """Find any fault of the bot or the file, before anybody joins in."""
        self._game_type, options = game_type, self._options
        self._start_bot()
        if options.save:
            self._saved = SavedGame(options.save, game_type.rulebook)
            self._saved_before = self._saved.read().rounds
            refuse_if_unwritable(options.save)

    def wait_until(self, condition: Callable[[], object], waiting: str = "",
                   if_typed: str = "Please wait, or type quit.") -> None:
        """Wait for the friend, or raise Quit once there is no use in it."""
        began = monotonic()
        while not self.session.wait_for(condition, POLL_SECONDS):
            if waiting and monotonic() - began > NOTICEABLE_SECONDS:
                self.terminal.interject(waiting)
                waiting = ""
            self._answer_typing(if_typed)
            self._give_up_if_due()
        if not condition():
            raise Quit

    def refuse_offence(self) -> None:
        """Fail, if the friend's rps has not kept to the protocol."""
        side = self._side
        if side.stop is Stop.FORFEIT:
            raise UserError(
                f"{self._friend_name()} {side.offence}, in round "
                f"{len(side.records[-1].rounds) + 1}, and so forfeits the "
                "match.")
        if side.stop is Stop.VIOLATION:
            raise UserError(f"{self._friend_name()} {side.offence}.")

    def play(self) -> None:
        """Wait until the two sides have met, and play every match."""
        side = self._side
        with suppress(Quit):
            self.wait_until(lambda: side.is_ready)
        if side.records:
            self._play_match(is_first=True)
            while self._both_want_more():
                print()
                self._start_bot()
                self._play_match(is_first=False)
            self._leave(finish=False)
        self.refuse_offence()

    def _start_bot(self) -> None:
        """Start a new bot for the coming match, if a bot plays."""
        options, game_type = self._options, self._game_type
        self._bot_process.close()
        if not self._is_a_person:
            rounds = self._side.terms and self._side.terms.ending.rounds
            self._bot = self._bot_process.enter_context(opponents.one_player(
                options.player, game_type, options, rounds, 1))
            give_rulebook(game_type.rulebook, self._bot)
            seed_players(self._bot, None, options.seed)

    def _play_match(self, is_first: bool) -> None:
        record = self._side.records[-1]
        game = self._new_game(record)
        try:
            self._begin(game, record, is_first)
            while len(game.rounds) < len(record.rounds) or (
                    not record.match.is_over()):
                game.play_round()
        except Quit as error:
            self._exit_if_guest_was_closed(error)
            self._leave(finish=not self._has_given_up)
        except BaseException as error:
            self._exit_if_guest_was_closed(error)
            is_ctrl_c = isinstance(error, KeyboardInterrupt)
            self._leave(finish=is_ctrl_c)
            if is_ctrl_c:
                print()
            self._announce_ending(game, record)
            raise
        self._announce_ending(game, record)

    def _exit_if_guest_was_closed(self, error: BaseException) -> None:
        """Send no goodbye for a closed window, so the guest can come back."""
        if self._side.role == HOST or not self._can_type:
            return
        if isinstance(error, SystemExit):  # as SIGHUP and SIGTERM raise
            raise error
        if not sys.stdin.isatty():  # input can end before SIGHUP comes
            sys.exit(1)

    def _new_game(self, record: Record) -> SavingGame:
        def commit(move: str) -> str:
            self.session.do(partial(self._side.play, move))
            return move

        def friends_move() -> str:
            number = len(game.rounds)
            sealed = "Your move is already sealed, and cannot be changed."
            self.wait_until(lambda: len(record.rounds) > number,
                            f"Waiting for {game.console.names[2]} to move.",
                            sealed)
            self._answer_typing(sealed)
            return record.rounds[number].move2

        own: AnyPlayer
        if self._is_a_person:
            own = CommittingPerson(self._options.name or YOU, commit)
        else:
            own = CommittingBot(self._options.name or self._bot.name,
                                self._bot, commit)
        game: SavingGame = SavingGame(
            own, StandIn(self._friend_name(), friends_move),
            rulebook=self._game_type.rulebook)
        game.console = Console(game, options=ConsoleOptions(is_coloured=True),
                               prompt=NetworkPrompt(game, self.terminal,
                                                    self._side))
        return game

    def _begin(self, game: SavingGame, record: Record, is_first: bool) -> None:
        """Greet, and take up any rounds from before this rps was started."""
        greet(game, self._game_type, record.match.ending, is_first)
        if self._saved and is_first:
            self._saved.open(show)
            self.callback(self._saved.close)
            show(one_line(f"Saving every round to {self._saved.name}."))
            warn_of_new_moves(self._saved, self._saved_before, self._game_type)
        game.resume(record.rounds, save=partial(self._save, game))
        if game.rounds:
            show(f"Carrying on after {counted(len(game.rounds), 'round')}.  "
                 f"Score: {game.console.tally(game.score)}")
            for mine, theirs, _ in game.rounds[-ROUNDS_RELEARNED:]:
                game.p1.learn(mine, theirs)

    def _save(self, game: Game) -> None:
        if self._saved:
            self._saved.add(game.rounds[-1],
                            name_for_records(game.console.names[2]))

    def _leave(self, finish: bool) -> None:
        """Say goodbye, and wait a moment for the answer."""
        side = self._side
        self.session.do(partial(side.leave, finish))
        seconds = GOODBYE_SECONDS
        if side.role == HOST and side.records[-1].match.is_over():
            seconds = LAST_RESULT_SECONDS
        self.session.wait_for(lambda: False, seconds)
        self.session.hang_up()

    def _announce_ending(self, game: SavingGame, record: Record) -> None:
        side, console = self._side, game.console
        # A round may have been completed while this side was leaving.
        for mine, theirs, _ in record.rounds[len(game.rounds):]:
            names = console.names
            game.p1 = StandIn(names[1], partial(str, mine))
            game.p2 = StandIn(names[2], partial(str, theirs))
            game.play_round()
        if side.stop is Stop.FORFEIT:
            show(f"Score so far: {console.tally(game.score)}")
        elif not side.is_finished():
            show(f"The match is unfinished: {self._why_unfinished()}.")
            if side.has_shown_move:
                show(f"Round {len(game.rounds) + 1} was left unopened, after "
                     "your move was shown.")
            show(f"Score so far: {console.tally(game.score)}")
        else:
            if not record.match.is_over():
                if side.stop is Stop.FRIEND_LEFT:
                    show(f"{console.names[2]} left.")
                console.announce_quit(record.match)
            console.announce_result(record.match)
            if len(side.records) > 1:
                won = Counter(each.match.winner() for each in side.records)
                tied = f", with {won[None]} tied" if won[None] else ""
                show(f"Matches won: {console.tally((won[1], won[2]))}{tied}")

    def _why_unfinished(self) -> str:
        stop = self._side.stop
        if stop is Stop.FRIEND_LEFT:
            return f"{self._friend_name()} left"
        if stop is Stop.VIOLATION:
            return f"{self._friend_name()}'s rps broke the protocol"
        if stop is Stop.LOST or self._has_given_up:
            return "the connection was lost"
        if self._was_lost:
            return "the connection was lost, and you left"
        return "you left"

    def _both_want_more(self) -> bool:
        """Ask for a rematch. A bot always wants one, but only of a person."""
        side, played = self._side, len(self._side.records)
        if not side.records[-1].match.is_over() or not (
                self._is_a_person or side.friend_is_a_person):
            return False
        try:
            if self._is_a_person and not self._ask_for_a_rematch():
                return False
            self.session.do(side.offer_rematch)
            self.wait_until(lambda: len(side.records) > played,
                            f"Waiting for {self._friend_name()} to agree.")
        except Quit:
            if side.stop is Stop.FRIEND_LEFT:
                show(f"{self._friend_name()} left.")
            return False
        except KeyboardInterrupt:
            self._leave(finish=False)
            raise
        return True

    def _ask_for_a_rematch(self) -> bool:
        typed = ""
        while ALIASES.get(typed, typed) not in (*YES, *NO):
            try:
                with self.terminal.asking(f"{REMATCH}> "):
                    typed = read_line(REMATCH, [], False).strip().lower()
            except UnicodeDecodeError:
                continue
            except EOFError:
                print()
                raise Quit from None
        return typed in YES

    def _answer_typing(self, answer: str) -> None:
        """Act on the lines that a person has typed while waiting."""
        if not self._can_type:
            return
        for line in self.terminal.typed_lines():
            typed = line.strip().lower()
            if ALIASES.get(typed, typed) in ("quit", "/quit"):
                raise Quit
            if typed:
                self.terminal.interject(answer)

    def _give_up_if_due(self) -> None:
        is_first_wait = self._side.role == HOST and not self._side.records
        if not (self._can_type or is_first_wait) and (
                self.session.seconds_offline() > GIVE_UP_SECONDS):
            self._has_given_up = True
            if not self._side.records:
                raise UserError("the connection to the host was lost.")
            raise Quit

    def _friend_name(self) -> str:
        name = self._side.friend_name
        if name in ("", YOU):
            name = "Friend"
        if name == name_to_send(self._options):
            name += f" ({OTHER_SIDE[self._side.role]})"
        return name

    def _report(self, event: Event) -> None:
        """Tell the person what has happened. Any thread may call this."""
        if event is Event.CLOSED:
            self.terminal.interrupt()
        elif event is Event.LOST:
            self._was_lost = True
            how_long = (", or type quit" if self._can_type
                        else f", for up to {GIVE_UP_SECONDS} s")
            self.terminal.interject("The connection is lost. Waiting for it "
                                    f"to come back{how_long}.")
        elif event is Event.JOINED and self._was_lost:
            self._was_lost = False
            self.terminal.interject("The connection is back.")
        elif event is Event.FRIEND_MOVED and self.terminal.is_asking:
            self.terminal.interject(f"{self._friend_name()} has moved.")


class NetworkPrompt(RoundPrompt):
    """The usual prompt, which the friend's news may interrupt."""

    def __init__(self, game: Game, terminal: Terminal, side: Side) -> None:
        super().__init__(game, seat=1)
        self._console_names = game.console.names
        self._terminal, self._side = terminal, side

    def start_round(self) -> None:
        if self._side.their_seal and not self._side.stop:
            self._terminal.interject(f"{self._console_names[2]} has moved.")

    def why(self) -> str:
        return "Your opponent is on another computer: ask them."

    def _read(self, words: Iterable[str]) -> str:
        with self._terminal.asking(f"{self.label()}> "):
            return super()._read(words)


class CommittingPerson(HumanPlayer):
    """A person, whose every move is first given to `commit`."""

    def __init__(self, name: str, commit: Callable[[str], str]) -> None:
        super().__init__(name)
        self._commit = commit

    def move(self) -> str:
        return self._commit(super().move())


class CommittingBot:
    """A bot, whose every move is first given to `commit`."""

    def __init__(self, name: str, bot: AnyPlayer,
                 commit: Callable[[str], str]) -> None:
        self.name, self._bot, self._commit = name, bot, commit

    def move(self) -> str:
        return self._commit(self._bot.move())

    def learn(self, my_move: str, their_move: str) -> None:
        self._bot.learn(my_move, their_move)


class StandIn:
    """Plays moves that were chosen elsewhere, as `move` returns them."""

    def __init__(self, name: str, move: Callable[[], str]) -> None:
        self.name, self._move = name, move

    def move(self) -> str:
        return self._move()

    def learn(self, my_move: str, their_move: str) -> None:
        """Do nothing: whoever chose the moves hears the round elsewhere."""
