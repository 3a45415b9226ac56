"""The `lit_config` object of a configuration file."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from lit import util
from tslit.channel import Channel
from tslit.errors import caller_location


class LitConfig:
    def __init__(self, channel: Channel, options: dict[str, Any]) -> None:
        self._channel = channel
        self.default_environment: dict[str, str] = options["environment"]
        self.progname: str = options["programName"]
        self.params: dict[str, Any] = options["params"]
        self.path: list[str] = options.get("extraPath", [])
        self.config_prefix: str = options.get("configPrefix", "lit")
        self.diagnostic_level: str = options.get("diagnosticLevel", "note")
        self.quiet = self.diagnostic_level == "error"
        self.debug: bool = options.get("debug", False)
        self.noExecute: bool = options.get("noExecute", False)
        self.maxRetriesPerTest: int | None = options.get("maxRetriesPerTest")
        self.maxIndividualTestTime = 0
        self.maxIndividualTestTimeIsSupported = util.killProcessAndChildrenIsSupported()
        self.parallelism_groups: dict[str, int | None] = {}
        self.isWindows = os.name == "nt"
        self.valgrindArgs: list[str] = options.get("valgrind", [])
        self.useValgrind = bool(self.valgrindArgs)
        self.valgrindLeakCheck = "--leak-check=full" in self.valgrindArgs
        self.per_test_coverage = options.get("perTestCoverage", False)
        self.order: str = options.get("order", "smart")
        self.gtest_sharding: bool = options.get("gtestSharding", True)
        self.own_tools: list[str] = options["ownTools"]
        self.is_sharded = "shard" in options
        self.update_tests: bool = options.get("updateTests", False)
        self.test_updaters: list[Any] = []
        self.bashPath: str | None = None
        self.numErrors = 0
        self.numWarnings = 0

    def __deepcopy__(self, memo: Any) -> LitConfig:
        """There is one for the run, even when a `config` that is being copied refers to it."""
        return self

    @property
    def maxIndividualTestTime(self) -> int:
        return self._timeout

    @maxIndividualTestTime.setter
    def maxIndividualTestTime(self, seconds: int) -> None:
        if not isinstance(seconds, int):
            self.fatal("maxIndividualTestTime must set to a value of type int.")
        if seconds < 0:
            self.fatal("The timeout per test must be >= 0 seconds")
        self._timeout = seconds

    @property
    def per_test_coverage(self) -> bool:
        return self._per_test_coverage

    @per_test_coverage.setter
    def per_test_coverage(self, is_on: bool) -> None:
        if not isinstance(is_on, bool):
            self.fatal("per_test_coverage must set to a value of type bool.")
        self._per_test_coverage = is_on

    def load_config(self, config: Any, path: str) -> Any:
        self.dbg(f"load_config from {path!r}")
        config.load_from_path(path, self)
        return config

    def substitute(self, string: str) -> str:
        """Fills `%(name)s` from the parameters."""
        try:
            return string % self.params
        except KeyError as error:
            name = error.args[0]
            self.fatal(f"unable to find {name!r} parameter, use '--param={name}=VALUE'")

    def getBashPath(self) -> str:
        if self.bashPath is None:
            self.bashPath = util.which("bash", os.pathsep.join(self.path)) or util.which("bash") or ""
            if not self.bashPath:
                self.warning("Unable to find a usable version of bash.")
        return self.bashPath

    def getToolsPath(self, dir: str | None, paths: str, tools: Sequence[str]) -> str | None:
        is_given = dir is not None and os.path.isabs(dir) and os.path.isdir(dir)
        return util.whichTools(tools, str(dir) if is_given else paths)

    def diagnostic_level_enabled(self, kind: str) -> bool:
        levels = ["fatal", "error", "warning", "note"]
        return self.debug if kind == "debug" else levels.index(kind) <= levels.index(self.diagnostic_level)

    def dbg(self, message: Any) -> None:
        if self.debug:
            self._report("debug", message)

    def note(self, message: Any) -> None:
        self._report("note", message)

    def warning(self, message: Any) -> None:
        self.numWarnings += 1
        self._report("warning", message)

    def error(self, message: Any) -> None:
        self.numErrors += 1
        self._report("error", message)

    def fatal(self, message: Any) -> NoReturn:
        self.fatal_at(caller_location(), message)

    def fatal_at(self, location: str | None, message: Any) -> NoReturn:
        self._report("fatal", message, location)
        sys.exit(2)

    def _report(self, kind: str, message: Any, location: str | None = None) -> None:
        self._channel.send("report", kind=kind, message=str(message), location=location or caller_location())
