"""Plays matches over the network, for both `rps host` and `rps join`."""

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
from rps.cli.friend_players import CommittingBot, CommittingPerson, ProxyPlayer
from rps.cli.options import Parser, file_to_save
from rps.cli.play import greet, warn_of_new_moves
from rps.console.commentary import Console
from rps.console.keyboard import read_line
from rps.console.prompt import ALIASES, ConsoleOptions, Quit
from rps.console.round_prompt import RoundPrompt
from rps.console.screen import show
from rps.game import Game
from rps.network.messages import HOST, OTHER_SIDE
from rps.network.protocol import Event, Record, Side, StopReason
from rps.network.session import Session
from rps.network.terminal import Terminal
from rps.savefile.resume import ROUNDS_RELEARNED, refuse_if_unwritable
from rps.savefile.saved_game import SavedGame
from rps.savefile.saving_game import SavingGame
from rps.seats import AnyPlayer, give_rulebook, seed_players
from rps.support.errors import UserError
from rps.support.text import YOU, counted, one_line

# How often to check the keyboard while waiting for the friend.
POLL_SECONDS = 0.05
# How long to wait for the friend before showing a "Waiting for..." message.
WAITING_MESSAGE_DELAY_SECONDS = 0.3
# How long to wait for a lost connection to come back. This limit applies only
# if nobody can type quit, because a bot is playing or the input is piped.
GIVE_UP_SECONDS = 120
# How long to wait for the friend to acknowledge that this side is leaving.
GOODBYE_SECONDS = 2
# How long the host waits after a match, so that a disconnected guest can
# reconnect and receive the result of the last round.
LAST_RESULT_SECONDS = 10
REMATCH_QUESTION = "Play again? (y or n)"
YES, NO = ("y", "yes"), ("n", "no", "quit")


def add_local_player_options(parser: Parser) -> None:
    parser.add("--name NAME", "what to call you", default="", type=str.strip)
    parser.add("--player WHO", "a bot that plays in your place",
               default="human")
    parser.add("--save FILE", "keep every round in a CSV file",
               type=file_to_save)
    parser.add_bot_options("repeat your bot's chance")
    parser.set_defaults(opponent="human", debug=False)


def name_to_send(options: Namespace) -> str:
    """Return the local player's name, to be shown to the friend."""
    if options.name or options.player == "human":
        return str(options.name)
    return str(os.path.basename(options.player).removesuffix(".py"))


class MatchSeries(ExitStack):
    """Plays matches against a friend until either player stops.

    Leaving the `with` block closes the connection, any bot and any saved game.
    """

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
        """Start the local player's bot, if any, and check the --save file.

        Call this before the match starts, so that problems are found early.
        """
        self._game_type, options = game_type, self._options
        self._start_bot()
        if options.save:
            self._saved = SavedGame(options.save, game_type.rulebook)
            self._rounds_in_file = self._saved.read().rounds
            refuse_if_unwritable(options.save)

    def wait_until(self, condition: Callable[[], object], message: str = "",
                   reply: str = "Please wait, or type quit.") -> None:
        """Wait until `condition()` is true.

        `message` is shown if the wait is long enough to notice.
        `reply` is shown if the user types something while waiting.

        Raise Quit if the user quits or the connection ends for good.
        """
        start = monotonic()
        while not self.session.wait_for(condition, POLL_SECONDS):
            if message and monotonic() - start > WAITING_MESSAGE_DELAY_SECONDS:
                self.terminal.interject(message)
                message = ""
            self._handle_typed_lines(reply)
            self._give_up_if_timed_out()
        if not condition():
            raise Quit

    def raise_if_protocol_broken(self) -> None:
        """Raise UserError if the friend cheated or broke the protocol."""
        side = self._side
        if side.stop is StopReason.FORFEIT:
            raise UserError(
                f"{self._friend_name()} {side.offence}, in round "
                f"{len(side.records[-1].rounds) + 1}, and so forfeits the "
                "match.")
        if side.stop is StopReason.VIOLATION:
            raise UserError(f"{self._friend_name()} {side.offence}.")

    def play(self) -> None:
        """Wait for the friend, and then play a match and any rematches."""
        side = self._side
        with suppress(Quit):
            self.wait_until(lambda: side.is_ready)
        if side.records:
            self._play_match(is_first=True)
            while self._agree_on_rematch():
                print()
                self._start_bot()
                self._play_match(is_first=False)
            self._leave(finish=False)
        self.raise_if_protocol_broken()

    def _start_bot(self) -> None:
        """If the local player is a bot, restart it for the next match."""
        options, game_type = self._options, self._game_type
        self._bot_process.close()
        if not self._is_a_person:
            terms = self._side.terms
            rounds = terms.ending.rounds if terms else None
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
            self._exit_if_guest_terminal_closed(error)
            self._leave(finish=not self._has_given_up)
        except BaseException as error:
            self._exit_if_guest_terminal_closed(error)
            is_ctrl_c = isinstance(error, KeyboardInterrupt)
            self._leave(finish=is_ctrl_c)
            if is_ctrl_c:
                print()
            self._announce_ending(game, record)
            raise
        self._announce_ending(game, record)

    def _exit_if_guest_terminal_closed(self, error: BaseException) -> None:
        """Exit at once if we are the guest and our terminal has closed.

        The host is not told that the guest has left, so the guest can join
        again and continue the match.
        """
        if self._side.role == HOST or not self._can_type:
            return
        # The handlers for SIGHUP and SIGTERM raise SystemExit.
        if isinstance(error, SystemExit):
            raise error
        # SIGHUP may not have arrived yet, so check for a closed terminal
        # directly: stdin stops being a terminal once its window has closed.
        if not sys.stdin.isatty():
            sys.exit(1)

    def _new_game(self, record: Record) -> SavingGame:
        def commit(move: str) -> str:
            self.session.apply(partial(self._side.play, move))
            return move

        def friends_move() -> str:
            number = len(game.rounds)
            sealed = "Your move is already sealed, and cannot be changed."
            self.wait_until(lambda: len(record.rounds) > number,
                            f"Waiting for {game.console.names[2]} to move.",
                            sealed)
            self._handle_typed_lines(sealed)
            return record.rounds[number].move2

        local: AnyPlayer
        if self._is_a_person:
            local = CommittingPerson(self._options.name or YOU, commit)
        else:
            local = CommittingBot(self._options.name or self._bot.name,
                                  self._bot, commit)
        game: SavingGame = SavingGame(
            local, ProxyPlayer(self._friend_name(), friends_move),
            rulebook=self._game_type.rulebook)
        game.console = Console(game, options=ConsoleOptions(is_coloured=True),
                               prompt=NetworkPrompt(game, self.terminal,
                                                    self._side))
        return game

    def _begin(self, game: SavingGame, record: Record, is_first: bool) -> None:
        """Show the greeting, start saving, and restore any earlier rounds.

        There are earlier rounds if a guest restarts rps and rejoins a match.
        """
        greet(game, self._game_type, record.match.ending, is_first)
        if self._saved and is_first:
            self._saved.open(show)
            self.callback(self._saved.close)
            show(one_line(f"Saving every round to {self._saved.name}."))
            warn_of_new_moves(self._saved, self._rounds_in_file,
                              self._game_type)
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
        """Send a goodbye message, wait briefly for the reply, and disconnect.

        If `finish` is true and the match has no set length, the current score
        decides the match, so that it is not left unfinished.
        """
        side = self._side
        self.session.apply(partial(side.leave, finish))
        seconds = GOODBYE_SECONDS
        if side.role == HOST and side.records[-1].match.is_over():
            seconds = LAST_RESULT_SECONDS
        self.session.wait_for(lambda: False, seconds)
        self.session.hang_up()

    def _announce_ending(self, game: SavingGame, record: Record) -> None:
        """Show the result of the match, or explain why it is unfinished."""
        side, console = self._side, game.console
        # A round may have been completed while this side was leaving. Replay
        # it with the recorded moves, so that it is shown and saved.
        for mine, theirs, _ in record.rounds[len(game.rounds):]:
            names = console.names
            game.p1 = ProxyPlayer(names[1], partial(str, mine))
            game.p2 = ProxyPlayer(names[2], partial(str, theirs))
            game.play_round()
        if side.stop is StopReason.FORFEIT:
            show(f"Score so far: {console.tally(game.score)}")
        elif not side.is_finished():
            show(f"The match is unfinished: {self._why_unfinished()}.")
            if side.has_shown_move:
                show(f"Round {len(game.rounds) + 1} was left unopened, after "
                     "your move was shown.")
            show(f"Score so far: {console.tally(game.score)}")
        else:
            if not record.match.is_over():
                if side.stop is StopReason.FRIEND_LEFT:
                    show(f"{console.names[2]} left.")
                console.announce_quit(record.match)
            console.announce_result(record.match)
            if len(side.records) > 1:
                won = Counter(each.match.winner() for each in side.records)
                tied = f", with {won[None]} tied" if won[None] else ""
                show(f"Matches won: {console.tally((won[1], won[2]))}{tied}")

    def _why_unfinished(self) -> str:
        stop = self._side.stop
        if stop is StopReason.FRIEND_LEFT:
            return f"{self._friend_name()} left"
        if stop is StopReason.VIOLATION:
            return f"{self._friend_name()}'s rps broke the protocol"
        if stop is StopReason.LOST or self._has_given_up:
            return "the connection was lost"
        if self._was_lost:
            return "the connection was lost, and you left"
        return "you left"

    def _agree_on_rematch(self) -> bool:
        """Return True if both players agree to a rematch.

        A bot always agrees if its opponent is a person. Two bots never have a
        rematch.
        """
        side, played = self._side, len(self._side.records)
        if not side.records[-1].match.is_over() or not (
                self._is_a_person or side.friend_is_a_person):
            return False
        try:
            if self._is_a_person and not self._ask_for_a_rematch():
                return False
            self.session.apply(side.offer_rematch)
            self.wait_until(lambda: len(side.records) > played,
                            f"Waiting for {self._friend_name()} to agree.")
        except Quit:
            if side.stop is StopReason.FRIEND_LEFT:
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
                with self.terminal.asking(f"{REMATCH_QUESTION}> "):
                    line = read_line(REMATCH_QUESTION, [], False)
                    typed = line.strip().lower()
            except UnicodeDecodeError:
                continue
            except EOFError:
                print()
                raise Quit from None
        return typed in YES

    def _handle_typed_lines(self, reply: str) -> None:
        """Handle any lines that the user typed while waiting for the friend.

        Raise Quit if the user typed quit, and show `reply` for anything else.
        """
        if not self._can_type:
            return
        for line in self.terminal.typed_lines():
            typed = line.strip().lower()
            if ALIASES.get(typed, typed) in ("quit", "/quit"):
                raise Quit
            if typed:
                self.terminal.interject(reply)

    def _give_up_if_timed_out(self) -> None:
        """Raise an exception if the connection has been down for too long.

        There is no time limit if the user can type quit, or if the host is
        still waiting for the guest to join for the first time.
        """
        is_first_wait = self._side.role == HOST and not self._side.records
        if not (self._can_type or is_first_wait) and (
                self.session.seconds_offline() > GIVE_UP_SECONDS):
            self._has_given_up = True
            if not self._side.records:
                raise UserError("the connection to the host was lost.")
            raise Quit

    def _friend_name(self) -> str:
        """Return the friend's name, changed if it matches this player's."""
        name = self._side.friend_name
        if name in ("", YOU):
            name = "Friend"
        if name == name_to_send(self._options):
            name += f" ({OTHER_SIDE[self._side.role]})"
        return name

    def _report(self, event: Event) -> None:
        """Tell the user about a network event. Any thread may call this."""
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
    """A move prompt that can show messages while the user is typing."""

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
