"""Every speed figure, beside its peers: python -m tests.benchmarks"""

import os
import platform

from tests.benchmarks import matches, rounds, startup, throughput

print(f"Python {platform.python_version()}, {platform.system()} "
      f"{platform.machine()}, {os.cpu_count()} cores\n")
rounds.main()
startup.main()
matches.main()
throughput.main()
