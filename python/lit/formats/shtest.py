"""Tests that are files with RUN lines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from lit.formats.base import FileBasedTest
from lit.Test import Result, Test


class ShTest(FileBasedTest):
    def __init__(
        self,
        execute_external: bool = False,
        extra_substitutions: Sequence[tuple[str, Any]] = (),
        preamble_commands: Sequence[str] = (),
    ) -> None:
        self.execute_external = execute_external
        self.extra_substitutions = extra_substitutions or []
        self.preamble_commands = preamble_commands or []

    def execute(self, test: Test, litConfig: Any) -> Result:
        """Reached only from a subclass."""
        from lit.TestRunner import executeShTest

        return executeShTest(
            test, litConfig, self.execute_external, self.extra_substitutions, self.preamble_commands
        )
