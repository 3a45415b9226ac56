"""Calls into tslit, which has the only parser of tests and the only shell. See lit/python/services.ts."""

from __future__ import annotations

import atexit
import os
from _thread import allocate_lock
from typing import Any, Callable

from tslit import node
from tslit.channel import Channel

_channel: Channel | None = None
_channel_for_messages: Channel | None = None
_turn = allocate_lock()


def connect(channel: Channel) -> None:
    """A helper connects anew, to its worker. Its messages still go to the main process."""
    global _channel, _channel_for_messages
    _channel, _channel_for_messages = channel, _channel_for_messages or channel


def report(kind: str, message: str, location: str | None) -> bool:
    """False if there is no run to report to."""
    if _channel_for_messages:
        _channel_for_messages.send("report", kind=kind, message=message, location=location)
    return _channel_for_messages is not None


def start() -> tuple[Channel, Callable[[], None]]:
    """Starts a tslit that only serves this Python. Gives the channel to it, and the function that ends it."""
    import socket
    import subprocess

    ours, theirs = socket.socketpair()
    command = [*node.command_of("python-host"), str(theirs.fileno())]
    with ours, theirs:
        try:
            process = subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=[theirs.fileno()])
        except OSError as error:
            raise RuntimeError(node.describe_start_failure(command, error)) from None
        channel = Channel(ours.detach())

    def stop() -> None:
        channel.close()
        process.terminate()
        process.wait()

    return channel, stop


def call_on(channel: Channel, service: str, arguments: dict[str, Any], loader: Any = None) -> Any:
    """Until its answer comes, tslit may make requests of the loader."""
    channel.send("call", service=service, arguments=arguments)
    for message in iter(channel.receive, None):
        if "method" in message:
            channel.send("reply", value=getattr(loader, message.pop("method"))(**message))
        elif "error" in message:
            raise ValueError(message["error"])
        else:
            return message.get("value")
    raise ConnectionError("tslit has gone")


def _forget_channel() -> None:
    global _channel
    _channel = None


def call(service: str, **arguments: Any) -> Any:
    """Raises `ValueError`, as lit's functions do, for a fault in a test or in the arguments."""
    global _channel
    with _turn:
        if _channel is None:
            _channel, stop = start()
            atexit.register(stop)
            os.register_at_fork(after_in_child=_forget_channel)
        return call_on(_channel, service, arguments)
