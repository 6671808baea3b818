"""How a host hears that its bot's time is up, while the bot still runs."""

import os
import signal
import sys
from collections.abc import Callable
from types import FrameType

Report = Callable[[FrameType | None], object]  # given where the bot is

if sys.platform == "win32":
    from threading import Thread, get_ident

    from rps.windows import Flag

    def when_time_is_up(report: Report) -> None:
        """Wait for the flag that is named after the working folder."""
        flag, bots_thread = Flag(os.path.basename(os.getcwd())), get_ident()

        def wait() -> None:
            flag.wait()
            sys.setswitchinterval(1e-5)  # or a busy bot holds up the report
            report(sys._current_frames()[bots_thread])

        Thread(target=wait, daemon=True).start()

else:
    def when_time_is_up(report: Report) -> None:
        """Handle SIGTERM, but not in a child: a Pool ends its own that way."""
        signal.signal(signal.SIGTERM, lambda _, frame: report(frame))
        os.register_at_fork(after_in_child=lambda: signal.signal(
            signal.SIGTERM, signal.SIG_DFL))
