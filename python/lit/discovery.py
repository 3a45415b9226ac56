"""Finds tests for a Python program. tslit walks the folders, and this Python evaluates configurations."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable

from lit.LitConfig import LitConfig
from lit.Test import Test
from tslit import host
from tslit.loader import Loader


def find_tests_for_inputs(lit_config: LitConfig, inputs: Iterable[str]) -> list[Test]:
    """Exits with 2, as lit does, once a fault has been reported."""
    loader = Loader(lit_config, keeps_every_test=True)
    arguments = {
        "paths": [os.fspath(path) for path in inputs],
        "programName": lit_config.progname,
        "configPrefix": lit_config.config_prefix,
        "diagnosticLevel": lit_config.diagnostic_level,
        "debug": lit_config.debug,
    }
    # The usual channel must stay free, for what the configurations ask.
    channel, stop = host.start()
    try:
        numbers = host.call_on(channel, "findTests", arguments, loader)
    finally:
        stop()
    if numbers is None or lit_config.numErrors:
        sys.exit(2)
    return [loader.tests[number] for number in numbers]
