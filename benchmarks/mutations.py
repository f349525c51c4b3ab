"""The small changes that mutants.py makes: to one comparison, operator, number, condition or change of state.

Only the bodies of functions are changed, and not the text of messages. A named number is changed where
it is used.
"""

import ast
import copy
from collections import Counter
from typing import NamedTuple

SWAPS = {
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.FloorDiv,
    ast.FloorDiv: ast.Mult,
    ast.BitOr: ast.BitAnd,
    ast.BitAnd: ast.BitOr,
}
OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
LEFT_ALONE = (ast.JoinedStr, ast.Assert, ast.Raise, ast.arguments, ast.pattern)


class Mutant(NamedTuple):
    name: str
    path: str
    line: int
    tree: ast.Module
    old: ast.AST
    new: ast.AST

    def compiled(self):
        """Changes the shared tree, so it is for a forked process."""
        for parent in ast.walk(self.tree):
            for field, value in ast.iter_fields(parent):
                if value is self.old:
                    setattr(parent, field, self.new)
                elif isinstance(value, list) and self.old in value:
                    value[value.index(self.old)] = self.new
        return compile(ast.fix_missing_locations(self.tree), self.path, "exec")


def _with(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _forced(test, value):
    """The test is still made, since it may bind a name."""
    return ast.BoolOp(ast.Or() if value else ast.And(), [test, ast.Constant(value)])


def _changes(node, numbers):
    """Each as the node that goes, what comes in its place, and a few words."""
    match node:
        case ast.Compare(ops=ops):
            for at, op in enumerate(ops):
                new = _with(node, ops=[*ops[:at], SWAPS[type(op)](), *ops[at + 1 :]])
                yield node, new, f"{type(op).__name__} to {SWAPS[type(op)].__name__}"
        case ast.BinOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
            yield (
                node,
                _with(node, op=SWAPS[type(op)]()),
                f"{type(op).__name__} to {SWAPS[type(op)].__name__}",
            )
        case ast.BoolOp(op=op, values=values):
            for value in values:
                neutral = isinstance(op, ast.And)
                yield value, ast.IfExp(value, *[ast.Constant(neutral)] * 2), f"always {neutral}"
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            yield node, operand, "sign dropped"
        case ast.Constant(value=bool(value)):
            yield node, ast.Constant(not value), "negated"
        case ast.Constant(value=int()):
            yield node, ast.Constant(node.value + 1), "plus 1"
        case ast.Name(id=name, ctx=ast.Load()) if name in numbers:
            yield node, ast.BinOp(node, ast.Add(), ast.Constant(1)), "plus 1"
        case ast.Call(func=ast.Name(id=name)) if name in OPPOSITES:
            yield node, _with(node, func=ast.Name(OPPOSITES[name], ast.Load())), f"to {OPPOSITES[name]}"
        case ast.If(test=test) | ast.IfExp(test=test):
            yield test, _forced(test, False), "always False"
            if not isinstance(test, ast.BoolOp):
                yield test, _forced(test, True), "always True"
        case ast.comprehension(ifs=tests):
            for test in tests:
                yield test, _forced(test, True), "always True"
    match node:
        case (
            ast.Expr(ast.Call())
            | ast.AugAssign()
            | ast.Delete()
            | ast.Assign([ast.Attribute() | ast.Subscript()])
        ):
            yield node, ast.If(ast.Constant(False), [node], []), "left out"


def _inside(node, function=None):
    """Each node in the body of a function, with that function's name."""
    if isinstance(node, ast.FunctionDef):
        for statement in node.body:
            if node.name != "__init__" or not isinstance(statement, ast.Assign):
                yield from _inside(statement, node.name)
    elif not isinstance(node, LEFT_ALONE):
        if function:
            yield function, node
        for child in ast.iter_child_nodes(node):
            if child is not getattr(node, "annotation", None):
                yield from _inside(child, function)


def mutants_of(path, root, numbers):
    """A mutant's name holds no line number, so that it outlasts edits elsewhere in the file."""
    tree, seen = ast.parse(path.read_text("utf-8")), Counter()
    for function, node in _inside(tree):
        for old, new, words in _changes(node, numbers):
            name = f"{path.relative_to(root).as_posix()}: {function}: {ast.unparse(old)}: {words}"
            seen[name] += 1
            yield Mutant(
                f"{name} #{seen[name]}", str(path), old.lineno, tree, old, ast.copy_location(new, old)
            )
