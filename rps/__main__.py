"""Makes `python -m rps` run the command line."""

import sys

from rps.cli import main

if __name__ == "__main__":
    sys.exit(main())
