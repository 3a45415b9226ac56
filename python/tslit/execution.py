"""Has a test's format run it."""

from __future__ import annotations

from typing import Any

from lit.LitConfig import LitConfig
from lit.Test import UNRESOLVED, UNSUPPORTED, Result, ResultCode, Test
from tslit.errors import describe_exception


def _as_result(returned: Any) -> Result:
    if isinstance(returned, tuple):
        returned = Result(*returned)
    if isinstance(returned, Result) and isinstance(returned.code, ResultCode):
        return returned
    raise TypeError(f"a format's execute() must return a lit.Test.Result, not {returned!r}")


def execute(test: Test, lit_config: LitConfig) -> Result:
    """The result has XFAIL applied. The format may raise anything."""
    result = _as_result(test.config.test_format.execute(test, lit_config))
    test.setResult(result)
    if result.code is UNSUPPORTED:
        result.details["missingFeatures"] = test.getMissingRequiredFeatures()
    return result


def unresolved(error: BaseException) -> Result:
    return Result(UNRESOLVED, f"Exception during script execution:\n{describe_exception(error)[1]}\n")
