"""Runs one shard of a GoogleTest program, and reads the report that the program writes."""

from __future__ import annotations

import json
import os
import re
import tempfile
from typing import Any

from lit import util
from lit.Test import FAIL, PASS, SKIPPED, TIMEOUT, UNRESOLVED, XFAIL, Result, ResultCode, Test


def _script(command: str, title: str = "Script") -> str:
    return f"{title}:\n--\n{command}\n--\n"


def _whole_output(output: str, exit_code: int) -> str:
    return f"\n{output}\n--\nexit: {exit_code}\n--\n"


class _Case:
    def __init__(self, group: str, entry: dict[str, Any]) -> None:
        self.path = group, entry["name"]
        self.name = ".".join(self.path)
        self.elapsed = float(entry["time"].rstrip("s"))
        self.failures = [f"{failure['failure']}\n" for failure in entry.get("failures", ())]
        self.code: ResultCode = {"COMPLETED": PASS, "SKIPPED": SKIPPED}.get(entry["result"], UNRESOLVED)
        if "failures" in entry:
            self.code = FAIL

    def log(self, command: str, printed: str = "") -> str:
        if not self.code.isFailure:
            return ""
        problem = printed + "".join(self.failures) if self.code is FAIL else "unresolved test result\n"
        return _script(f"{command} --gtest_filter={self.name}") + problem

    def printed_in(self, output: str) -> str:
        name = re.escape(self.name)
        found = re.search(rf"(?ms)^\[ RUN      \] {name}\r?\n(.*?)\r?\n?\[  FAILED  \] {name}", output)
        return f"{found[1]}\n\n" if found and found[1] else ""


class Shard:
    def __init__(self, test: Test, command: list[str], lit_config: Any) -> None:
        self._test, self._command = test, command
        self._timeout: int = lit_config.maxIndividualTestTime
        self._is_shuffled = lit_config.order == "random"
        self._report_path = str(test.gtest_json_file)
        if test.suite.temp_root or not os.access(os.path.dirname(self._report_path), os.W_OK):
            self._report_path = os.path.join(tempfile.mkdtemp(), os.path.basename(self._report_path))
        self._variables = {
            "GTEST_OUTPUT": f"json:{self._report_path}",
            "GTEST_SHUFFLE": str(int(self._is_shuffled)),
        }
        if lit_config.gtest_sharding:
            index, count = test.path_in_suite[-2:]
            for name, value in ("GTEST_TOTAL_SHARDS", count), ("GTEST_SHARD_INDEX", index):
                self._variables[name] = os.environ.get(name, value)

    def run(self) -> Result:
        environment = {**self._test.config.environment, **self._variables}
        self._take_report()  # One that an earlier run left must not pass for this run's.
        try:
            output, _, exit_code = util.executeCommand(
                self._command, env=environment, timeout=self._timeout, redirect_stderr=True
            )
        except util.ExecuteCommandTimeoutException as error:
            self._take_report()
            return Result(TIMEOUT, self._heading() + _whole_output(error.out, error.exitCode) + error.msg)
        text = self._take_report()
        if text is None:
            return self._broken(output, exit_code, "does not exist")
        try:
            report = json.loads(text)
            cases = [
                _Case(group["name"], entry)
                for group in report["testsuites"]
                for entry in group["testsuite"]
                if entry["result"] != "SUPPRESSED"
            ]
        except (KeyError, TypeError, ValueError):
            return self._broken(output, exit_code, "cannot be read")
        if self._is_shuffled:
            self._variables["GTEST_RANDOM_SEED"] = str(report.get("random_seed", 0))
        result = Result(FAIL, self._log(cases, output, exit_code)) if exit_code else Result(PASS)
        result.details["parts"] = [self._part(case) for case in cases]
        return result

    def _take_report(self) -> str | None:
        if not os.path.exists(self._report_path):
            return None
        with open(self._report_path, encoding="utf-8", errors="replace") as file:
            os.remove(self._report_path)
            return file.read()

    def _heading(self) -> str:
        settings = [f"{name}={value}" for name, value in self._variables.items()]
        return _script(" ".join([*settings, *self._command]), "Script(shard)")

    def _broken(self, output: str, exit_code: int, problem: str) -> Result:
        message = f"shard JSON output {problem}: {self._report_path}"
        return Result(FAIL, self._heading() + _whole_output(output, exit_code) + message)

    def _log(self, cases: list[_Case], output: str, exit_code: int) -> str:
        command = " ".join(self._command)
        logs = [
            case.log(command, case.printed_in(output)) + "\n" if case.code is FAIL else case.log(command)
            for case in cases
        ]
        is_explained = any(case.code is FAIL for case in cases)
        return f"{self._heading()}\n{''.join(logs)}{'' if is_explained else _whole_output(output, exit_code)}"

    def _part(self, case: _Case) -> dict[str, Any]:
        test = self._test
        return {
            "pathInSuite": "/".join([*test.path_in_suite[:-2], *case.path]),
            "caseName": case.path[-1],
            "code": (XFAIL if case.code is FAIL and test.isExpectedToFail() else case.code).name,
            "output": case.log(test.getFilePath()),
            "elapsed": case.elapsed,
        }
