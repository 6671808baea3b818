"""A script that imports one of rps's modules, and calls its main().

`python bootstrap.py MODULE A B` calls MODULE.main("A", "B"). The script loads
the rps package that it is part of, by path, because a plain `import rps` could
find a student's rps.py instead.
"""

import gc
import os
import sys
from importlib import import_module, util
from types import ModuleType

HERE = os.path.dirname(__file__)


def load(module: str) -> ModuleType:
    # In a process spawned by multiprocessing, sys.path starts with the bot's
    # folder. Remove that folder, which could shadow modules that rps needs.
    if __name__ == "__mp_main__":
        del sys.path[0]
    # Remove this script's folder, whose files (such as server.py) would shadow
    # a student's files of the same name.
    sys.path[:] = [folder for folder in sys.path
                   if folder not in (HERE, os.path.realpath(HERE))]
    spec = util.spec_from_file_location(
        "rps", os.path.join(os.path.dirname(os.path.dirname(HERE)),
                            "__init__.py"))
    assert spec and spec.loader
    sys.modules["rps"] = util.module_from_spec(spec)
    # Pause the garbage collector to start faster. Imports leave it very little
    # to collect.
    gc.disable()
    spec.loader.exec_module(sys.modules["rps"])
    loaded = import_module(module)
    gc.enable()
    return loaded


if __name__ == "__main__":
    load(sys.argv[1]).main(*sys.argv[2:])
elif __name__ == "__mp_main__":
    # A bot has used multiprocessing to spawn this process.
    load("rps.bots.python_host.source").load_the_parents_bot()
