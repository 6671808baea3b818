"""A script that calls MODULE.main(*ARGUMENTS), in this very copy of rps.

It does not import rps by name, for the path may hold a student's rps.py.
"""

import gc
import os
import sys
from importlib import import_module, util
from types import ModuleType

HERE = os.path.dirname(__file__)


def load(module: str) -> ModuleType:
    # This folder would hide a student's server.py. And a Pool's process starts
    # with the bot's folder first, which may hide what rps itself imports.
    if __name__ == "__mp_main__":
        del sys.path[0]
    sys.path[:] = [folder for folder in sys.path
                   if folder not in (HERE, os.path.realpath(HERE))]
    spec = util.spec_from_file_location(
        "rps", os.path.join(os.path.dirname(os.path.dirname(HERE)),
                            "__init__.py"))
    assert spec and spec.loader
    sys.modules["rps"] = util.module_from_spec(spec)
    gc.disable()  # while loading, which makes no garbage
    spec.loader.exec_module(sys.modules["rps"])
    loaded = import_module(module)
    gc.enable()
    return loaded


if __name__ == "__main__":
    load(sys.argv[1]).main(*sys.argv[2:])
elif __name__ == "__mp_main__":  # in a process that a bot's Pool has spawned
    load("rps.bots.python_host.source").load_the_parents_bot()
