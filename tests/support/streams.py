"""A light HTTP client for crowds and for `/follow/`, which it reads as follow.js does."""

import asyncio
import json
from urllib.parse import urlencode


def put(old, path, value):
    if not path:
        return value
    new = old.copy()
    new[path[0]] = put(old[path[0]], path[1:], value)
    return new


class Device:
    """One connection, kept open as a browser's is."""

    def __init__(self, port, headers=None):
        self.port, self.headers, self.reader, self.writer = port, headers or {}, None, None

    async def begin(self, method, path, headers=None, body=b""):
        if not self.writer or self.reader.at_eof():
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**20)
        headers = {"Host": "localhost", **self.headers, **(headers or {})}
        if body:
            headers |= {"Content-Length": len(body), "Content-Type": "application/json"}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        self.writer.write(f"{method} {path} HTTP/1.1\r\n{lines}\r\n".encode() + body)
        first, *rest = (await self.reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        return int(first.split()[1]), {name.lower(): value for name, value in (each.split(": ", 1) for each in rest)}

    async def chunks(self):
        while chunk := (await self.reader.readexactly(int(await self.reader.readuntil(), 16) + 2))[:-2]:
            yield chunk

    async def ask(self, method, path, headers=None, body=b""):
        status, answered = await self.begin(method, path, headers, body)
        if "transfer-encoding" in answered:
            return status, answered, b"".join([chunk async for chunk in self.chunks()])
        length = 0 if status in (204, 304) else int(answered["content-length"])
        return status, answered, await self.reader.readexactly(length)

    async def follow(self, *paths, versions=None):
        """Yields each answer whole, with its path, until the server ends the stream."""
        pairs = zip(paths, versions or ["null"] * len(paths), strict=True)
        query = urlencode([each for path, version in pairs for each in (("path", path), ("version", version))])
        status, _ = await self.begin("GET", f"/follow/?{query}")
        assert status == 200, status
        latest, pending = [None] * len(paths), b""
        async for chunk in self.chunks():
            *events, pending = (pending + chunk).split(b"\n\n")
            for index, differences in filter(None, (json.loads(each.removeprefix(b"data: ")) for each in events)):
                for path, value in differences:
                    latest[index] = put(latest[index], path, value)
                yield paths[index], latest[index]

    def close(self):
        if self.writer:
            self.writer.close()
