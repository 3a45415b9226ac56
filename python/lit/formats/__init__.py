"""Test formats. The built-in ones are descriptions: tslit finds and runs their tests itself."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


class TestFormat:
    pass


class FileBasedTest(TestFormat):
    pass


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
