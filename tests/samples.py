"""Bots in the shapes that people hand in."""

COURSE = '''\
import random

moves = ["rock", "paper", "scissors"]


class Player:
    def move(self):
        return "rock"

    def learn(self, my_move, their_move):
        pass


class Dice(Player):
    def move(self):
        return random.choice(moves)


class Mirror(Player):
    last = "paper"

    def move(self):
        return self.last.title()

    def learn(self, my_move, their_move):
        self.last = their_move


def ask():
    while True:
        try:
            return input("Your move? ")
        except:
            pass


class Keyboard(Player):
    def move(self):
        return ask()


class Game:
    def play(self):
        pass


if __name__ == "__main__":
    Game().play()
'''

# Each of these copies its opponent's last move, and opens with paper.
MIRRORS = {
    "class Mirror": """
        class Mirror:
            last = "paper"
            def move(self): return self.last
            def learn(self, mine, theirs): self.last = theirs
    """,
    "freeCodeCamp": """
        def player(prev_play, history=[]):
            history.append(prev_play or "P")
            return history[-1]
        def helper(): pass
    """,
    "Kaggle": """
        import numpy
        class Model:
            def move(self): pass
        def anything(observation, configuration):
            assert configuration.signs == configuration["signs"] == 3
            assert ("lastOpponentAction" in observation) == (
                observation.step > 0)
            return numpy.int64(getattr(observation, "lastOpponentAction", 1))
    """,
    "rpscontest": """
        if input == "":
            seen = ["P" for _ in xrange(1)]
        else:
            seen.append(input)
        output = seen[-1]
    """,
}

CLASS = "class Bot:\n    def move(self):\n        {}\n"

# Each one's source, and the words that its fault must have.
BROKEN = {
    "learn_one": (CLASS.format("return 'rock'\n    def learn(self, a): pass"),
                  "line 4, round 1", "def learn(self, my_move, their_move)"),
    "move_argument": ("class Bot:\n    def move(self, other): pass\n",
                      "line 2, round 1", "def move(self)"),
    "constructor": (CLASS.format("pass\n    def __init__(self, name): pass"),
                    "line 4, before round 1", "def __init__(self)"),
    "only_in_main": (CLASS.format("return moves[0]")
                     + "if __name__ == '__main__':\n    moves = ['rock']\n",
                     "line 3, round 1", "NameError", "Move it above"),
    "spock": (CLASS.format("return 'spock'"), "illegal move", "line 2",
              "'spock'"),
    "unset": (CLASS.format("return self.last"), "self.last", "__init__"),
    "python2": ("x = 1\nprint 'hi'\n", "line 2", "Missing parentheses"),
    "package": ("import not_installed\n" + CLASS.format("pass"), "line 1",
                "If it is a package"),
    "none_at_first": ("def player(last):\n    if last:\n        return last\n",
                      "line 1, round 1", "None", "return"),
    "kaggle_three": ("def agent(o, c):\n    return 3\n", "0, 1 or 2"),
    "game_at_import": (COURSE + "ask()\n", "line 49", "__main__"),
    "nim_bot": ("class Bot:\n    def move(self, rows): pass\n", "--game nim"),
    "exit": (CLASS.format("raise SystemExit(0)"), "exit", "line 3"),
    "hard_exit": (CLASS.format("import os; os._exit(3)"), "exit", "status 3"),
    "crash": (CLASS.format("import ctypes as c; c.c_int.from_address(8).value"
                           ), "crash"),
    "interrupt": (CLASS.format("raise KeyboardInterrupt"), "exception"),
    "recursion": (CLASS.format("return self.move()"), "RecursionError"),
    "input": (CLASS.format("return input()"), "input()", "line 3"),
    "raw_read": (CLASS.format("import sys; sys.stdin.buffer.read()"),
                 "input()", "line 3"),
    "greedy": (CLASS.format("[bytes(10**8) for _ in iter(int, 1)]"),
               "memory", "1 GiB"),
    "empty": ("", "no bot"),
    "binary": ("\0\1\2", "null bytes"),
}


MIRRORED = ["paper", "rock", "paper", "scissors"]
SPEAKER = """
    require("readline").createInterface({input: process.stdin}).on("line",
      (line) => line[0] == "l" || console.log(line[0] == "s" ? "ready" : %s));
"""
LEGAL = ("return new Move(top > 0 ? Row.TOP : middle > 0 ? Row.MIDDLE : "
         "Row.BOTTOM, 1);")


def lab_player(name, body=LEGAL, package="package nim;"):
    """Return a lab submission, whose line 5 is `body`."""
    return f"""{package}
import java.util.*;
public class {name} implements Player {{
    public Move makeMove(int top, int middle, int bottom) {{
        {body}
    }}
    public String getName() {{ return "{name}"; }}
    public static void main(String[] args) {{
        new Game(new {name}(), new {name}(), 3, 5, 7).playGame(true);
    }}
}}"""
