import ast

from tests.helpers import ROOT

# A part may import only from itself and from the layers before it.
LAYERS = [{"_startup", "encoding", "errors", "rules"}, {"ledger", "summary"},
          {"console"}, {"endings", "seats"}, {"players"},
          {"adaptive", "game", "habits", "nim"}, {"__init__", "savefile"},
          {"games"}, {"host"}, {"runner"}, {"handins"},
          {"tournament"}, {"cli"}, {"__main__"}]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
SOURCES = sorted((ROOT / "rps").rglob("*.py"))


def nodes_that_run(node):
    """Walk a tree, leaving out what is there only for the type checker."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not (isinstance(child, ast.If)
                and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield from nodes_that_run(child)


def parts_imported_by(path):
    for node in nodes_that_run(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            modules = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            modules = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            continue
        for package, part, *_ in (f"{each}.".split(".") for each in modules):
            if package == "rps":
                yield part if part in DEPTH else "__init__"


def test_imports_run_one_way():
    for path in SOURCES:
        part = path.relative_to(ROOT / "rps").parts[0].removesuffix(".py")
        for other in parts_imported_by(path):
            assert other == part or DEPTH[other] < DEPTH[part], (path, other)
