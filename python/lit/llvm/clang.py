"""The part of `llvm_config` that sets a suite up to call Clang."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from lit.llvm.subst import ToolSubst
from lit.llvm.tools import ToolSetup

# These would change what Clang does behind a test's back.
_DISTURBING_VARIABLES = [
    "CINDEXTEST_PREAMBLE_FILE",
    "COMPILER_PATH",
    "CPATH",
    "INCLUDE",
    "LIBRARY_PATH",
    "RC_DEBUG_OPTIONS",
    *(f"{language}_INCLUDE_PATH" for language in ("C", "CPLUS", "OBJC", "OBJCPLUS")),
    *(f"LIBCLANG_{name}" for name in ("TIMING", "OBJTRACKING", "LOGGING", "NOTHREADS", "RESOURCE_USAGE")),
    *(f"LIBCLANG_{name}" for name in ("BGPRIO_INDEX", "BGPRIO_EDIT", "CODE_COMPLETION_LOGGING")),
]

_STANDARDS = ["98", "11", "14", "17", "20", "23"]
# A range comes before any that is a beginning of its name.
_STANDARD_RANGES = ["98-14", "98-", "11-14", "11-", "14-", "17-20", "17-", "20-", "23-"]

# Commands that a test must not write, with what it should.
_PREFERRED = {
    "clang": "%clang",
    "clang++": "%clangxx",
    "clang-cc": "%clang_cc1",
    "clang-cl": "%clang_cl",
    "clang -cc1 -analyze": "%clang_analyze_cc1",
    "clang -cc1": "%clang_cc1",
}


def _standard_in(span: str) -> str:
    """The newest standard of a range, or an older one if LIT_CLANG_STD_GROUP counts back to it."""
    first, last = span.split("-")
    choices = _STANDARDS[_STANDARDS.index(first) : _STANDARDS.index(last or _STANDARDS[-1]) + 1][::-1]
    return choices[int(os.environ.get("LIT_CLANG_STD_GROUP", "0")) % len(choices)].replace("23", "2b")


def _refusals() -> list[tuple[str, str]]:
    bare = [
        (command.replace("+", r"\+"), f"Do not use '{command}' in tests, use '{preferred}'")
        for command, preferred in _PREFERRED.items()
    ]
    misspelt = [
        (f"%clang-{mode}", f"invalid substitution, use '%clang_{mode}'") for mode in ("cc1", "cpp", "cl")
    ]
    return [(f" {pattern} ", f'"*** {message}. ***"') for pattern, message in bare + misspelt]


class ClangSetup(ToolSetup):
    def get_clang_builtin_include_dir(self, clang: str) -> str:
        folder = self.get_process_output([clang, "-print-file-name=include"])[0].strip()
        if not folder:
            self.lit_config.fatal(f"Couldn't find the include dir for Clang ('{clang}')")
        return folder

    def clang_has_bounds_safety(self, additional_flags: Sequence[str] | None = None) -> bool:
        clang = self.config.clang
        probe = [clang, *(additional_flags or ()), "-fbounds-safety", "-###"]
        return bool(clang) and os.path.exists(clang) and self.check_process_success(probe)

    def get_clang_has_lsan(self, clang: str | None, triple: str) -> bool:
        banner = self.get_process_output([clang.split()[0], "--version"])[0] if clang else ""
        if "clang" not in banner:
            self.lit_config.warning(f"the suite uses sanitizers, but config.host_cxx is not clang: {clang!r}")
            return False
        is_upstream_on_mac = re.match("x86_64.*-apple", triple) and not re.search(
            "Apple (LLVM|clang)", banner
        )
        return "-linux" in triple or bool(is_upstream_on_mac)

    def normalize_triple(self, triple: str) -> str:
        return triple if triple.count("-") >= 3 else f"{triple}-unknown"

    def _triple_parts(self, triple: str, abi: str) -> tuple[str, ...]:
        parts = re.match(r"(\w+)-(\w+)-(\w+)", triple)
        if not parts:
            self.lit_config.fatal(f"Could not turn '{triple}' into {abi} ABI triple")
        return parts.groups() if parts else ()

    def make_itanium_abi_triple(self, triple: str) -> str:
        parts = self._triple_parts(triple, "Itanium")
        return "-".join([*parts, "gnu"]) if parts[2].lower() == "windows" else triple

    def make_msabi_triple(self, triple: str) -> str:
        processor, vendor, system = map(str.lower, self._triple_parts(triple, "MS"))
        if system == "windows" and triple.endswith("-msvc"):
            return triple
        is_x86 = re.match(r"x86|amd64$|i\d86", processor)
        return f"{processor}-{vendor}-windows-msvc" if is_x86 else "i686-pc-windows-msvc"

    def _get_clang_paths(self, additional_tool_dirs: Sequence[str]) -> list[str]:
        return [*additional_tool_dirs, *self._folders("tools", "clang_tools", "llvm_tools")]

    def _triple_substitutions(self) -> list[tuple[str, str]]:
        target, host = self.config.target_triple, self.config.host_triple
        if not target:
            self.lit_config.note("No default target triple was found, some tests may fail as a result.")
        has_host = host and host != "@LLVM_HOST_TRIPLE@"
        return [
            (
                "%itanium_abi_triple",
                self.normalize_triple(self.make_itanium_abi_triple(target)) if target else "",
            ),
            ("%ms_abi_triple", self.make_msabi_triple(target) if target else ""),
            (
                "%target_itanium_abi_host_triple",
                f"--target={self.make_itanium_abi_triple(host)}" if has_host else "",
            ),
        ]

    def clang_setup(self, additional_tool_dirs: Sequence[str] = ()) -> None:
        """Everything that a tool built on Clang needs, without Clang itself."""
        self.clear_environment(_DISTURBING_VARIABLES)
        self.with_environment("PATH", self._get_clang_paths(additional_tool_dirs), append_path=True)
        self.with_environment("LD_LIBRARY_PATH", self._folders("libs", "llvm_shlib", "llvm_libs"), True)
        for key, attribute in ("%llvmshlibdir", "llvm_shlib_dir"), ("%pluginext", "llvm_plugin_ext"):
            if getattr(self.config, attribute, None):
                self.config.substitutions.append((key, getattr(self.config, attribute)))
        self.config.substitutions += self._triple_substitutions()
        self.config.substitutions += [
            (f"%std_cxx{span}", f"-std=c++{_standard_in(span)}") for span in _STANDARD_RANGES
        ]

    def use_clang(
        self,
        additional_tool_dirs: Sequence[str] = (),
        additional_flags: Sequence[str] = (),
        required: bool = True,
        use_installed: bool = False,
    ) -> None:
        self.clang_setup(additional_tool_dirs)
        folders = self._get_clang_paths(additional_tool_dirs)
        clang = self.config.clang = self.use_llvm_tool(
            "clang", "CLANG", required, False, folders, use_installed
        )
        if clang:
            headers = self.get_clang_builtin_include_dir(clang)
            commands = {
                "%clang": [clang],
                "%clang_analyze_cc1": ["%clang_cc1", "-analyze", "-setup-static-analyzer"],
                "%clang_cc1": [clang, "-cc1", "-internal-isystem", headers, "-nostdsysteminc"],
                **{f"%clang_{mode}": [clang, f"--driver-mode={mode}"] for mode in ("cpp", "cl", "dxc")},
                "%clangxx": [clang, "--driver-mode=g++"],
            }
            self.add_tool_substitutions(
                ToolSubst(key, " ".join([*words, *additional_flags])) for key, words in commands.items()
            )
            self.config.substitutions.append(("%resource_dir", headers))
            self.config.available_features.add("clang")
        self.config.substitutions += _refusals()
