"""What formats derive from."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from lit import util
from lit.Test import FAIL, PASS, UNSUPPORTED, Result, Test, TestSuite


class TestFormat:
    def getTestsForPath(
        self, testSuite: TestSuite, path_in_suite: tuple[str, ...], litConfig: Any, localConfig: Any
    ) -> Iterator[Test]:
        """The tests that one file stands for."""
        yield Test(testSuite, path_in_suite, localConfig)


class FileBasedTest(TestFormat):
    """A test for each file that has one of the configuration's suffixes."""

    def getTestsForPath(
        self, testSuite: TestSuite, path_in_suite: tuple[str, ...], litConfig: Any, localConfig: Any
    ) -> Iterator[Test]:
        if util.is_wanted_name(path_in_suite[-1], localConfig.suffixes, localConfig.excludes):
            yield Test(testSuite, path_in_suite, localConfig)

    def getTestsInDirectory(
        self, testSuite: TestSuite, path_in_suite: tuple[str, ...], litConfig: Any, localConfig: Any
    ) -> Iterator[Test]:
        files = [
            entry.name for entry in os.scandir(testSuite.getSourcePath(path_in_suite)) if not entry.is_dir()
        ]
        for name in files:
            yield from self.getTestsForPath(testSuite, (*path_in_suite, name), litConfig, localConfig)


class ExecutableTest(FileBasedTest):
    """Each file is a program, which passes by exiting with 0."""

    def execute(self, test: Test, litConfig: Any) -> Result:
        if test.config.unsupported:
            return Result(UNSUPPORTED, "Test is unsupported")
        if litConfig.noExecute:
            return Result(PASS)
        out, err, exit_code = util.executeCommand(test.getSourcePath())
        return Result(FAIL, out + err) if exit_code else Result(PASS)
