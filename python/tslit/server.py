"""Answers the requests of lit/config/python-helper.ts."""

from __future__ import annotations

import os
import sys
from typing import Any

from lit.LitConfig import LitConfig
from lit.TestingConfig import TestingConfig
from tslit.channel import Channel
from tslit.export import ExportError, export_config

_CHANNEL_DESCRIPTOR = 3


class Loader:
    """Evaluates configuration files, and keeps each result for the local configurations below it."""

    def __init__(self, lit_config: LitConfig) -> None:
        self._lit_config = lit_config
        self._configs: list[TestingConfig] = []

    def load_suite(self, path: str) -> dict[str, Any]:
        folder = os.path.dirname(path)
        config_map = self._lit_config.params.get("config_map")
        if isinstance(config_map, dict):
            path = config_map.get(os.path.realpath(path), path)
        self._lit_config.dbg(f"loading suite config {path!r}")
        config = TestingConfig.fromdefaults(self._lit_config)
        loaded = self._load(config, path)
        suite = {
            "name": config.name,
            "sourceRoot": os.path.realpath(config.test_source_root or folder),
            "execRoot": os.path.realpath(config.test_exec_root or folder),
        }
        return {**loaded, "suite": suite}

    def load_local(self, path: str, parent: int) -> dict[str, Any]:
        self._lit_config.dbg(f"loading local config {path!r}")
        try:
            config = _copy(self._configs[parent])
        except Exception as error:
            self._lit_config.fatal_at(path, f"the parent configuration cannot be copied: {error}")
        return self._load(config, path, self._configs[parent])

    def _load(self, config: TestingConfig, path: str, parent: TestingConfig | None = None) -> dict[str, Any]:
        config.load_from_path(path, self._lit_config)
        self._configs.append(config)
        try:
            return {
                "id": len(self._configs) - 1,
                "config": export_config(config, parent),
                "settings": self._settings(),
            }
        except (ExportError, TypeError, ValueError) as error:
            self._lit_config.fatal_at(path, error)

    def _settings(self) -> dict[str, Any]:
        groups = self._lit_config.parallelism_groups
        return {
            "timeout": self._lit_config.maxIndividualTestTime,
            "parallelismGroups": {str(name): int(size) for name, size in groups.items() if size is not None},
        }


def _copy(config: TestingConfig) -> TestingConfig:
    import copy

    # Visiting each substitution would be most of the work, and pairs of strings cannot change.
    pairs = config.substitutions
    is_plain = all(type(pair) is tuple and type(pair[-1]) is str for pair in pairs)
    return copy.deepcopy(config, {id(pairs): list(pairs)} if is_plain else None)


def serve() -> None:
    """Lives until tslit closes the channel, so that what a configuration set up lasts for the run."""
    channel = Channel(_CHANNEL_DESCRIPTOR)
    requests = iter(channel)
    loader = Loader(LitConfig(channel, next(requests)))
    sys.stdout, sys.stderr = channel.text_stream("stdout", 1), channel.text_stream("stderr", 2)
    try:
        for request in requests:
            method = getattr(loader, request.pop("method"))
            channel.send("reply", value=method(**request))
    except SystemExit as request:
        if not isinstance(request.code, (int, type(None))):
            print(request.code, file=sys.stderr)
        channel.send(
            "exit", code=request.code if isinstance(request.code, int) else int(request.code is not None)
        )
    finally:
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
