"""Answers the requests of lit/config/python-helper.ts."""

from __future__ import annotations

import gc
import json
import os
import sys
from typing import Any

from lit.LitConfig import LitConfig
from lit.main import BUILTIN_PARAMS_VARIABLE
from tslit import host
from tslit.channel import Channel
from tslit.loader import Loader

_CHANNEL_DESCRIPTOR = 3


def _make_lit_config(options: dict[str, Any]) -> LitConfig:
    lit_config = LitConfig(**options["arguments"])
    lit_config.params = {**json.loads(os.environ.pop(BUILTIN_PARAMS_VARIABLE, "{}")), **lit_config.params}
    lit_config.own_tools, lit_config.is_sharded = options["ownTools"], options["isSharded"]
    LitConfig.default_environment = options["environment"]
    return lit_config


def _answer_requests(channel: Channel, lit_config: LitConfig) -> None:
    loader = Loader(lit_config)
    for request in iter(channel.receive, None):
        method = request.pop("method")
        if method == "start_jobs":
            from tslit.jobs import JobServer

            JobServer(loader.tests, lit_config, request["timeout"], request["environment"]).serve(channel)
            return
        channel.send("reply", value=getattr(loader, method)(**request))


def serve() -> None:
    """Lives until tslit closes the channel, so that what a configuration set up lasts for the run."""
    # All that is loaded so far lasts to the end, and collecting it then would delay the end of the run.
    gc.freeze()
    channel = Channel(_CHANNEL_DESCRIPTOR)
    options = channel.receive()
    if options is None:
        return
    host.connect(channel)
    sys.stdout, sys.stderr = channel.text_stream("stdout", 1), channel.text_stream("stderr", 2)
    try:
        _answer_requests(channel, _make_lit_config(options))
    except SystemExit as request:
        if not isinstance(request.code, (int, type(None))):
            print(request.code, file=sys.stderr)
        channel.send(
            "exit", code=request.code if isinstance(request.code, int) else int(request.code is not None)
        )
    finally:
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
