"""Makes installation-26b0e4b.zip and its manifest. It runs only on commit 26b0e4b.

Usage, with that commit on PYTHONPATH: python make_installation.py OUTPUT_FOLDER
"""

# Its imports name modules of that commit, which have since moved.
# isort: skip_file
import json
import os
import subprocess
import sys
from base64 import b64encode
from datetime import UTC, datetime
from io import BytesIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import django
import msgspec
from PIL import Image

NAME = "installation-26b0e4b"
LEAGUE = "leagues/club/"
PLAYERS = ["Ada", "Bo", "Cy", "Di", "Ed"]
PASSWORDS = {who: f"invented fixture phrase {n}" for n, who in enumerate(["owner", "referee", "scorekeeper", "ada"])}
SHEET = b"game,date,player,score\n1,2025-03-20,Di,19\n1,2025-03-20,Ed,11\n"
FAR_OFF = datetime(2100, 1, 1, tzinfo=UTC)
KEYS = count(1)


def command(*arguments):
    line = [sys.executable, "-m", "slamopolis", *map(str, arguments)]
    return subprocess.run(line, check=True, stdout=subprocess.PIPE, text=True).stdout


class Visitor:
    def __init__(self, token=None):
        from django.test import Client

        self.client = Client(headers={"Host": "localhost"} | ({"Authorization": f"Token {token}"} if token else {}))

    def api(self, path, body=None, method=None, key=None):
        method = method or ("GET" if body is None else "POST")
        data, headers = "" if body is None else json.dumps(body), {"Idempotency-Key": key} if key else {}
        answer = self.client.generic(method, f"/api/v1/{path}", data, "application/json", headers=headers)
        assert answer.status_code < 300, (path, answer.content)
        return answer.json() if answer.content else None

    def write(self, game, action, **body):
        version = self.api(f"games/{game}/")["version"]
        return self.api(f"games/{game}/{action}/", {"version": version, **body}, key=f"key-{next(KEYS)}")

    def keyed(self, path, body, key):
        return {"path": path, "body": body, "key": key, "answer": self.api(path, body, key=key)}

    def submit(self, path, **fields):
        answer = self.client.post(path, fields)
        assert answer.status_code == 302, (path, answer.content)
        return answer

    def sign_up(self, path, who):
        password = PASSWORDS[who]
        self.submit(path, username=who, email=f"{who}@example.org", password1=password, password2=password)
        return self

    def open(self, path):
        assert self.client.get(path, follow=True).status_code == 200
        return self

    @property
    def cookie(self):
        return self.client.cookies["sessionid"].value


def path_of(issued):
    return urlsplit(issued["url"]).path


def record(names, day, tube_size=10, least=12):
    from games.bots.cast import Bot
    from games.bots.simulate import simulate

    bots, at = [Bot(name) for name in names], datetime(2025, 3, day, 19, tzinfo=UTC)
    games = (simulate(f"{day} {seed}", players=bots, tube_size=tube_size, played_at=at) for seed in count())
    return json.loads(msgspec.json.encode(next(game for game in games if len(game.moves) >= least)))


def result(names, day):
    return {"players": [{"name": names[0], "score": 18}, {"name": names[1], "score": 12}], "played_on": day}


class Maker:
    def people(self):
        from games.leagues.models import League
        from games.people.first_account import first_account_path

        # Made as the demo's is, which marks every game as simulated. The first account adopts it.
        League.objects.create(slug="club", name="Simulated Club", public=False, simulated=True)
        self.owner = owner = Visitor().sign_up(first_account_path(), "owner")
        self.players = {name: owner.api(f"{LEAGUE}players/", {"name": name})["id"] for name in PLAYERS}

        def invite(role, **more):
            return urlsplit(owner.api(f"{LEAGUE}invitations/", {"role": role, **more})["link"]).path

        self.paths = {"invitation": invite("referee", max_uses=10, label="Referees")}
        self.paths["spent_invitation"] = invite("scorekeeper")
        self.referee = Visitor().sign_up(self.paths["invitation"], "referee")
        self.keeper = Visitor().sign_up(self.paths["spent_invitation"], "scorekeeper")
        self.ada = Visitor().sign_up(invite("player", player=self.players["Ada"]), "ada")
        self.tokens, self.token_ids = {}, {}
        self.program = self.token(owner, "organiser", "organiser")
        self.child = self.token(self.program, "made_with_token", "scorekeeper")
        self.token(owner, "revoked", "scorekeeper")
        owner.api(f"{LEAGUE}tokens/{self.token_ids['revoked']}/", method="DELETE")

    def token(self, issuer, label, role):
        made = issuer.api(f"{LEAGUE}tokens/", {"role": role, "label": label})
        self.tokens[label], self.token_ids[label] = made["token"], made["id"]
        return Visitor(made["token"])

    def catalogue(self):
        kaps = [{"name": "Gutter Pup", "attack": 1, "defense": 2}, {"name": "Neon Newt", "attack": 4, "defense": 1}]
        self.kaps = [self.owner.api(f"{LEAGUE}kaps/", kap)["id"] for kap in kaps]
        Image.new("RGB", (16, 16), "teal").save(photo := BytesIO(), "PNG")
        self.owner.api(f"{LEAGUE}kaps/{self.kaps[0]}/photo/", {"image": b64encode(photo.getvalue()).decode()})
        contents = [{"kap": kap, "count": 5} for kap in self.kaps]
        tube = {"player": self.players["Ed"], "name": "Teal tube", "kaps": contents}
        self.tube = self.owner.api(f"{LEAGUE}tubes/", tube)["id"]

    def store(self, game, moves=None):
        return self.keeper.api(f"{LEAGUE}games/", game | {"moves": game["moves"][:moves]})["id"]

    def finished_games(self):
        self.games = games = {"long": self.store(record(["Ada", "Bo", "Cy"], 1, 40, least=131))}
        undone = record(["Bo", "Cy"], 2)
        games["undone"] = game = self.store(undone, -2)
        self.keeper.write(game, "moves", move=undone["moves"][-2])
        self.keeper.write(game, "undo")
        self.keeper.write(game, "redo")
        self.keeper.write(game, "moves", move=undone["moves"][-1])
        games["result_only"] = self.keeper.api(f"{LEAGUE}results/", result(["Cy", "Ed"], "2025-03-03"))["id"]
        unnamed = record(["Di", "Ed"], 4)
        kap = next(kap for move in unnamed["moves"] for kap in move.get("flipped", []) if "kind" not in kap)
        kap["name"] = ""
        games["named_later"] = self.store(unnamed)
        self.later_names = {kap["id"]: "Latecomer Lil"}
        self.keeper.api(f"games/{games['named_later']}/kaps/", {"names": self.later_names}, "PATCH")

    def games_in_play(self):
        games, owner = self.games, self.owner
        whole = record(["Ada", "Di"], 5, 40, least=80)
        games["in_play"] = game = self.store(whole, 68)
        self.paths["scoring_link"] = path_of(owner.api(f"games/{game}/links/", {"label": "Table phone"}))
        self.paths["scoring_link_by_token"] = path_of(self.program.api(f"games/{game}/links/", {"label": "By token"}))
        revoked = owner.api(f"games/{game}/links/", {"label": "Lost phone"})
        self.paths["revoked_scoring_link"] = path_of(revoked)
        self.paths["watch_link"] = path_of(owner.api(f"{LEAGUE}watch-links/", {"label": "Big screen"}))
        held = ("scoring_link", "revoked_scoring_link", "watch_link")
        phones = {name: Visitor().open(self.paths[name]) for name in held}
        self.cookies = {name: phone.cookie for name, phone in phones.items()} | {"owner": owner.cookie}
        owner.api(f"games/{game}/links/{revoked['link']['id']}/", method="DELETE")
        phones["scoring_link"].write(game, "moves", move=whole["moves"][68])
        last = {"version": owner.api(f"games/{game}/")["version"], "move": whole["moves"][69]}
        self.keyed = {"move": self.child.keyed(f"games/{game}/moves/", last, "last-move")}
        self.next_moves = whole["moves"][70:73]

        empty = record(["Bo", "Ed"], 6) | {"moves": []}
        self.keyed["game"] = self.child.keyed(f"{LEAGUE}games/", empty, "new-game")
        games["paused_clock"] = game = self.keyed["game"]["answer"]["id"]
        owner.api(f"games/{game}/clock/", {"minutes": 20})
        owner.api(f"games/{game}/clock/", {"running": True}, "PATCH")
        owner.api(f"games/{game}/clock/", {"running": False}, "PATCH")
        start = {"players": [{"name": "Ed", "tube": self.tube}, {"name": "Cy"}], "tube_size": 10, "clock_minutes": 30}
        self.keyed["start"] = self.child.keyed(f"{LEAGUE}games/start/", start, "start-with-tube")
        games["running_clock"] = game = self.keyed["start"]["answer"]["id"]
        owner.api(f"games/{game}/clock/", {"running": True}, "PATCH")

    def fixtures(self, season, number):
        return self.owner.api(f"{LEAGUE}seasons/{season}/fixtures/?round={number}")["results"]

    def settle(self, fixture, day):
        names = sorted(player["name"] for player in fixture["players"])
        made = self.keeper.api(f"{LEAGUE}fixtures/{fixture['id']}/result/", result(names, f"2025-03-{day:02}"))
        self.games[f"fixture_on_day_{day}"] = made["id"]

    def season(self, **settings):
        season = self.owner.api(f"{LEAGUE}seasons/", {"starts_on": "2025-03-07", **settings})["id"]
        self.owner.api(f"{LEAGUE}seasons/{season}/rounds/", {"number": 1})
        return season

    def knockout(self):
        self.seasons = {"knockout": (season := self.season(name="Little Cup", format="knockout", players=PLAYERS[:4]))}
        for day, fixture in enumerate(self.fixtures(season, 1), 7):
            self.settle(fixture, day)
        self.settle(self.fixtures(season, 2)[0], 9)
        self.owner.api(f"{LEAGUE}seasons/{season}/end/", {})

    def swiss(self):
        self.seasons["swiss"] = season = self.season(
            name="Spring Swiss", format="swiss", swiss_rounds=3, players=PLAYERS
        )
        owner, base = self.owner, f"{LEAGUE}seasons/{season}/"
        played, missed = (each for each in self.fixtures(season, 1) if len(each["players"]) == 2)
        seated = {player["name"] for fixture in (played, missed) for player in fixture["players"]}
        [self.drop_out] = set(PLAYERS) - seated
        self.settle(played, 10)
        owner.api(f"{LEAGUE}fixtures/{missed['id']}/", {"player": missed["players"][1]["player"]}, "PATCH")
        owner.api(f"{base}rounds/", {"number": 2})
        for day, fixture in enumerate((each for each in self.fixtures(season, 2) if len(each["players"]) == 2), 11):
            self.settle(fixture, day)
        owner.api(f"{base}entrants/{self.players[self.drop_out]}/", {"withdrawn": True}, "PATCH")
        owner.api(f"{base}rounds/", {"number": 3})
        used, unused = owner.api(f"{base}rounds/3/codes/", {})
        self.paths |= {"used_table_code": path_of(used), "unused_table_code": path_of(unused)}
        phone = Visitor()
        phone.submit(path_of(used))
        self.cookies["table_code"] = phone.cookie
        self.games["by_table_code"] = owner.api(f"{LEAGUE}fixtures/{used['fixture']}/")["game"]

    def disputes_and_sign_offs(self):
        game = self.games["in_play"]
        step = self.ada.api(f"games/{game}/steps/")["results"][0]["step"]
        claim, comment = "One more Kap flipped.", "I will ask the table."
        opened = self.ada.api(f"games/{game}/disputes/", {"claim": claim, "step": step})["id"]
        self.referee.api(f"games/{game}/disputes/{opened}/comments/", {"text": comment})
        self.disputes = {"open": {"game": game, "id": opened, "claim": claim, "comment": comment}}

        game, claim, reason = self.games["result_only"], "The score was misread.", "The paper sheet says 17 to 13."
        closed = self.keeper.api(f"games/{game}/disputes/", {"claim": claim})["id"]
        edit = {"edit": "result", "players": [{"name": "Cy", "score": 17}, {"name": "Ed", "score": 13}]}
        self.referee.write(game, "rulings", edits=[edit], reason=reason, settles=[closed])
        self.disputes["closed"] = {"game": game, "id": closed, "claim": claim, "reason": reason}

        game = self.games["long"]
        self.ada.write(game, "sign-offs")
        download = self.ada.client.get(f"/games/{game}/sign-off/{self.ada.api(f'games/{game}/')['version']}/0/file/")
        self.receipt = download.getvalue().decode()
        for name, issuer, seat in [("sign_off_link", self.keeper, 1), ("sign_off_link_by_token", self.child, 2)]:
            self.paths[name] = path_of(issuer.api(f"games/{game}/sign-off-links/", {"seat": seat}))

    def pending_work(self):
        from analytics.models import Pending
        from games.people.resets import ask_by_mail
        from games.seasons import keeping
        from games.seasons.models import Recount

        # The Swiss is counted before this correction, so that a lost recount leaves a wrong count behind.
        for season in self.seasons.values():
            keeping.recount(season)
        command("stats", "club")
        fixture = next(each for each in self.fixtures(self.seasons["swiss"], 2) if each["game"])
        first, second = sorted(player["name"] for player in fixture["players"])
        edit = {"edit": "result", "players": [{"name": first, "score": 20}, {"name": second, "score": 10}]}
        self.referee.write(fixture["game"], "rulings", edits=[edit], reason="Two Kaps were miscounted.")
        files = [{"name": "results.csv", "content": b64encode(SHEET).decode()}]
        self.owner.api(f"{LEAGUE}imports/", {"files": files, "confirm": True})
        ask_by_mail("ada@example.org", "127.0.0.1")
        assert Pending.objects.count() == 1 and Recount.objects.exists()

    def put_off_expiry(self):
        from django.contrib.sessions.models import Session

        from games.access.models import ScoringLink, WatchLink
        from games.people.models import Invitation, ResetRequest
        from games.seasons.models import TableCode
        from games.venue.models import Clock
        from replays.receipts.models import SignOffLink

        for model in (Invitation, ScoringLink, WatchLink, TableCode, SignOffLink):
            model.objects.update(expires_at=FAR_OFF)
        Session.objects.update(expire_date=FAR_OFF)
        Clock.objects.exclude(ends_at=None).update(ends_at=FAR_OFF)
        # A request for mail has no expiry of its own: it lapses an hour after this time.
        ResetRequest.objects.update(asked_at=FAR_OFF)

    def manifest(self):
        """Does the pending work, so the backup must have been written already."""
        from games.log.models import Game
        from games.seasons import keeping
        from games.transfer.tasks import work_on_imports

        def facts(id):
            game = Game.objects.get(uuid=id)
            return {"id": id, "version": game.version, "head": game.head, "moves": game.moves, "status": game.status}

        games = {name: facts(id) for name, id in self.games.items()}
        assert len(games) == Game.objects.count()
        work_on_imports()
        assert len(games) + 1 == Game.objects.count()
        seasons = {}
        for name, id in self.seasons.items():
            keeping.recount(id)
            seasons[name] = {"id": id, "standings": self.owner.api(f"{LEAGUE}seasons/{id}/standings/")}
        kept = "players tokens token_ids paths cookies kaps tube later_names keyed next_moves disputes receipt drop_out"
        return {
            "passwords": PASSWORDS,
            **{name: getattr(self, name) for name in kept.split()},
            "fingerprint": command("key").split()[0],
            "mail_to": "ada@example.org",
            "imported_on": "2025-03-20",
            "games": games,
            "seasons": seasons,
            "stats": json.loads(command("stats", "club", "--json")),
        }


def main(out):
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as data:
        os.environ |= {"SLAMOPOLIS_DATA": data, "DJANGO_SETTINGS_MODULE": "slamopolis.settings", "DATABASE_URL": ""}
        django.setup()
        from slamopolis import database

        database.prepare()
        maker = Maker()
        maker.people()
        maker.catalogue()
        maker.finished_games()
        maker.games_in_play()
        maker.knockout()
        maker.swiss()
        maker.disputes_and_sign_offs()
        maker.pending_work()
        maker.put_off_expiry()
        command("backup", out / f"{NAME}.zip", "--replace")
        (out / f"{NAME}.json").write_text(json.dumps(maker.manifest(), indent=1) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
