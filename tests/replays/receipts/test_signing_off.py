import re
from datetime import timedelta
from urllib.parse import urlsplit

import msgspec
import pytest
from click.testing import CliRunner
from django.urls import reverse
from django.utils import timezone

from games.access.models import Grant
from games.common.qr import qr_image
from games.engine.bots.simulate import simulate
from games.engine.log.logfile import verify_log
from games.engine.log.receipt import check_extends, read_receipt
from games.engine.rejections import NotAllowed, Stale
from games.engine.rules.moves import Forfeit
from games.leagues import sections
from games.leagues.models import Player
from games.leagues.roles import Role
from games.store.log import keys
from games.store.service import rulings, scoring
from games.store.service.append import Plan
from replays.disputes import disputing
from replays.receipts import export, signing_off
from replays.receipts.models import SignOff
from replays.rulings.edits import Overturn
from slamopolis.cli import main
from slamopolis.erasure import erasing
from tests.replays.disputing import rule
from tests.support.cast import new_token

RECORD = simulate(1, tube_size=20)


@pytest.fixture
def game(club):
    """The first player has the account "player", and the second has none."""
    game = club.store(RECORD)
    Player.objects.filter(name=RECORD.names[0]).update(account=club.accounts["player"])
    return game


def url(name, game, *more):
    return reverse(name, args=[game.uuid, *more])


def confirm(club, game, who="player", version=None):
    answer = club.client(who).post(url("confirm-result", game), {"version": version or game.version}, follow=True)
    game.refresh_from_db()
    return answer


def new_link(club, game, seat=1):
    page = club.client("scorekeeper").post(url("new-sign-off-link", game, seat), follow=True)
    return urlsplit(page.context["url"]).path if "url" in page.context else None


def forfeit(club, game):
    rulings.override(game, club.request(game, "referee"), Forfeit("p2"), "Left early")
    game.refresh_from_db()


def test_a_player_gets_a_receipt_that_verifies_against_the_log(club, game):
    page, client = confirm(club, game), club.client("player")
    file = client.get(page.context["file_url"])
    receipt, log = read_receipt(file.content), verify_log(client.get(page.context["log_url"]).content)
    check_extends(receipt, log.entries, log.hashes)
    assert (receipt.game, receipt.entries, receipt.head) == (game.uuid, game.version, game.head)
    assert [(each.rank, each.circle) for each in receipt.result] == list(game.seats.values_list("rank", "circle"))
    assert qr_image(file.text.strip(), "QR code of the receipt") in page.text
    assert receipt.signer in client.get(club.league.get_absolute_url()).text
    confirm(club, game)
    assert SignOff.objects.count() == 1


def test_only_a_player_in_person_confirms_and_only_what_they_saw(club, game, client):
    assert "Only a player of this game" in confirm(club, game, "organiser").text
    assert "has changed since you opened it" in confirm(club, game, version=game.version - 1).text
    token = new_token(club.league, Role.PLAYER, by=club.accounts["player"])
    headers = {"Authorization": f"Token {token}"}
    answer = client.post(url("api-sign-offs", game), {"version": game.version}, "application/json", headers=headers)
    assert (answer.status_code, answer.json()["code"]) == (403, "not_a_player")
    scoring.undo(game, club.request(game))
    assert "still in play" in confirm(club, game).text
    assert not SignOff.objects.exists()


def test_a_doctored_result_is_not_signed(club, game):
    game.seats.update(rank=1)
    assert "not the one in the game" in confirm(club, game).text
    assert not SignOff.objects.exists()


def test_a_signed_game_changes_only_by_a_ruling_even_for_a_writer_who_loaded_it_earlier(club, game):
    signing_off.confirm(type(game).objects.get(), club.caller("player"), game.version)
    with pytest.raises(Stale):
        scoring.undo(game, club.request(game))
    with pytest.raises(NotAllowed, match="signed off"):
        scoring.undo(game, club.request(game, "referee"))


def test_withdrawing_a_dispute_leaves_a_signed_game_held(club, game):
    dispute = disputing.open_dispute(game, club.caller(), "2", "Wrong")
    confirm(club, game)
    disputing.withdraw(dispute, club.caller())
    game.refresh_from_db()
    with pytest.raises(NotAllowed, match="signed off"):
        scoring.undo(game, club.request(game, "referee"))


def test_a_ruling_voids_the_sign_off_asks_again_and_keeps_the_old_receipt(club, game):
    old, client = confirm(club, game).context["file_url"], club.client("player")
    assert "For you to confirm" not in client.get(club.league.get_absolute_url()).text
    forfeit(club, game)
    assert "Changed since you signed off" in client.get(club.league.get_absolute_url()).text
    assert "since you confirmed it" in client.get(game.get_absolute_url()).text
    confirm(club, game)
    listed = client.get(url("api-sign-offs", game)).json()["results"]
    assert [(each["stands"], each["receipt"]["entries"]) for each in listed] == [
        (True, game.version),
        (False, game.version - 1),
    ]
    assert client.get(old).json() == listed[1]["receipt"]
    assert client.get(url("api-sign-offs", game), {"stands": "false"}).json()["results"] == listed[1:]


def test_play_that_goes_on_from_a_ruling_can_be_undone_again(club, game):
    confirm(club, game)
    rulings.rule(game, club.request(game, "referee"), "go_back", "Play it again", Plan(10))
    game.refresh_from_db()
    club.play(game, RECORD.moves[10])
    scoring.undo(game, club.request(game))
    assert (game.moves, game.protected) == (10, 0)


def test_a_player_with_no_account_confirms_by_their_link_and_again_after_a_ruling(club, game, client):
    link = new_link(club, game)
    assert f"{RECORD.names[1]}, is this result right?" in client.get(link).text
    client.post(link, {"version": game.version})
    game.refresh_from_db()
    forfeit(club, game)
    assert "you are asked again" in client.get(link).text
    receipts = client.post(link, {"version": game.version}, follow=True).context["receipts"]
    log = verify_log(client.get(receipts[0]["log_url"]).content)
    assert len(receipts) == 2
    for each in receipts:
        check_extends(read_receipt(client.get(each["file_url"]).content), log.entries, log.hashes)
    assert "through a link issued by scorekeeper" in club.client("player").get(url("audit", game)).text
    assert client.get(game.get_absolute_url()).status_code == 302


def test_a_link_is_refused_for_an_account_holder_and_ends_when_replaced_expired_or_erased(club, game, client):
    assert new_link(club, game, seat=0) is None
    replaced, link = new_link(club, game), new_link(club, game)
    assert (client.get(replaced).status_code, client.get(link).status_code) == (404, 200)
    Grant.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(link).status_code == 404
    link, player = new_link(club, game), Player.objects.get(name=RECORD.names[1])
    erasing.erase(club.league, player.pk)
    assert client.get(link).status_code == 404


def test_a_link_works_through_the_api(club, game):
    api = club.api()
    secret = api.post(url("api-sign-off-links", game), {"seat": 1}, "application/json").json()["secret"]
    other = club.store(RECORD)
    body = {"version": game.version, "link": secret}
    assert api.post(url("api-sign-offs", other), body, "application/json").status_code == 404
    answer = api.post(url("api-sign-offs", game), body, "application/json").json()
    assert (answer["seat"], answer["by_link"]) == (1, True)
    assert read_receipt(msgspec.json.encode(answer["receipt"])).head == game.head


def test_an_archived_league_takes_no_sign_off(club, game):
    club.league.archived = True
    club.league.save()
    assert "archived" in confirm(club, game).text
    assert not SignOff.objects.exists()


def test_the_league_s_page_lists_a_replaced_key(club, settings, tmp_path):
    settings.KEYS_DIR = tmp_path
    old, new = keys.fingerprint(), keys.replace_key()
    assert re.findall("<code>([0-9a-f]{32})<", club.client("player").get("/leagues/club/").text) == [new, old]


def test_sign_offs_load_from_an_export_once_and_only_if_they_match_the_log(club, game):
    confirm(club, game)
    data = msgspec.json.decode(msgspec.json.encode(export.dump(club.league, None)), type=list[export.SignOffData])
    before = list(SignOff.objects.values("entries", "seat", "player", "actor_id", "signed_at", "receipt"))
    SignOff.objects.all().delete()
    for _ in range(2):
        export.prepare(club.league, data, None)()
    assert list(SignOff.objects.values(*before[0])) == before
    data[0].receipt = msgspec.structs.replace(data[0].receipt, seat=1)
    with pytest.raises(sections.Unloadable, match="signature"):
        export.prepare(club.league, data, None)()


def test_history_and_receipts_move_to_another_installation(club, game, installation, tmp_path):
    (tmp_path / "receipt.json").write_text(confirm(club, game).context["sign_off"].receipt)
    forfeit(club, game)
    assert CliRunner().invoke(main, ["export", "club", "--out", str(tmp_path / "first")]).exit_code == 0
    installation.run("import", "club", tmp_path / "first", "--create")
    assert "1 receipts" in installation.run("verify", "--all").stdout
    installation.run("export", "club", "--out", tmp_path / "second")
    [first], [second] = ((tmp_path / name / "logs").iterdir() for name in ("first", "second"))
    assert first.read_bytes().splitlines()[:-1] == second.read_bytes().splitlines()[:-1]
    verdict = CliRunner().invoke(main, ["verify", str(second), str(tmp_path / "receipt.json")])
    assert (verdict.exit_code, len(set(re.findall(r"signed by (\w+)", verdict.stdout)))) == (0, 2)


def test_a_sign_off_stands_through_rulings_that_change_nothing(club, game):
    receipt, client, signed = confirm(club, game).context["sign_off"], club.client("player"), game.version
    rule(club, game)
    rule(club, game, Overturn(game.version))
    assert "The game has changed" not in client.get(receipt.get_absolute_url()).text
    assert "For you to confirm" not in client.get(club.league.get_absolute_url()).text
    assert "is this result right" not in client.get(url("sign-offs", game)).text
    [listed] = client.get(url("api-sign-offs", game), {"stands": "true"}).json()["results"]
    assert listed["stands"] and confirm(club, game, version=signed).context["sign_off"] == receipt
    with pytest.raises(NotAllowed):
        scoring.undo(game, club.request(game, "referee"))

    forfeit(club, game)
    rule(club, game)
    assert "The game has changed" in client.get(receipt.get_absolute_url()).text
    assert "Changed since you signed off" in client.get(club.league.get_absolute_url()).text
