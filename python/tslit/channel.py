"""The connection to tslit: one JSON object to a line, each way."""

from __future__ import annotations

import io
import json
import os
from typing import Any


class Channel:
    def __init__(self, descriptor: int) -> None:
        os.set_inheritable(descriptor, False)
        self._reader = os.fdopen(descriptor, "rb")
        self._writer = os.fdopen(os.dup(descriptor), "wb")

    def fileno(self) -> int:
        return self._reader.fileno()

    def close(self) -> None:
        self._reader.close()
        self._writer.close()

    def receive(self) -> dict[str, Any] | None:
        """None when tslit has closed its end."""
        line = self._reader.readline()
        return json.loads(line) if line else None

    def send(self, event: str, **fields: Any) -> None:
        present = {name: value for name, value in fields.items() if value is not None}
        self._writer.write(json.dumps({"event": event, **present}, default=str).encode() + b"\n")
        self._writer.flush()

    def text_stream(self, name: str, descriptor: int) -> io.TextIOWrapper:
        """A standard stream that keeps what is printed in order with the messages."""
        raw = _ForwardedStream(self, name, descriptor)
        return io.TextIOWrapper(raw, encoding="utf-8", errors="backslashreplace", write_through=True)


class _ForwardedStream(io.RawIOBase):
    def __init__(self, channel: Channel, name: str, descriptor: int) -> None:
        self.name = f"<{name}>"
        self._channel = channel
        self._stream = name
        self._descriptor = descriptor

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def write(self, data: Any) -> int:
        self._channel.send("print", stream=self._stream, data=bytes(data).decode("latin-1"))
        return len(data)
