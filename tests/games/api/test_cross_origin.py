"""Scripts on other sites read what a public league gives to anyone, and nothing else."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from django.test import Client

from games.people.leagues import change_league
from tests.support.cast import new_token

ALLOWED = "Access-Control-Allow-Origin"
ORIGIN = "https://club.example"
PLAYERS = "/api/v1/leagues/club/players/"


def test_only_an_anonymous_read_of_a_public_league_is_allowed(club):
    game, script = club.start(), Client(headers={"Origin": ORIGIN})
    reads = [PLAYERS, f"/api/v1/games/{game.uuid}/", "/api/v1/leagues/club/tables/games.csv"]
    assert not any(script.get(path).has_header(ALLOWED) for path in reads)

    change_league(club.league, public=True)
    for path in reads:
        answer = script.get(path)
        assert (answer[ALLOWED], answer.get("Access-Control-Allow-Credentials")) == (ORIGIN, None)
        assert "origin" in answer["Vary"]
    assert script.get(PLAYERS, {"limit": 0})[ALLOWED] == ORIGIN  # the script can tell what it did wrong
    refused = [
        script.post(PLAYERS),
        script.get("/leagues/club/"),
        script.options(PLAYERS, headers={"Access-Control-Request-Method": "POST"}),
        club.client("organiser").get(PLAYERS, headers={"Origin": ORIGIN}),
        club.api("organiser").get(PLAYERS, headers={"Origin": ORIGIN}),
    ]
    assert not any(answer.has_header(ALLOWED) for answer in refused)

    change_league(club.league, archived=True)
    assert not script.get(PLAYERS).has_header(ALLOWED)


class ClubSite(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<title>The club</title>")


@pytest.fixture
def club_site():
    with ThreadingHTTPServer(("127.0.0.1", 0), ClubSite) as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield f"http://localhost:{server.server_port}"  # the same host, so that the browser would send its cookies
        server.shutdown()


FETCH = """([url, options]) => fetch(url, options).then(
  async (answer) => ({status: answer.status, tag: answer.headers.get("ETag"), text: await answer.text()}),
  () => null)"""


def test_in_a_signed_in_organisers_browser(club, visit, live_server, club_site):
    game = club.start(["Ada Lovelace", "Bo"])
    page = visit("organiser", "/healthz")
    page.goto(club_site)

    def fetch(path, **options):
        return page.evaluate(FETCH, [live_server.url + path, options])

    assert fetch(PLAYERS) is fetch(PLAYERS, credentials="include") is None
    change_league(club.league, public=True)
    assert '"name":"Ada L."' in fetch(PLAYERS)["text"]
    version = f"/api/v1/games/{game.uuid}/version/"
    assert fetch(version, headers={"If-None-Match": fetch(version)["tag"]})["status"] == 304

    token = {"Authorization": f"Token {new_token(club.league, club.caller('organiser').role)}"}
    assert fetch(PLAYERS, credentials="include") is fetch(PLAYERS, headers=token) is None
    assert fetch(PLAYERS, method="POST", body='{"name": "Cy"}', headers=token) is None
    assert fetch(PLAYERS, method="POST", body='{"name": "Cy"}', credentials="include") is None
    assert club.league.players.count() == 2
