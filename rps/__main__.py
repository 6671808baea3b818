"""Makes `python -m rps`, or `python CLONE/rps`, run the command line."""

import os
import sys

if __name__ == "__main__":
    if not __package__:  # Python has put this folder first, not its parent
        sys.path[0] = os.path.dirname(os.path.abspath(sys.path[0]))
    from rps.cli import main

    sys.exit(main())
