"""Turns a `config` object into the data that lit/config/suite.ts describes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

from lit.formats import ShTest
from lit.TestingConfig import SubstituteCaptures, TestingConfig

_FLAG_LETTERS = {re.ASCII: "a", re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x"}
_FORMAT_METHODS = ("execute", "getTestsInDirectory", "getTestsForPath")


class ExportError(Exception):
    """The configuration holds a value that cannot be used."""


def export_config(config: TestingConfig, parent: TestingConfig | None) -> dict[str, Any]:
    """Leaves out substitutions that are the parent's: there are many, and few folders change them."""
    if callable(config.parallelism_group):
        raise ExportError("a function as config.parallelism_group is not supported")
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
        "substitutions": None if skips_substitutions else _export_substitutions(config.substitutions),
        "recursiveExpansionLimit": config.recursiveExpansionLimit,
        "pipefail": bool(config.pipefail),
        "retries": _export_retries(getattr(config, "test_retry_attempts", None)),
        "parallelismGroup": config.parallelism_group and str(config.parallelism_group),
    }
    return {name: value for name, value in fields.items() if value is not None}


def _strings(values: Iterable[Any]) -> list[str]:
    return sorted(map(str, values))


def _export_retries(retries: Any) -> int | None:
    if retries is None or (isinstance(retries, int) and retries >= 0):
        return retries
    raise ExportError(f"config.test_retry_attempts must be a non-negative integer, not {retries!r}")


def _export_format(test_format: Any) -> dict[str, Any] | None:
    if test_format is None:
        return None
    if not isinstance(test_format, ShTest) or any(hasattr(test_format, name) for name in _FORMAT_METHODS):
        raise ExportError(f"the test format {type(test_format).__name__} is not supported")
    return {
        "kind": "shell",
        "external": bool(test_format.execute_external),
        "extraSubstitutions": _export_substitutions(test_format.extra_substitutions),
        "preamble": [str(command) for command in test_format.preamble_commands],
    }


def _export_substitutions(substitutions: Iterable[Any]) -> list[dict[str, Any]]:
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
