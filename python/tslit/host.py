"""Calls into tslit, which has the only parser of tests and the only shell. See lit/python/services.ts."""

from __future__ import annotations

from _thread import allocate_lock
from typing import Any

from tslit.channel import Channel

_channel: Channel | None = None
_turn = allocate_lock()


def connect(channel: Channel) -> None:
    global _channel
    _channel = channel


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
