"""An installation that commit 26b0e4b wrote still opens, verifies and plays on. `make_installation.py` made it."""

import json
import re
import urllib.request
from http.cookies import SimpleCookie
from pathlib import Path
from types import SimpleNamespace
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin, urlsplit

import pytest

from games.leagues.short_names import shortened
from tests.support.installation import Installation, eventually

BACKUP = Path(__file__).with_name("installation-26b0e4b.zip")
THEN = json.loads(BACKUP.with_suffix(".json").read_text())
GAMES, PATHS, TOKENS = THEN["games"], THEN["paths"], THEN["tokens"]
LEAGUE = "leagues/club/"
IN_PLAY = GAMES["in_play"]["id"]


class KeepRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *_):
        return None


class Visitor:
    def __init__(self, site, token=None, cookie=None):
        self.url = site.url
        self.headers = {"Authorization": f"Token {TOKENS[token]}"} if token else {}
        self.cookies = {"sessionid": THEN["cookies"][cookie]} if cookie else {}

    def send(self, path, data=None, headers=()):
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        request = urllib.request.Request(self.url + path, data, {"Cookie": cookies, **self.headers, **dict(headers)})
        try:
            answer = urllib.request.build_opener(KeepRedirects).open(request, timeout=30)
        except HTTPError as refusal:
            answer = refusal
        with answer:
            for line in answer.headers.get_all("Set-Cookie", []):
                self.cookies |= {name: each.value for name, each in SimpleCookie(line).items()}
            if answer.status in (302, 303):
                return self.send(urlsplit(urljoin(path, answer.headers["Location"])).path)
            return SimpleNamespace(status=answer.status, path=path, text=answer.read().decode(errors="replace"))

    def opens(self, path):
        page = self.send(path)
        return (page.status, page.path) == (200, path)

    def submit(self, path, **fields):
        hidden = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', self.send(path).text)
        return self.send(path, urlencode(dict(hidden) | fields).encode())

    def api(self, path, body=None, key=None, status=None):
        headers = {"Content-Type": "application/json", "X-CSRFToken": self.cookies.get("csrftoken", "")}
        data = None if body is None else json.dumps(body).encode()
        answer = self.send(f"/api/v1/{path}", data, headers | ({"Idempotency-Key": key} if key else {}))
        assert answer.status == (status or (200 if body is None else 201)), answer.text
        return json.loads(answer.text)

    def play_on(self):
        """Takes whichever move is next, so that the tests may run in any order."""
        game = self.api(f"games/{IN_PLAY}/")
        move, version = THEN["next_moves"][game["moves"] - GAMES["in_play"]["moves"]], game["version"]
        answer = self.api(f"games/{IN_PLAY}/moves/", {"version": version, "move": move}, f"after-{version}")
        assert answer["version"] == version + 1


def keeps(now, then):
    """Later releases may add fields, but what was there must stay."""
    if isinstance(then, dict):
        return {key: keeps(value, then[key]) for key, value in now.items() if key in then}
    if isinstance(then, list) and len(now) == len(then):
        return [keeps(*pair) for pair in zip(now, then, strict=True)]
    return then if isinstance(then, float) and now == pytest.approx(then) else now


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    made = Installation(folder, EMAIL_URL=f"filemail:///{folder / 'mail'}", SLAMOPOLIS_URL="http://127.0.0.1")
    try:
        made.run("restore", BACKUP)
        # Before any worker or test has changed it.
        made.run("export", "club", "--out", "export")
        made.serve()
        yield made
    finally:
        made.stop()


@pytest.fixture
def api(site):
    return Visitor(site, token="organiser").api


@pytest.fixture
def caught_up(api):
    """Waits for the worker alone, since `stats` would do the statistics itself."""
    day, expected = THEN["imported_on"], THEN["stats"]["players"]
    eventually(lambda: api(f"{LEAGUE}games/?since={day}&until={day}")["results"])
    circles = {each["name"]: each["circle"] for each in expected}
    eventually(lambda: {each["name"]: each["circle"] for each in api(f"{LEAGUE}statistics/")["players"]} == circles)


def test_exported_logs_have_the_same_heads_and_verify_with_the_receipt(site):
    logs = {path: path.read_text() for path in (site.folder / "export" / "logs").iterdir()}
    assert len(logs) == len(GAMES)
    for name, game in GAMES.items():
        [log] = (text for text in logs.values() if game["id"] in text)
        last = json.loads(log.splitlines()[-1])
        assert (last["entries"], last["head"]) == (game["version"], game["head"]), name
    (site.folder / "receipt.json").write_text(THEN["receipt"])
    site.run("verify", *logs, "receipt.json", "--fingerprint", THEN["fingerprint"])


def test_pending_statistics_and_the_import_get_done(site, caught_up):
    assert keeps(json.loads(site.run("stats", "club", "--json").stdout), THEN["stats"]) == THEN["stats"]


def test_the_pending_password_mail_is_sent(site):
    def mail():
        text = "".join(path.read_text() for path in site.folder.glob("mail/*"))
        return "/link/password/" in text and text

    assert f"To: {THEN['mail_to']}" in eventually(mail)


@pytest.mark.parametrize("who", THEN["passwords"])
def test_passwords_sign_in(site, who):
    visitor = Visitor(site)
    visitor.submit("/sign-in/", username=who, password=THEN["passwords"][who])
    assert visitor.opens(f"/{LEAGUE}")


def test_the_league_is_still_private_and_its_owner_signed_in(site):
    assert not Visitor(site).opens(f"/{LEAGUE}")
    assert Visitor(site, cookie="owner").opens(f"/{LEAGUE}manage/")


def test_tokens_keep_their_roles(site, api):
    api(f"{LEAGUE}invitations/")
    Visitor(site, token="made_with_token").api(f"{LEAGUE}invitations/", status=403)
    Visitor(site, token="revoked").api(LEAGUE, status=401)


def test_the_invitation_has_nine_uses_left(site, api):
    def uses():
        [found] = (each for each in api(f"{LEAGUE}invitations/")["results"] if each["label"] == "Referees")
        return found["uses"], found["max_uses"], found["role"]

    assert uses() == (1, 10, "referee")
    visitor, password = Visitor(site), "another invented phrase"
    visitor.submit(PATHS["invitation"], username="newcomer", password1=password, password2=password)
    assert visitor.opens(f"/{LEAGUE}")
    assert uses() == (2, 10, "referee")
    assert Visitor(site).send(PATHS["spent_invitation"]).status in (404, 410)


@pytest.mark.parametrize("link", ["scoring_link", "scoring_link_by_token", "revoked_scoring_link"])
def test_scoring_links_open_their_game_unless_revoked(site, link):
    phone = Visitor(site)
    phone.send(PATHS[link])
    assert phone.opens(f"/games/{IN_PLAY}/score/") == (link != "revoked_scoring_link")
    assert not phone.opens(f"/games/{GAMES['paused_clock']['id']}/score/")


def test_a_browser_that_held_a_scoring_link_scores_on_unless_it_was_revoked(site):
    phone = Visitor(site, cookie="scoring_link")
    assert phone.opens(f"/games/{IN_PLAY}/score/")
    phone.play_on()
    assert not Visitor(site, cookie="revoked_scoring_link").opens(f"/games/{IN_PLAY}/score/")


def test_the_watch_link_opens_the_scoreboard_and_no_scoring(site):
    fresh = Visitor(site)
    fresh.send(PATHS["watch_link"])
    for screen in (fresh, Visitor(site, cookie="watch_link")):
        assert screen.opens(f"/{LEAGUE}scoreboard/")
        assert not screen.opens(f"/games/{IN_PLAY}/score/")


def test_table_codes_lead_to_their_games(site):
    started = f"/games/{GAMES['by_table_code']['id']}/score/"
    assert Visitor(site, cookie="table_code").opens(started)
    assert Visitor(site).submit(PATHS["used_table_code"]).path == started
    page = Visitor(site).submit(PATHS["unused_table_code"])
    assert (page.status, page.path.endswith("/score/"), page.path == started) == (200, True, False)


def test_a_signed_game_stays_held_when_a_dispute_is_withdrawn(api):
    game = f"games/{GAMES['long']['id']}/"
    steps = api(f"{game}steps/?limit=1")
    dispute = api(f"{game}disputes/", {"claim": "Not sure", "step": steps["results"][0]["step"]})
    api(f"{game}disputes/{dispute['id']}/withdraw/", {}, status=200)
    assert api(f"{game}undo/", {"version": steps["version"]}, "undo-signed", status=403)["code"] == "ruling_needed"


@pytest.mark.parametrize(("link", "seat"), [("sign_off_link", 1), ("sign_off_link_by_token", 2)])
def test_sign_off_links_confirm_their_seats(site, api, link, seat):
    assert Visitor(site).submit(PATHS[link]).status == 200
    sign_offs = {each["seat"]: each for each in api(f"games/{GAMES['long']['id']}/sign-offs/")["results"]}
    assert sign_offs[seat]["stands"] and sign_offs[seat]["by_link"]
    assert sign_offs[0]["stands"] and sign_offs[0]["receipt"] == json.loads(THEN["receipt"])


def test_the_game_in_play_takes_a_new_move(site):
    Visitor(site, token="made_with_token").play_on()


def test_a_keyed_move_gets_its_first_answer(site):
    sent = THEN["keyed"]["move"]
    answer = Visitor(site, token="made_with_token").api(sent["path"], sent["body"], sent["key"])
    assert keeps(answer, sent["answer"]) == sent["answer"]


def test_the_long_game_opens_on_either_side_of_its_snapshots(api):
    for move in (63, 64, 65, 128, GAMES["long"]["moves"]):
        assert api(f"games/{GAMES['long']['id']}/?move={move}")["table"]


def test_clocks_are_as_they_were_left(api):
    assert not api(f"games/{GAMES['paused_clock']['id']}/clock/")["clock"]["running"]
    assert api(f"games/{GAMES['running_clock']['id']}/clock/")["clock"]["running"]


def test_the_catalogue_is_kept(site, api):
    assert Visitor(site, cookie="owner").opens(f"/{LEAGUE}kaps/{THEN['kaps'][0]}/photo/")
    assert api(f"{LEAGUE}tubes/{THEN['tube']}/")["size"] == 10
    assert api(f"games/{GAMES['named_later']['id']}/kaps/")["names"] == THEN["later_names"]


def test_disputes_and_the_ruling_are_readable(api):
    opened, closed = THEN["disputes"]["open"], THEN["disputes"]["closed"]
    for dispute, state in [(opened, "open"), (closed, "ruled")]:
        shown = api(f"games/{dispute['game']}/disputes/{dispute['id']}/")
        assert (shown["state"], shown["claim"]) == (state, dispute["claim"])
    comments = api(f"games/{opened['game']}/disputes/{opened['id']}/comments/")["results"]
    assert opened["comment"] in [each["text"] for each in comments]
    [ruling] = api(f"games/{closed['game']}/rulings/")["results"]
    assert (ruling["reason"], ruling["dispute"]) == (closed["reason"], closed["id"])


def standings(api, season, fields):
    then = THEN["seasons"][season]
    now = api(f"{LEAGUE}seasons/{then['id']}/standings/")
    assert now["kings"] == then["standings"]["kings"]
    tables = now["results"], then["standings"]["results"]
    return [{row["name"]: {field: row[field] for field in fields} for row in table} for table in tables]


def test_the_knockout_has_the_same_standings(api):
    now, then = standings(api, "knockout", ["rank", "points", "played", "wins", "losses", "kap_difference"])
    assert now == then


def test_the_swiss_has_the_same_standings_but_for_the_drop_out(api):
    """That release took a bye's points from a player who later dropped out, which also moves ranks and tie-breaks."""
    now, then = standings(api, "swiss", ["points", "played", "wins", "losses", "byes", "kap_difference", "withdrawn"])
    assert now.pop(THEN["drop_out"])["withdrawn"] and then.pop(THEN["drop_out"])["withdrawn"]
    assert now == then


def test_everything_stored_verifies(site, caught_up):
    """Last, so that it covers the new entries too. It would also find the stale count of a lost season recount."""
    assert THEN["fingerprint"] in site.run("verify", "--all").stdout


def test_every_player_has_a_short_name_of_their_own(site):
    players = json.loads((site.folder / "export" / "league.json").read_text())["players"]
    people = {each["id"]: each for each in players if "merged_into" not in each}
    assert len({each["short_name"] for each in people.values()}) == len(people)
    for each in players:
        person = people[each.get("merged_into", each["id"])]
        assert each["short_name"] == (person["name"] if person.get("erased") else shortened(person["name"]))
