"""Answers the requests of lit/config/python-helper.ts."""

from __future__ import annotations

import json
import os
import sys

from lit.LitConfig import LitConfig
from lit.main import BUILTIN_PARAMS_VARIABLE
from tslit import host
from tslit.channel import Channel
from tslit.loader import Loader

_CHANNEL_DESCRIPTOR = 3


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
    channel = Channel(_CHANNEL_DESCRIPTOR)
    options = channel.receive()
    if options is None:
        return
    options["params"] = {**json.loads(os.environ.pop(BUILTIN_PARAMS_VARIABLE, "{}")), **options["params"]}
    host.connect(channel)
    sys.stdout, sys.stderr = channel.text_stream("stdout", 1), channel.text_stream("stderr", 2)
    try:
        _answer_requests(channel, LitConfig(channel, options))
    except SystemExit as request:
        if not isinstance(request.code, (int, type(None))):
            print(request.code, file=sys.stderr)
        channel.send(
            "exit", code=request.code if isinstance(request.code, int) else int(request.code is not None)
        )
    finally:
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
