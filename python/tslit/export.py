"""Turns lit's objects into the data that lit/config/suite.ts and lit/run/result.ts describe, and back."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import Any

from lit.formats import ShTest
from lit.Test import STANDARD_CODES, Result, ResultCode, Test, TestSuite
from lit.TestingConfig import SubstituteCaptures, TestingConfig
from lit.util import to_string

_FLAG_LETTERS = {re.ASCII: "a", re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}
_FORMAT_METHODS = ("execute", "getTestsInDirectory", "getTestsForPath")


class ExportError(Exception):
    """The configuration holds a value that cannot be used."""


def export_config(config: TestingConfig, parent: TestingConfig | None) -> dict[str, Any]:
    """Leaves out substitutions that are the parent's: there are many, and few folders change them."""
    is_unchanged = parent and not parent.unsupported and parent.substitutions == config.substitutions
    # An unsupported folder may well have None for a tool that was not found.
    skips_substitutions = is_unchanged or config.unsupported
    fields = {
        "format": _export_format(config.test_format),
        "suffixes": _strings(config.suffixes),
        "excludes": _strings(config.excludes),
        "standaloneTests": bool(config.standalone_tests),
        "unsupported": bool(config.unsupported),
        "environment": {str(name): str(value) for name, value in config.environment.items()},
        "features": _strings(config.available_features),
        "limitToFeatures": _strings(config.limit_to_features),
        "substitutions": None if skips_substitutions else export_substitutions(config.substitutions),
        "recursiveExpansionLimit": config.recursiveExpansionLimit,
        "updateChecks": getattr(config, "update_checks", None),
        "pipefail": bool(config.pipefail),
        "retries": _export_retries(getattr(config, "test_retry_attempts", None)),
        "parallelismGroup": None
        if callable(config.parallelism_group)
        else group_name(config.parallelism_group),
        "toolAliases": config.tool_aliases,
    }
    return {name: value for name, value in fields.items() if value is not None}


def group_name(group: Any) -> str | None:
    return None if group is None else str(group)


def is_plain_shell_format(test_format: Any) -> bool:
    """Whether tslit can find and run the format's tests without it."""
    return isinstance(test_format, ShTest) and all(
        getattr(getattr(test_format, name), "__func__", None) is getattr(ShTest, name)
        for name in _FORMAT_METHODS
    )


def export_suite(suite: TestSuite) -> dict[str, Any]:
    fields = {"name": suite.config.name, "sourceRoot": suite.source_root, "execRoot": suite.exec_root}
    return {**fields, "tempRoot": suite.temp_root} if suite.temp_root else fields


def export_test(test: Test, with_config: bool = True) -> dict[str, Any]:
    """For a test whose commands are ready, so that its substitutions are not needed."""
    suite, path = export_suite(test.suite), "/".join(test.path_in_suite)
    if path.startswith("/"):  # A format has generated the test, somewhere outside the suite.
        suite["sourceRoot"] = ""
    exported = {"suite": suite, "pathInSuite": path}
    return {**exported, "config": export_config(test.config, test.config)} if with_config else exported


def export_result(result: Result) -> dict[str, Any]:
    code = result.code
    exported = {**result.details, "code": code.name, "output": to_string(result.output or "")}
    if code.name not in STANDARD_CODES:
        rank = ResultCode.all_codes().index(code)
        exported["customKind"] = {"label": code.label, "isFailure": bool(code.isFailure), "rank": rank}
    if result.attempts > 1:
        exported.setdefault("earlierOutputs", [""] * (result.attempts - 1))
        exported["allowedAttempts"] = result.max_allowed_attempts or result.attempts
    if result.metrics:
        exported["metrics"] = {
            name: {"value": _finite(metric.todata()), "text": metric.format()}
            for name, metric in result.metrics.items()
        }
    if result.microResults:
        exported["microResults"] = [
            {**export_result(micro), "name": name, "elapsed": micro.elapsed}
            for name, micro in result.microResults.items()
        ]
    return exported


def import_result(verdict: dict[str, Any]) -> Result:
    result = Result(STANDARD_CODES[verdict["code"]], verdict["output"])
    result.attempts += len(verdict.get("earlierOutputs", ()))
    result.max_allowed_attempts = verdict.get("allowedAttempts")
    result.details = verdict
    return result


def _finite(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    return json.loads(json.dumps(value), parse_constant=lambda _: None)


def _strings(values: Iterable[Any]) -> list[str]:
    return sorted(map(str, values))


def _export_retries(retries: Any) -> int | None:
    if retries is None or (isinstance(retries, int) and retries >= 0):
        return retries
    raise ExportError(f"config.test_retry_attempts must be a non-negative integer, not {retries!r}")


def _export_format(test_format: Any) -> dict[str, Any] | None:
    if not isinstance(test_format, ShTest):
        return None
    return {
        "external": bool(getattr(test_format, "execute_external", False)),
        "extraSubstitutions": export_substitutions(getattr(test_format, "extra_substitutions", ())),
        "preamble": [str(command) for command in getattr(test_format, "preamble_commands", ())],
    }


def export_substitutions(substitutions: Iterable[Any]) -> list[dict[str, Any]]:
    return [_export_substitution(substitution) for substitution in substitutions]


def _export_substitution(substitution: Any) -> dict[str, Any]:
    if not isinstance(substitution, (tuple, list)) or len(substitution) != 2 or substitution[1] is None:
        raise ExportError(f"a substitution must be a pattern and its replacement, not {substitution!r}")
    pattern, replacement = substitution
    exported: dict[str, Any] = {"pattern": _pattern_source(pattern), "replacement": str(replacement)}
    if isinstance(replacement, SubstituteCaptures):
        exported["isTemplate"] = True
    return exported


def _pattern_source(pattern: Any) -> str:
    if isinstance(pattern, str):
        return pattern
    if not isinstance(pattern, re.Pattern):
        raise ExportError(f"the pattern of a substitution must be a string, not {pattern!r}")
    flags = "".join(letter for flag, letter in _FLAG_LETTERS.items() if pattern.flags & flag)
    return f"(?{flags}){pattern.pattern}" if flags else pattern.pattern
