"""Find-the-bug exercises whose given code opens with imports."""

import inspect
from typing import Any

from smotelab.checking import Function, Verdict
from smotelab.checking.exercise import Parameters
from smotelab.checking.probes import Report, fingerprint


class FunctionWithImports(Function):
    """A cell shows the imports above the function, which changes its fingerprint."""

    def score(self, parameters: Parameters, key: Any, report: Report) -> Verdict:
        cell = compile(self.starter_code(parameters), "<cell>", "exec")
        given = next(filter(inspect.iscode, cell.co_consts))
        if self.buggy and report.get("code") == fingerprint(given):
            report = {**report, "code": fingerprint(self.buggy.__code__)}
        return super().score(parameters, key, report)
