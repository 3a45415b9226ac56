"""Lets `unittest` run a lit suite."""

from __future__ import annotations

import unittest
from collections.abc import Iterable

from lit.discovery import find_tests_for_inputs
from lit.LitConfig import LitConfig
from lit.Test import UNSUPPORTED, Test
from tslit.execution import execute


class LitTestCase(unittest.TestCase):
    def __init__(self, test: Test, lit_config: LitConfig) -> None:
        super().__init__()
        self._test, self._lit_config = test, lit_config

    def id(self) -> str:
        return self._test.getFullName()

    def shortDescription(self) -> str:
        return self.id()

    def runTest(self) -> None:
        result = execute(self._test, self._lit_config)
        if result.code is UNSUPPORTED:
            self.skipTest(result.output)
        if result.code.isFailure:
            self.fail(result.output or result.code.label)


def load_test_suite(inputs: Iterable[str]) -> unittest.TestSuite:
    lit_config = LitConfig()
    return unittest.TestSuite(
        LitTestCase(test, lit_config) for test in find_tests_for_inputs(lit_config, inputs)
    )
