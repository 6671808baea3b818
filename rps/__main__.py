"""The entry point for `python -m rps` and `python path/to/rps`."""

import os
import sys

if __name__ == "__main__":
    if not __package__:
        # `python path/to/rps` puts the rps folder itself on sys.path, but
        # `import rps` needs its parent folder there.
        sys.path[0] = os.path.dirname(os.path.abspath(sys.path[0]))
    from rps.cli import main

    sys.exit(main())
