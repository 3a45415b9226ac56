"""Programs that are built on GoogleTest. Each test is a shard of a program, and its cases are its parts."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from lit import util
from lit.formats.base import TestFormat
from lit.Test import FAIL, PASS, UNSUPPORTED, Result, Test, TestSuite

_LARGEST_SHARD = 512
# When machines share the tests, all must split a program alike, whatever cores they have.
_CORES_OF_ANY_MACHINE = 16


def _count_shards(cases: int, cores: int) -> int:
    """The fewest that can busy every core, with a power of two as their size."""
    size = _LARGEST_SHARD
    while size > 1 and math.ceil(cases / size) < cores:
        size //= 2
    return math.ceil(cases / size)


class GoogleTest(TestFormat):
    def __init__(
        self,
        test_sub_dirs: Any,
        test_suffix: str,
        run_under: str | Sequence[str] = (),
        test_prefix: str | None = None,
    ) -> None:
        self.test_sub_dirs = str(test_sub_dirs).split(";")
        self.test_suffixes = {test_suffix, f"{test_suffix}.py"}
        self.test_prefixes = {test_prefix} if test_prefix else None
        self.run_under = run_under
        self.seen_executables: set[str] = set()

    def prepareCmd(self, cmd: list[str]) -> list[str]:
        import shlex

        wrapper = shlex.split(self.run_under) if isinstance(self.run_under, str) else self.run_under or ()
        return [*wrapper, *([sys.executable] if cmd[0].endswith(".py") else []), *cmd]

    def get_num_tests(self, path: str, litConfig: Any, localConfig: Any) -> int | None:
        """None for a program that cannot list its cases."""
        import subprocess

        command = self.prepareCmd([path, "--gtest_list_tests", "--gtest_filter=-*DISABLED_*"])
        try:
            listing = subprocess.check_output(command, env=localConfig.environment)
        except (OSError, subprocess.CalledProcessError) as error:
            output = getattr(error, "output", b"")
            litConfig.warning(
                f"unable to discover google-tests in {path!r}: {error}. Process output: {output!r}"
            )
            return None
        return len([line for line in listing.splitlines() if line.startswith(b"  ")])

    def getTestsInDirectory(
        self, testSuite: TestSuite, path_in_suite: tuple[str, ...], litConfig: Any, localConfig: Any
    ) -> Iterator[Test]:
        for path in [(*path_in_suite, name) for name in self.test_sub_dirs]:
            folder = testSuite.getSourcePath(path)
            if os.path.isdir(folder):
                for name in sorted(util.listdir_files(folder, self.test_suffixes, (), self.test_prefixes)):
                    yield from self.getTestsForPath(testSuite, (*path, name), litConfig, localConfig)

    def getTestsForPath(
        self, testSuite: TestSuite, path_in_suite: tuple[str, ...], litConfig: Any, localConfig: Any
    ) -> Iterator[Test]:
        program = testSuite.getSourcePath(path_in_suite)
        if program in self.seen_executables:
            litConfig.warning(f"Skip adding {program!r} since it has been added to the test pool")
            return
        self.seen_executables.add(program)
        cases = self.get_num_tests(program, litConfig, localConfig)
        if cases is None:
            yield Test(
                testSuite, (*path_in_suite, "failed_to_discover_tests_from_gtest"), localConfig, program
            )
            return
        count = _count_shards(
            cases, _CORES_OF_ANY_MACHINE if litConfig.is_sharded else util.usable_core_count()
        )
        shards = [(str(index), str(count)) for index in range(count)]
        for shard in shards if litConfig.gtest_sharding else [()]:
            report = "-".join([program, testSuite.config.name, str(os.getpid()), *shard]) + ".json"
            yield Test(testSuite, (*path_in_suite, *shard), localConfig, program, report)

    def execute(self, test: Test, litConfig: Any) -> Result:
        from tslit.gtest_shard import Shard

        if test.config.unsupported:
            return Result(UNSUPPORTED, "Test is unsupported")
        if test.gtest_json_file is None:
            return Result(FAIL)
        if litConfig.noExecute:
            return Result(PASS)
        return Shard(test, [*litConfig.valgrindArgs, *self.prepareCmd([test.getFilePath()])], litConfig).run()
