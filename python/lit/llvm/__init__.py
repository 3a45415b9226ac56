"""The helpers that LLVM's own suites, and those modelled on them, configure themselves with."""

from __future__ import annotations

from typing import Any

from lit.llvm import config

llvm_config: config.LLVMConfig | None = None


def initialize(lit_config: Any, test_config: Any) -> None:
    """A site configuration calls this before it loads the suite's, which imports `llvm_config`."""
    global llvm_config
    llvm_config = config.LLVMConfig(lit_config, test_config)
