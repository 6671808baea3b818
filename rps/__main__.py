"""Makes `python -m rps` run the command line."""

import sys

from rps.cli import main

__all__: list[str] = []

if __name__ == "__main__":
    sys.exit(main())
