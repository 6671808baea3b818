"""Examining a Python file's syntax tree, without running the file."""

import ast
import symtable
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef

KEYBOARD_WORDS = {"input", "raw_input", "getpass", "stdin", "HumanPlayer"}
CONSTANT_PARTS = (ast.Constant, ast.Name, ast.Attribute, ast.Subscript,
                  ast.Load)


class Outline:
    """A file's syntax tree, and the global names that the file assigns."""

    def __init__(self, text: str, file: str) -> None:
        self.tree = ast.parse(text, file)
        self._table = symtable.symtable(text, file, "exec")
        self.assigned = {each.get_name() for each in self._table.get_symbols()
                         if each.is_assigned() or each.is_declared_global()}

    def is_a_contest_script(self) -> bool:
        """Return True if the file is a bot in the rpscontest format.

        Such a bot reads a global variable called `input`, and sets one called
        `output`. A file that calls the input() function does not count.
        """
        scopes = [self._table]
        # This loop also visits the scopes that it appends.
        for scope in scopes:
            scopes += scope.get_children()
        is_global = any(each.get_name() == "input" and each.is_global()
                        for scope in scopes for each in scope.get_symbols())
        return is_global and "output" in self.assigned and not any(
            isinstance(node, ast.Call) and ast.unparse(node.func) == "input"
            for node in ast.walk(self.tree))


def words_in(node: ast.AST) -> set[str]:
    """Return every name, attribute name and string literal in `node`."""
    words = set()
    for each in ast.walk(node):
        match each:
            case (ast.Name(id=word) | ast.Attribute(attr=word)
                  | ast.Constant(value=str(word))):
                words.add(word)
    return words


def names_bound(node: ast.AST) -> set[str]:
    """Return the names that some code assigns, defines or imports."""
    table = symtable.symtable(ast.unparse(node), "", "exec")
    return {symbol.get_name() for symbol in table.get_symbols()
            if symbol.is_assigned() or symbol.is_imported()}


def statements_of(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes under `node`, without entering functions or classes."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, (Function, ast.ClassDef, ast.Lambda)):
            yield from statements_of(child)


def definitions(node: ast.AST) -> dict[str, Function | ast.ClassDef]:
    """Return the functions and classes that a file or a class defines."""
    return {each.name: each for each in statements_of(node)
            if isinstance(each, (Function, ast.ClassDef))}


def gives_a_value(function: ast.AST) -> bool:
    return any(isinstance(each, ast.Return) and each.value
               for each in statements_of(function))


def is_a_placeholder(function: Function | None) -> bool:
    """Return True if a method is empty, raises, or just returns a constant."""
    if function is None:
        return False
    body = [each for each in function.body if not (
        isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))]
    match body:
        case [] | [ast.Pass()] | [ast.Return(value=None)] | [*_, ast.Raise()]:
            return not gives_a_value(function) or len(body) == 1
        case [ast.Return(value=ast.expr() as value)]:
            given = {each.arg for each in function.args.args}
            return given.isdisjoint(words_in(value)) and all(
                isinstance(part, CONSTANT_PARTS) for part in ast.walk(value))
    return False


def applies_a_move(function: Function | None) -> bool:
    """Return True if a method receives a move instead of choosing one.

    A game board's move() is an example: it takes an argument, changes some
    state and returns nothing.
    """
    if not function or len(function.args.args) < 2 or gives_a_value(function):
        return False
    return any(isinstance(each, (ast.Attribute, ast.Subscript))
               and isinstance(each.ctx, ast.Store)
               for each in ast.walk(function))


def modules_imported(tree: ast.AST) -> Iterator[str]:
    """Yield the full name of everything that a file imports.

    `from a import b` yields "a.b", because b could be a module.
    """
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = f"{node.module}." if node.module else ""
            yield from (origin + alias.name for alias in node.names)


def taken_from(module: str, tree: ast.AST) -> set[str] | None:
    """Return the names that a file uses from `module`.

    Return None if the file does not import that module.
    """
    imports = [name.split(".") for name in modules_imported(tree)
               if name.partition(".")[0] == module]
    if not imports:
        return None
    attributes = {node.attr for node in ast.walk(tree)
                  if isinstance(node, ast.Attribute)
                  and getattr(node.value, "id", "") == module}
    return attributes | {words[1] for words in imports if words[1:]} - {"*"}


def packages_needed(node: ast.AST) -> Iterator[str]:
    """Yield the packages that are imported outside any `try` statement."""
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module.partition(".")[0]
    elif not isinstance(node, ast.Try):
        for child in ast.iter_child_nodes(node):
            yield from packages_needed(child)


def classes_built_on(tree: ast.AST) -> set[str]:
    return {word for node in ast.walk(tree) if isinstance(node, ast.ClassDef)
            for base in node.bases for word in words_in(base)}
