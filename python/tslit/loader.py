"""Evaluates configuration files, and has their formats find tests."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any

from lit.LitConfig import LitConfig
from lit.Test import Test, TestSuite
from lit.TestingConfig import TestingConfig
from tslit.errors import describe_exception
from tslit.export import ExportError, export_config, export_suite, group_name, is_plain_shell_format


class Loader:
    """Its public methods are the requests of lit/config/python-suites.ts. Objects go by number."""

    def __init__(self, lit_config: LitConfig, keeps_every_test: bool = False) -> None:
        self._lit_config = lit_config
        self._keeps_every_test = keeps_every_test
        self._scopes: list[tuple[TestSuite, TestingConfig]] = []
        self.tests: list[Test] = []

    def load_suite(self, path: str) -> dict[str, Any]:
        folder = os.path.dirname(path)
        config_map = self._lit_config.params.get("config_map")
        if isinstance(config_map, dict):
            path = config_map.get(os.path.realpath(path)) or config_map.get(path, path)
        self._lit_config.dbg(f"loading suite config {path!r}")
        config = TestingConfig.fromdefaults(self._lit_config)
        config.load_from_path(path, self._lit_config)
        source_root, exec_root = (
            os.path.realpath(root or folder) for root in (config.test_source_root, config.test_exec_root)
        )
        suite = TestSuite(config.name, source_root, exec_root, config)
        return {**self._keep(suite, config, path), "suite": export_suite(suite)}

    def load_local(self, path: str, parent: int) -> dict[str, Any]:
        self._lit_config.dbg(f"loading local config {path!r}")
        suite, inherited = self._scopes[parent]
        try:
            config = inherited.clone()
        except Exception as error:
            self._lit_config.fatal_at(path, f"the parent configuration cannot be copied: {error}")
        config.load_from_path(path, self._lit_config)
        return self._keep(suite, config, path, inherited)

    def find_tests(self, path: str, scope: int, what: str, pathInSuite: str) -> list[dict[str, Any]]:
        """See `Finder` in lit/config/scope.ts."""
        suite, config = self._scopes[scope]
        parts = tuple(pathInSuite.split("/")) if pathInSuite else ()
        try:
            found: Iterable[Test] = [Test(suite, parts, config)]
            if what != "itself":
                method = "getTestsInDirectory" if what == "folder" else "getTestsForPath"
                found = getattr(config.test_format, method)(suite, parts, self._lit_config, config)
            return [self._describe(test) for test in found]
        except Exception as error:
            location, trace = describe_exception(error)
            self._lit_config.fatal_at(location or path, f"unable to find the tests in {path!r}: {trace}")

    def _describe(self, test: Test) -> dict[str, Any]:
        group = test.config.parallelism_group
        facts = {
            "id": len(self.tests) if self._runs_in_python(test.config) else None,
            "filePath": test.getFilePath(),
            "parallelismGroup": group_name(group(test) if callable(group) else group),
            "hasParts": test.gtest_json_file is not None,
        }
        self.tests.append(test)
        known = {name: value for name, value in facts.items() if value is not None}
        return {"pathInSuite": "/".join(test.path_in_suite), "python": known}

    def _runs_in_python(self, config: TestingConfig) -> bool:
        has_updaters = self._lit_config.update_tests and self._lit_config.test_updaters
        return self._keeps_every_test or bool(has_updaters) or not is_plain_shell_format(config.test_format)

    def _keep(
        self, suite: TestSuite, config: TestingConfig, path: str, parent: TestingConfig | None = None
    ) -> dict[str, Any]:
        self._scopes.append((suite, config))
        needs_python = self._runs_in_python(config) or callable(config.parallelism_group)
        try:
            return {
                "id": len(self._scopes) - 1,
                "config": export_config(config, parent),
                "findsTests": config.test_format is not None and needs_python,
                "settings": self._settings(),
            }
        except (ExportError, TypeError, ValueError) as error:
            self._lit_config.fatal_at(path, error)

    def _settings(self) -> dict[str, Any]:
        groups = self._lit_config.parallelism_groups
        return {
            "timeout": self._lit_config.maxIndividualTestTime,
            "parallelismGroups": {str(name): int(size) for name, size in groups.items() if size is not None},
            "perTestCoverage": self._lit_config.per_test_coverage,
        }
