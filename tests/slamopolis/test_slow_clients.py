"""Clients that stall, dawdle or send their bodies in chunks. Most meet a real server."""

import asyncio
import io
import random
import socket
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse
from itertools import repeat
from pathlib import Path

import pytest
from django.http import HttpResponse, StreamingHttpResponse

from games.common import pictures
from games.engine.bots.simulate import simulate
from games.engine.rules.record import write_record
from games.leagues.roles import Role
from slamopolis import asgi
from slamopolis.limits import MB
from tests.support.cast import new_token
from tests.support.club_server import serve_club
from tests.support.installation import eventually
from tests.support.kaps import add_kap

RECORD = write_record(simulate(1))
GAMES, EXPORT = "/api/v1/leagues/club/games/", "/api/v1/leagues/club/export/"


class Site:
    def __init__(self, club, installation, sockets, timeout):
        installation.env["SLAMOPOLIS_CLIENT_TIMEOUT"] = str(timeout)
        self.port, self.sockets = int(serve_club(installation).rpartition(":")[2]), sockets
        token = new_token(club.league, Role.ORGANISER)
        self.headers = {"Host": "localhost", "Authorization": f"Token {token}", "Content-Type": "application/json"}

    def ask(self, method, path, body=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, body, self.headers)
            response = connection.getresponse()
            return response.status, response.read()

    def head(self, method, path, *more):
        lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in self.headers.items()), *more]
        return "\r\n".join([*lines, "", ""]).encode()

    def begin(self, data):
        client = self.sockets.enter_context(socket.socket())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.settimeout(60)
        client.connect(("127.0.0.1", self.port))
        client.sendall(data)
        return client

    def open_connections(self):
        """At the server's end. A client that reads nothing cannot tell."""
        rows = (line.split() for line in Path("/proc/net/tcp").read_text().splitlines())
        return sum(row[1].endswith(f":{self.port:04X}") and row[3] == "01" for row in rows)


@pytest.fixture
def serve(transactional_db, club, installation):
    with ExitStack() as sockets:
        yield lambda timeout: Site(club, installation, sockets, timeout)
    assert "Traceback" not in installation.output


def status_of(client):
    with closing(HTTPResponse(client)) as response:
        response.begin()
        return response.status


def stall_posts(site, each):
    post = site.head("POST", GAMES, f"Content-Length: {len(RECORD)}")
    chunked = site.head("POST", GAMES, "Transfer-Encoding: chunked") + b"%x\r\n%s\r\n" % (len(RECORD), RECORD)
    return [[site.begin(data) for _ in range(each)] for data in (b"", post[:50], post + RECORD[:50], chunked)]


def make_export_large(club):
    """Larger than the system's buffers, which would otherwise take it all."""
    kap = add_kap(club.league, "Large")
    kap.photo = pictures.store(random.Random(1).randbytes(6 * MB))
    kap.save()


def test_the_site_answers_while_hundreds_stall_and_takes_chunked_bodies(serve, club):
    make_export_large(club)
    site = serve(timeout=600)
    stall_posts(site, 100)
    downloads = [site.begin(site.head("GET", EXPORT)) for _ in range(200)]
    assert site.ask("GET", "/healthz") == (200, b"ok\n")
    assert site.ask("POST", GAMES, iter([RECORD[:100], RECORD[100:]]))[0] == 201
    assert [status_of(client) for client in downloads].count(503) == 200 - asgi.MAX_DOWNLOADS
    assert club.league.games.count() == 1

    assert status_of(site.begin(site.head("POST", GAMES, f"Content-Length: {17 * MB}"))) == 413
    too_long = site.head("POST", GAMES, "Transfer-Encoding: chunked") + b"%x\r\n" % (17 * MB) + bytes(16 * MB + 1)
    assert status_of(site.begin(too_long)) == 413

    site.sockets.close()
    export = eventually(lambda: (answer := site.ask("GET", EXPORT))[0] == 200 and answer[1])
    assert len(export) > 6 * MB and zipfile.ZipFile(io.BytesIO(export)).testzip() is None


def test_those_who_stall_are_ended_and_a_slow_upload_is_not(serve, club):
    make_export_large(club)
    site = serve(timeout=2)
    silent, in_headers, in_body, in_chunks = stall_posts(site, 50)
    for _ in range(4):
        site.begin(site.head("GET", EXPORT))
    slow = site.begin(site.head("POST", GAMES, f"Content-Length: {len(RECORD)}") + RECORD[:-10])
    for byte in RECORD[-10:]:
        time.sleep(0.3)
        slow.send(bytes([byte]))
    assert status_of(slow) == 201
    assert {status_of(client) for client in in_body + in_chunks} == {408}
    assert {client.recv(1) for client in silent + in_headers} == {b""}
    if Path("/proc/net/tcp").exists():
        eventually(lambda: site.open_connections() == 0)
    assert club.league.games.count() == 1


def in_own_loop(coroutine):
    """In a thread, as Playwright keeps a loop running in this one."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, coroutine).result()


async def call(gateway, messages=(), method="POST", headers=(), takes=10**6):
    """A client that sends its messages and takes so many, and then stalls."""
    address = "127.0.0.1", 1
    scope = {"method": method, "raw_path": b"/", "query_string": b"", "scheme": "http"}
    headers = [*headers, (b"transfer-encoding", b"chunked")] if messages else headers
    messages, sent = list(messages), []

    async def receive():
        return messages.pop(0) if messages else await asyncio.Future()

    async def send(message):
        sent.append(message) if len(sent) < takes else await asyncio.Future()

    await gateway(scope | {"client": address, "server": address, "headers": headers}, receive, send)
    return sent


def part(size, more=False):
    return {"type": "http.request", "body": bytes(size), "more_body": more}


def echo(environ, start_response):
    return HttpResponse(environ["wsgi.input"].read())


def test_large_uploads_share_limited_room_and_small_ones_always_fit(monkeypatch):
    monkeypatch.setattr(asgi, "UPLOAD_SPACE", 2 * MB)
    gateway = asgi.Gateway(echo)

    async def run():
        stalled = asyncio.create_task(call(gateway, [part(2 * MB, more=True)]))
        await asyncio.sleep(0)
        answers = [await call(gateway, [part(size)]) for size in (MB, asgi.SMALL)]
        stalled.cancel()
        await asyncio.wait([stalled])
        return [*answers, await call(gateway, [part(MB)])]

    answers = in_own_loop(run())
    assert [answer[0]["status"] for answer in answers] == [503, 200, 200]
    assert b"".join(message["body"] for message in answers[2][1:]) == bytes(MB)
    assert not gateway.uploads


def test_half_a_body_never_reaches_django():
    sent = in_own_loop(call(asgi.Gateway(None), [part(10, more=True), {"type": "http.disconnect"}]))
    assert sent[0]["status"] == 408


def test_a_paused_download_is_given_up_unfinished(settings):
    settings.CLIENT_TIMEOUT = 0.05
    gateway = asgi.Gateway(lambda *_: StreamingHttpResponse(repeat(bytes(1000))))
    sent = in_own_loop(call(gateway, method="GET", takes=3))
    assert [(len(message["body"]), message["more_body"]) for message in sent[1:]] == [(asgi.BLOCK, True)] * 2
    assert gateway.downloads == 0


def test_repeated_headers_are_joined_and_one_with_underscores_passes_for_no_other():
    headers = [(b"cookie", b"a=1"), (b"cookie", b"b=2"), (b"x-forwarded-for", b"1"), (b"x_forwarded_for", b"2")]
    gateway = asgi.Gateway(lambda environ, _: HttpResponse("{HTTP_COOKIE} {HTTP_X_FORWARDED_FOR}".format(**environ)))
    assert in_own_loop(call(gateway, headers=headers))[1]["body"] == b"a=1; b=2 1"
