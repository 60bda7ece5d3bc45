"""Makes small, deliberate changes to a reference function, which its check ought to notice."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

_OPERATORS: dict[type[ast.AST], tuple[type[ast.AST], ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Mult,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq, ast.Gt),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
}
_OPPOSITES = (
    ("mean", "sum"),
    ("min", "max"),
    ("minimum", "maximum"),
    ("argmin", "argmax"),
    ("zeros", "ones"),
    ("zeros_like", "ones_like"),
    ("floor", "ceil"),
    ("any", "all"),
    ("sin", "cos"),
)
_CALLS = {a: b for pair in _OPPOSITES for a, b in (pair, pair[::-1])} | {
    "log": "log2",
    "exp": "exp2",
    "median": "mean",
    "std": "var",
    "var": "std",
}
_DROPPABLE_CALLS = {"abs", "sqrt", "square", "sign", "exp", "log"}
_SYMMETRIC_CALLS = {"min", "max", "minimum", "maximum", "add", "multiply", "logaddexp", "hypot"}
_CONTEXT_WORDS = 3


@dataclass(frozen=True)
class Mutant:
    exercise: str
    description: str  # holds no line number, so it survives edits elsewhere
    code: str


def mutants(solution: str) -> list[Mutant]:
    """Every distinct mutant of the function that `solution` defines, in a fixed order."""
    function = next(n for n in ast.parse(solution).body if isinstance(n, ast.FunctionDef))
    if ast.get_docstring(function) is not None:
        del function.body[0]
    found: dict[str, Mutant] = {}
    original = ast.unparse(function)
    repeats: Counter[str] = Counter()
    for statement, node in _sites(function.body):
        for variant in _variants(node):
            code = ast.unparse(_replaced(function, node, variant))
            if code == original or code in found:
                continue
            text = f"{function.name}: {_difference(statement, node, variant)}"
            repeats[text] += 1
            suffix = f" #{repeats[text]}" if repeats[text] > 1 else ""
            found[code] = Mutant(function.name, text + suffix, code)
    return list(found.values())


def _sites(
    nodes: list[ast.stmt] | list[ast.AST], within: ast.stmt | None = None
) -> Iterator[tuple[ast.stmt, ast.AST]]:
    """Each node that could change a result, with the innermost statement that holds it."""
    for node in nodes:
        statement = node if isinstance(node, ast.stmt) else within
        if statement is None or isinstance(node, ast.Raise | ast.Assert | ast.JoinedStr):
            continue
        yield statement, node
        hints = (getattr(node, "annotation", None), getattr(node, "returns", None))
        yield from _sites([n for n in ast.iter_child_nodes(node) if n not in hints], statement)


def _variants(node: ast.AST) -> Iterator[ast.AST]:
    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        for operator in _OPERATORS.get(type(node.op), ()):
            yield _with(node, op=operator())
    match node:
        case ast.BinOp(left, ast.Sub() | ast.Div(), right):
            yield _with(node, left=right, right=left)
        case ast.Compare(ops=operators):
            for place, old in enumerate(operators):
                for new in _OPERATORS[type(old)]:
                    yield _with(node, ops=[*operators[:place], new(), *operators[place + 1 :]])
        case ast.UnaryOp(ast.USub() | ast.Not() | ast.Invert(), operand):
            yield operand
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield ast.Constant(value + 1)
            if value == 1:
                yield ast.Constant(value - 1)
        case ast.Attribute(value=matrix, attr="T"):
            yield matrix
        case ast.Call():
            yield from _call_variants(node)
        case ast.Return(ast.Tuple([first, second, *rest])):
            yield ast.Return(ast.Tuple([second, first, *rest], ast.Load()))
        case ast.Expr(ast.Constant()):
            pass  # the docstring of an inner function
        case ast.Assign() | ast.AnnAssign() | ast.AugAssign() | ast.Expr() | ast.If():
            yield ast.Pass()
        case ast.For() | ast.While() | ast.Break() | ast.Continue():
            yield ast.Pass()


def _call_variants(call: ast.Call) -> Iterator[ast.AST]:
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
    if name in _CALLS:
        field = "attr" if isinstance(call.func, ast.Attribute) else "id"
        yield _with(call, func=_with(call.func, **{field: _CALLS[name]}))
    if name in _DROPPABLE_CALLS and len(call.args) == 1:
        yield call.args[0]
    if len(call.args) >= 2 and name not in _SYMMETRIC_CALLS:
        yield _with(call, args=[call.args[1], call.args[0], *call.args[2:]])
    for keyword in call.keywords:
        if keyword.arg in ("axis", "dim"):
            yield _with(call, keywords=[other for other in call.keywords if other is not keyword])


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _replaced(tree: ast.AST, old: ast.AST, new: ast.AST) -> ast.AST:
    # A deep copy takes whatever its memo already holds for a node.
    return copy.deepcopy(tree, {id(old): copy.deepcopy(new)})


def _difference(statement: ast.stmt, node: ast.AST, variant: ast.AST) -> str:
    before = _words(statement)
    if isinstance(variant, ast.Pass):
        return f"drop `{_excerpt(before, 0, 2 * _CONTEXT_WORDS)}`"
    after = _words(_replaced(statement, node, variant))
    start = _shared(before, after)
    shared_end = _shared(before[start:][::-1], after[start:][::-1])
    start, spare = max(start - _CONTEXT_WORDS, 0), shared_end - _CONTEXT_WORDS
    old, new = (_excerpt(words, start, len(words) - spare) for words in (before, after))
    return f"`{old}` -> `{new}`"


def _shared(one: list[str], other: list[str]) -> int:
    """How many words the two begin with in common."""
    same = [a == b for a, b in zip(one, other, strict=False)]
    return [*same, False].index(False)


def _words(statement: ast.AST) -> list[str]:
    """The first line of a statement."""
    return ast.unparse(statement).strip().split("\n")[0].split()


def _excerpt(words: list[str], start: int, end: int) -> str:
    return " ".join(["..."] * (start > 0) + words[start:end] + ["..."] * (end < len(words)))
