"""Calls into tslit, which has the only parser of tests and the only shell. See lit/python/services.ts."""

from __future__ import annotations

import sys
from _thread import allocate_lock
from typing import Any

from tslit.channel import Channel

_channel: Channel | None = None
_first_channel: Channel | None = None
_turn = allocate_lock()


def connect(channel: Channel) -> None:
    """A helper connects anew, to its worker. Its messages still go to the main process."""
    global _channel, _first_channel
    _channel, _first_channel = channel, _first_channel or channel


def report(kind: str, message: str, location: str | None) -> None:
    if _first_channel is None:
        print(f"{location}: {kind}: {message}", file=sys.stderr)
    else:
        _first_channel.send("report", kind=kind, message=message, location=location)


def is_connected() -> bool:
    return _channel is not None


def call(service: str, **arguments: Any) -> Any:
    """Raises `ValueError`, as lit's functions do, for a fault in a test or in the arguments."""
    if _channel is None:
        raise RuntimeError("this part of the lit package works only in a Python that tslit has started")
    with _turn:
        _channel.send("call", service=service, arguments=arguments)
        answer = _channel.receive()
    if answer is None:
        raise ConnectionError("tslit has gone")
    if "error" in answer:
        raise ValueError(answer["error"])
    return answer.get("value")
