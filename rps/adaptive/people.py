"""What people tend to do, for the rounds before we know this person."""

from rps.adaptive.predictors import FAST, FOREVER, Momentum, Panel, Tally

__all__: list[str] = []

WEIGHTS = (.47+.07j, .22-.12j, .33+.12j, .28+.08j, .29, -.3-.04j, .15-.03j,
           .04+.35j, -.13+.42j)


def habits() -> Panel:
    return Panel(
        of_them=[Tally("result", 1, "own", FAST),
                 Tally("shift", 1, "own", FAST),
                 Tally("shifts and result", 1, "own", FOREVER),
                 Tally("own", 2, "nothing", FOREVER),
                 Tally("nothing", 1, "nothing", FOREVER),
                 Tally("nothing", 1, "nothing", FAST),
                 Momentum()],
        of_us=[Tally("nothing", 1, "nothing", FAST),
               Tally("nothing", 1, "own", FAST)])
