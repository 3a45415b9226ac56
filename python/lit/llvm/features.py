"""The features that every suite in LLVM's style has."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from lit.util import pythonize_bool

_SYSTEMS = {
    "AIX": "aix",
    "Darwin": "darwin",
    "FreeBSD": "freebsd",
    "Linux": "linux",
    "NetBSD": "netbsd",
    "SunOS": "solaris",
}

_SANITIZERS = {
    "address": "asan",
    "hwaddress": "hwasan",
    "memory": "msan",
    "memorywithorigins": "msan",
    "thread": "tsan",
    "undefined": "ubsan",
}

# By the attribute of the configuration that turns each on.
_BUILD_OPTIONS = {"have_zlib": "zlib", "have_zstd": "zstd", "reverse_iteration": "reverse_iteration"}

# By a pattern for the start of the target triple.
_TARGETS = {
    "i.86": "target-x86",
    "x86_64": "target-x86_64",
    "x86_64.*-apple": "x86_64-apple",
    "x86_64.*-linux": "x86_64-linux",
    "aarch64|arm64": "target-aarch64",
    "arm(?!64)": "target-arm",
    "ppc64le.*-linux": "target=powerpc64le-linux",
    "riscv64-.*-elf": "target-riscv64",
    "riscv32-.*-elf.": "target-riscv32",
    "loongarch64": "target-loongarch64",
}


def standard_features(config: Any, params: dict[str, Any]) -> Iterator[str]:
    host, target = (getattr(config, f"{role}_triple", None) for role in ("host", "target"))
    sanitizers = getattr(config, "llvm_use_sanitizer", "").lower().split(";")
    system = os.uname().sysname
    conditional = {
        f"system-{_SYSTEMS.get(system)}": system in _SYSTEMS,
        "native": host and host == target,
        "non-root-user": os.getuid() != 0,
        "long_tests": pythonize_bool(params.get("run_long_tests")),
    }
    yield from ("symlinks", f"host={host}", f"target={target}")
    yield from (feature for feature, holds in conditional.items() if holds)
    yield from (_SANITIZERS[name] for name in sanitizers if name in _SANITIZERS)
    yield from (feature for option, feature in _BUILD_OPTIONS.items() if getattr(config, option, None))
    yield from (feature for start, feature in _TARGETS.items() if re.match(start, target or ""))
