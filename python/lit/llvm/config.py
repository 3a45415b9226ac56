"""The class of `lit.llvm.llvm_config`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

from lit.llvm.clang import ClangSetup
from lit.llvm.features import standard_features
from lit.llvm.subst import FindTool, ToolSubst
from lit.util import pythonize_bool

__all__ = ["FindTool", "LLVMConfig", "ToolSubst"]

_LINKERS = ("ld.lld", "lld-link", "ld64.lld", "wasm-ld")


class LLVMConfig(ClangSetup):
    def __init__(self, lit_config: Any, config: Any) -> None:
        super().__init__(lit_config, config)
        choice = os.environ.get("LIT_USE_INTERNAL_SHELL")
        self.use_lit_shell: bool = pythonize_bool(choice) if choice else lit_config.update_tests
        features = config.available_features
        features.update(standard_features(config, lit_config.params))

        compiler = getattr(config, "host_cxx", None)
        if {"asan", "x86_64-apple"} <= features and self.get_clang_has_lsan(compiler, config.target_triple):
            self.with_environment("ASAN_OPTIONS", "detect_leaks=1", append_path=True)
        if pythonize_bool(lit_config.params.get("use_gmalloc")):
            library = lit_config.params.get("gmalloc_path", "/usr/lib/libgmalloc.dylib")
            self.with_environment("DYLD_INSERT_LIBRARIES", library)

    def use_lld(
        self, additional_tool_dirs: Sequence[str] = (), required: bool = True, use_installed: bool = False
    ) -> bool:
        """Adds a substitution and a feature for each of lld's names, and says whether all were found."""
        folders = [*additional_tool_dirs, *self._folders("tools", "lld_tools", "llvm_tools")]
        self.with_environment("PATH", folders, append_path=True)
        libraries = self._folders("libs", "lld_libs", "llvm_shlib", "llvm_libs")
        self.with_environment("LD_LIBRARY_PATH", libraries, append_path=True)

        paths = {
            name: self.use_llvm_tool(name, None, required, False, folders, use_installed) for name in _LINKERS
        }
        found = [name for name in _LINKERS if paths[name]]
        self.add_tool_substitutions(ToolSubst(name.replace(".", r"\."), paths[name]) for name in found)
        self.config.available_features.update(found)
        return len(found) == len(_LINKERS)
