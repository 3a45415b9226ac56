"""The expressions of REQUIRES, UNSUPPORTED and XFAIL lines."""

from __future__ import annotations

from collections.abc import Iterable

from tslit import host


class BooleanExpression:
    @staticmethod
    def evaluate(string: str, variables: Iterable[str]) -> bool:
        """Raises `ValueError` for a malformed expression."""
        return bool(host.call("evaluate", text=string, features=list(variables)))
