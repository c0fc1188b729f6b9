"""Messages between the harness and an agent: a line of JSON, then as many bytes as it says."""

import io
import json
import os
import select
from collections.abc import Mapping
from typing import Any

MAX_PAYLOAD_BYTES = 8 << 20
# Stands before every message, so that a login script's chatter is not taken for one.
_MARK = b"\x1eweir "
HEARTBEAT = b"\n"
Fields = dict[str, Any]


class _Impatient(io.RawIOBase):
    def __init__(self, descriptor: int, seconds: float) -> None:
        self._descriptor, self._seconds = descriptor, seconds
        self._poll = select.poll()
        self._poll.register(descriptor, select.POLLIN)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._poll.poll(self._seconds * 1e3):
            raise TimeoutError(f"no word for {self._seconds:g} s")
        return os.readv(self._descriptor, [buffer])


class Inbox:
    def __init__(self, descriptor: int, longest_silence: float) -> None:
        self._stream = io.BufferedReader(_Impatient(descriptor, longest_silence))

    def take(self) -> tuple[Fields, bytes]:
        """Raises OSError if the other end is gone or silent, and ValueError for nonsense."""
        marked = b""
        while not marked:
            line = self._stream.readline(MAX_PAYLOAD_BYTES)
            if not line:
                raise ConnectionError("the connection closed")
            _, marked, text = line.partition(_MARK)
        size, _, text = text.partition(b" ")
        try:
            fields = json.loads(text)
        except RecursionError:
            fields = None
        if not isinstance(fields, dict) or not 0 <= int(size) <= MAX_PAYLOAD_BYTES:
            raise ValueError("a malformed message arrived")
        payload = self._stream.read(int(size))
        if len(payload) < int(size):
            raise ConnectionError("the connection closed")
        return fields, payload


def encode(fields: Mapping[str, object], payload: bytes = b"") -> bytes:
    text = json.dumps(fields, default=str).encode()
    return b"%s%d %s\n%s" % (_MARK, len(payload), text, payload)


def write_all(descriptor: int, message: bytes) -> None:
    rest = memoryview(message)
    while rest:
        rest = rest[os.write(descriptor, rest) :]
