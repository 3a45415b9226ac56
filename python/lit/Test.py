"""Tests and their results, as test formats see them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from lit.BooleanExpression import BooleanExpression


class ResultCode:
    """There is one object for each name, so that codes can be compared with `is`."""

    _by_name: ClassVar[dict[str, ResultCode]] = {}

    def __new__(cls, name: str, label: str, isFailure: bool) -> ResultCode:
        return cls._by_name.setdefault(name, super().__new__(cls))

    def __init__(self, name: str, label: str, isFailure: bool) -> None:
        self.name, self.label, self.isFailure = name, label, isFailure

    def __getnewargs__(self) -> tuple[str, str, bool]:
        return self.name, self.label, self.isFailure

    def __repr__(self) -> str:
        return f"ResultCode({self.name!r}, {self.isFailure!r})"

    @staticmethod
    def all_codes() -> list[ResultCode]:
        return list(ResultCode._by_name.values())


EXCLUDED = ResultCode("EXCLUDED", "Excluded", False)
SKIPPED = ResultCode("SKIPPED", "Skipped", False)
UNSUPPORTED = ResultCode("UNSUPPORTED", "Unsupported", False)
PASS = ResultCode("PASS", "Passed", False)
FLAKYPASS = ResultCode("FLAKYPASS", "Passed With Retry", False)
XFAIL = ResultCode("XFAIL", "Expectedly Failed", False)
UNRESOLVED = ResultCode("UNRESOLVED", "Unresolved", True)
TIMEOUT = ResultCode("TIMEOUT", "Timed Out", True)
FAIL = ResultCode("FAIL", "Failed", True)
XPASS = ResultCode("XPASS", "Unexpectedly Passed", True)

STANDARD_CODES = {code.name: code for code in ResultCode.all_codes()}


class MetricValue:
    value: Any

    def format(self) -> str:
        """The value as the console shows it."""
        return str(self.value)

    def todata(self) -> Any:
        """The value as JSON reports have it."""
        return self.value


class IntMetricValue(MetricValue):
    def __init__(self, value: int) -> None:
        self.value = value


class RealMetricValue(MetricValue):
    def __init__(self, value: float) -> None:
        self.value = value

    def format(self) -> str:
        return f"{self.value:.4f}"


class JSONMetricValue(MetricValue):
    def __init__(self, value: Any) -> None:
        self.value = value
        json.dumps(value)  # A value that cannot be written is refused now, with a `TypeError`.

    def format(self) -> str:
        return json.dumps(self.value, indent=2, sort_keys=True)


def toMetricValue(value: Any) -> MetricValue:
    if isinstance(value, MetricValue):
        return value
    if isinstance(value, int):
        return IntMetricValue(value)
    return RealMetricValue(value) if isinstance(value, float) else JSONMetricValue(value)


class Result:
    def __init__(
        self,
        code: ResultCode,
        output: str = "",
        elapsed: float | None = None,
        attempts: int = 1,
        max_allowed_attempts: int | None = None,
    ) -> None:
        self.code, self.output, self.elapsed = code, output, elapsed
        self.attempts, self.max_allowed_attempts = attempts, max_allowed_attempts
        self.start: float | None = None
        self.pid: int | None = None
        self.metrics: dict[str, MetricValue] = {}
        self.microResults: dict[str, Result] = {}
        # Fields of tslit's `Verdict` that lit's results have no place for.
        self.details: dict[str, Any] = {}

    def addMetric(self, name: str, value: MetricValue) -> None:
        if name in self.metrics:
            raise ValueError(f"result already includes metrics for {name!r}")
        if not isinstance(value, MetricValue):
            raise TypeError(f"unexpected metric value: {value!r}")
        self.metrics[name] = value

    def addMicroResult(self, name: str, microResult: Result) -> None:
        if name in self.microResults:
            raise ValueError(f"Result already includes microResult for {name!r}")
        if not isinstance(microResult, Result):
            raise TypeError(f"unexpected MicroResult value {microResult!r}")
        self.microResults[name] = microResult


class TestSuite:
    def __init__(self, name: str, source_root: str, exec_root: str, config: Any) -> None:
        self.name, self.source_root, self.exec_root, self.config = name, source_root, exec_root, config
        self.temp_root: str | None = None

    def getSourcePath(self, components: Sequence[str]) -> str:
        return os.path.join(self.source_root, *components)

    def getExecPath(self, components: Sequence[str]) -> str:
        return os.path.join(self.exec_root, *components)


class Test:
    def __init__(
        self,
        suite: TestSuite,
        path_in_suite: Sequence[str],
        config: Any,
        file_path: str | None = None,
        gtest_json_file: str | None = None,
    ) -> None:
        self.suite, self.path_in_suite, self.config = suite, path_in_suite, config
        self.file_path, self.gtest_json_file = file_path, gtest_json_file
        self.xfails: list[str] = []
        self.requires: list[str] = []
        self.unsupported: list[str] = []
        self.xfail_not = False
        self.exclude_xfail = False
        self.allowed_retries: int = getattr(config, "test_retry_attempts", None) or 0
        self.result: Result | None = None

    def getFullName(self) -> str:
        return f"{self.suite.config.name} :: {'/'.join(self.path_in_suite)}"

    def getSourcePath(self) -> str:
        return self.suite.getSourcePath(self.path_in_suite)

    def getExecPath(self) -> str:
        return self.suite.getExecPath(self.path_in_suite)

    def getFilePath(self) -> str:
        return self.file_path or self.getSourcePath()

    def setResult(self, result: Result) -> None:
        """Keeps the result, after changing its code if the test is expected to fail."""
        self.result = result
        try:
            if self.isExpectedToFail():
                result.code = {PASS: XPASS, FAIL: XFAIL}.get(result.code, result.code)
        except ValueError as error:
            result.code, result.output = UNRESOLVED, str(error)

    def isFailure(self) -> bool:
        return self.result is not None and self.result.code.isFailure

    def isExpectedToFail(self) -> bool:
        return not self.xfail_not and ("*" in self.xfails or bool(self._holding("XFAIL", self.xfails)))

    def getMissingRequiredFeatures(self) -> list[str]:
        met = self._holding("REQUIRES", self.requires)
        return [condition for condition in self.requires if condition not in met]

    def getUnsupportedFeatures(self) -> list[str]:
        return self._holding("UNSUPPORTED", self.unsupported)

    def _holding(self, keyword: str, conditions: Iterable[str]) -> list[str]:
        features = self.config.available_features
        try:
            return [text for text in conditions if BooleanExpression.evaluate(text, features)]
        except ValueError as error:
            raise ValueError(f"Error in {keyword} list:\n{error}") from None
