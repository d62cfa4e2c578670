"""Edit the code of a learner's answer, after an upgrade has changed its question."""

import ast
import re
from collections.abc import Collection

OLD_ANSWER = "old_answer=True"
_NOTE = (
    "# This question has changed. Read it again, and update your answer if you must."
)
_CHECK = re.compile(r"""^[^#\n]*\bcheck\(\s*["']([\w-]+)["']""", re.MULTILINE)


def checked_in(source: str) -> set[str]:
    """The exercises that some code passes to `check`."""
    return set(_CHECK.findall(source))


def _tree(source: str) -> ast.Module:
    """The code's syntax tree, which is empty if the code has a syntax error."""
    without_magics = re.sub(r"^([ \t]*)[%!].*", r"\1pass", source, flags=re.MULTILINE)
    try:
        return ast.parse(without_magics)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def marked_as_old(source: str, names: Collection[str]) -> str:
    """Add `old_answer=True` to each `check` of `names`, so it is not marked wrong."""
    calls = [
        node
        for node in ast.walk(_tree(source))
        if isinstance(node, ast.Call)
        and checked_in(ast.unparse(node)).intersection(names)
        and ast.unparse(node.func).endswith("check")
        and OLD_ANSWER not in ast.unparse(node)
    ]
    lines = [line.encode() for line in source.split("\n")]  # ast offsets are in bytes
    ends = [
        ((call.end_lineno or 1) - 1, (call.end_col_offset or 1) - 1) for call in calls
    ]
    for row, column in sorted(ends, reverse=True):
        before = b"\n".join([*lines[:row], lines[row][:column]])
        has_comma = re.search(rb",\s*(#.*\s+)?$", before)
        added = f"{'' if has_comma else ', '}{OLD_ANSWER}".encode()
        lines[row] = lines[row][:column] + added + lines[row][column:]
    marked = b"\n".join(lines).decode()
    return marked if _NOTE in marked else f"{_NOTE}\n{marked}"


def _assignments(source: str) -> dict[str, slice]:
    """The lines on which each name is first assigned, at the top level."""
    spans: dict[str, slice] = {}
    for statement in _tree(source).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)]):
                spans.setdefault(
                    name, slice(statement.lineno - 1, statement.end_lineno)
                )
    if not spans:  # code with a syntax error may still have lines such as `x = [3, 8]`
        for row, line in enumerate(source.split("\n")):
            if found := re.match(r"(\w+) = ", line):
                spans.setdefault(found[1], slice(row, row + 1))
    return spans


def with_new_numbers(source: str, starter: str, name: str) -> str:
    """The answer, with inputs such as `lam = 0.3` replaced by those in `starter`."""
    lines, starter_lines = source.split("\n"), starter.split("\n")
    in_answer, given = _assignments(source), _assignments(starter)
    given.pop(name.replace("-", "_"), None)
    for variable, span in reversed(in_answer.items()):  # keeps line numbers valid
        if variable in given:
            lines[span] = starter_lines[given[variable]]
    missing = [
        line
        for variable in given
        if variable not in in_answer
        for line in starter_lines[given[variable]]
    ]
    return "\n".join([*missing, *lines])
