"""The production guide's proxy: nginx with the project's own configuration, real HTTPS, and a browser."""

import os
import re
import socket
import ssl
import subprocess
import sys
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.games.seasons.test_journey import follow, press, start_league
from tests.support.installation import Installation, eventually
from tests.support.programs import free_port, need

CONFIGURATION = Path(__file__).parents[2] / "deploy" / "nginx.conf"


def configuration(folder, port, upstream):
    site = CONFIGURATION.read_text().replace(":8000", f":{upstream}").replace("listen 443", f"listen 127.0.0.1:{port}")
    site = re.sub(r"(/etc/ssl/private|/etc/ssl|/var/log/nginx)/", f"{folder}/", site)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    user = "user root;" if os.geteuid() == 0 else ""  # its own user could not enter the test's folder
    return f"{user} daemon off; pid {folder}/nginx.pid; events {{}} http {{ {temporary} {site} }}"


@pytest.fixture
def site(tmp_path):
    port, upstream = free_port(), free_port()
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout league.key -out league.pem"
    subprocess.run([need("openssl", "openssl"), *certificate.split()], cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "nginx.conf").write_text(configuration(tmp_path, port, upstream))
    nginx = subprocess.Popen([need("nginx", "nginx-light"), "-c", tmp_path / "nginx.conf", "-e", "stderr"])
    installation = Installation(
        tmp_path / "installation", SLAMOPOLIS_URL=f"https://localhost:{port}", SLAMOPOLIS_RATE_LIMIT="1000"
    )

    def listening():
        assert nginx.poll() is None
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    try:
        eventually(listening)
        installation.serve(port=upstream)
        yield installation
    finally:
        installation.stop()
        nginx.terminate()
        nginx.wait()


def test_a_league_starts_and_scores_over_https_and_no_secret_is_logged(site, new_page, tmp_path):
    link = eventually(lambda: "/link/" in site.output and site.first_account_link)
    page = new_page(site.env["SLAMOPOLIS_URL"], ignore_https_errors=True)
    start_league(page, link)
    follow(page, "New game")
    for seat, name in enumerate(["Ada", "Bo"]):
        page.locator(".seat-row input[type=text]").nth(seat).fill(name)
    press(page, "Start game")
    spectator, asked = page.context.new_page(), []
    spectator.on("request", lambda request: asked.append(request.url))
    with spectator.expect_response("**/follow/*"):
        spectator.goto(page.url.replace("/score/", "/live/"))
    page.locator("[data-key=primary]").click()
    expect(page.locator("#dock h2")).to_have_text("Bo to slam")
    expect(spectator.locator("#news")).to_contain_text("Ada")
    assert not [url for url in asked if url.endswith("/state/")]  # it was pushed
    spectator.close()
    assert all(cookie["secure"] for cookie in page.context.cookies())

    site.stop()
    assert page.goto(link).status == 502
    logged = "".join(file.read_text() for file in tmp_path.glob("*.log"))
    assert "/static/" in logged
    assert link.split("/")[-2] not in logged


@pytest.mark.skipif(sys.platform != "linux", reason="needs several loopback addresses")
def test_visitors_are_told_apart_through_the_proxy_and_cannot_pose_as_others(site):
    def post(connection, number):
        with closing(connection):
            headers = {"X-Forwarded-For": f"198.51.100.{number}", "X-Forwarded-Proto": "https"}
            connection.request("POST", "/sign-in/", headers=headers)
            return connection.getresponse().status

    def proxied(source):
        address = site.env["SLAMOPOLIS_URL"].replace("https://localhost", "127.0.0.1")
        return HTTPSConnection(address, source_address=(source, 0), context=ssl._create_unverified_context())

    def direct(source):
        return HTTPConnection(site.url.removeprefix("http://"), source_address=(source, 0))

    for connect, source in (proxied, "127.0.0.2"), (proxied, "127.0.0.3"), (direct, "127.0.0.4"):
        statuses = [post(connect(source), number) for number in range(45)]  # over twice the limit, as a minute may end
        assert (statuses[0], 429 in statuses) == (403, True)
