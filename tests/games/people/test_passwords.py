import re
from datetime import timedelta
from ipaddress import ip_network
from urllib.parse import urlsplit

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect

from games.common import restored
from games.leagues.models import Account
from games.people import resets, throttling
from games.people.invitations import invite
from games.people.models import ResetRequest
from tests.support.cast import PASSWORD
from tests.support.installation import eventually
from tests.support.jobs import run_jobs, skip_ahead
from tests.support.mail import Postman
from tests.support.programs import free_port

NEW = {"new_password1": "another long phrase", "new_password2": "another long phrase"}


def sign_in(name, password=PASSWORD, address="203.0.113.1", path="/sign-in/", **more):
    form = {"username": name, "password": password}
    return Client().post(path, form, secure=True, REMOTE_ADDR=address, **more)


def lock_out(name, **more):
    return [sign_in(name, "wrong guess", **more) for _ in range(5)][-1]


def test_a_user_name_is_the_same_in_any_case(club, client):
    Account.objects.create_user("Émile", password=PASSWORD)
    assert sign_in("éMILE").status_code == 302
    path = invite(club.league, club.caller("organiser"), 1)[1]
    assert (
        "already exists" in client.post(path, {"username": "émile", "password1": PASSWORD, "password2": PASSWORD}).text
    )


def test_guessing_locks_one_name_at_one_address_for_a_while(club):
    page = lock_out("PLAYER")
    assert page.status_code == 429 and "15 minutes" in page.text
    assert sign_in("player").status_code == 429
    assert sign_in("referee").status_code == sign_in("player", address="203.0.113.2").status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in("player").status_code == 302
    assert lock_out("nobody").status_code == 429


def test_one_address_cannot_try_name_after_name(club, monkeypatch):
    monkeypatch.setattr(throttling, "MOST_FROM_ONE_ADDRESS", 4)
    assert [sign_in(f"guess{number}").status_code for number in range(4)] == [200, 200, 200, 429]
    assert "no user name can be tried" in sign_in("player").text
    assert sign_in("player", address="203.0.113.2").status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in("player").status_code == 302


def test_only_a_proxy_is_believed_about_the_address(club, settings):
    def through(peer, forwarded):
        return {"address": peer, "headers": {"X-Forwarded-For": forwarded}}

    lock_out("referee", **through("10.0.0.1", "198.51.100.1"))
    assert sign_in("referee", **through("10.0.0.1", "198.51.100.2")).status_code == 429
    settings.SITE_URL, settings.PROXIES = "https://slam.example", [ip_network("10.0.0.1")]
    for peer in "192.168.1.9", "203.0.113.7":
        guesses = [sign_in("organiser", "wrong", **through(peer, f"198.51.100.{n}")) for n in range(5)]
        assert guesses[-1].status_code == 429
    lock_out("player", **through("10.0.0.1", "2001:db8::1"))
    assert sign_in("player", **through("10.0.0.1", "198.51.100.9, 2001:db8::2")).status_code == 429
    assert sign_in("player", **through("10.0.0.1", "198.51.100.2")).status_code == 302


def test_nothing_secret_is_logged_or_stored(club, caplog):
    lock_out("hunter2-as-a-name", path="/sign-in/?next=/link/invitation/hunter2/")
    club.client("player").post("/account/password/", {"password": "hunter2", "new_password1": "hunter2"})
    assert AccessAttempt.objects.count() == 2
    kept = caplog.text + str(list(AccessAttempt.objects.values()))
    assert "hunter2" not in kept and "wrong guess" not in kept


def test_no_page_asks_for_a_password_over_plain_http(club):
    owner, somebody = Client(), club.accounts["player"]
    owner.force_login(Account.objects.create_superuser("owner"))
    public = ["/sign-in/", resets.reset_path(somebody), invite(club.league, club.caller("organiser"), 1)[1]]
    own = [f"/account/{page}/" for page in ("password", "email", "delete")]
    own += [f"/accounts/{somebody.pk}/{page}/" for page in ("password-link", "delete")]
    for client, paths in ((Client(), [*public, "/link/first-account/x/"]), (owner, own)):
        for path in paths:
            assert "No passwords on this connection" in client.post(path, REMOTE_ADDR="192.168.1.9").text, path


def test_changing_a_password_needs_the_old_one_and_signs_out_other_devices(club):
    here, there = club.client("player"), club.client("player")
    assert "not your password" in here.post("/account/password/", NEW | {"password": "no"}).text
    here.post("/account/password/", NEW | {"password": PASSWORD})
    assert [each.get("/account/").status_code for each in (here, there)] == [200, 302]
    here.post("/account/email/", {"email": "p@example.org", "password": NEW["new_password1"]})
    assert "p@example.org" in here.get("/account/").text
    assert "p@example.org" not in club.client("organiser").get("/leagues/club/manage/members/").text


def test_the_owners_link_works_once_and_ends_a_lockout(club, client):
    client.force_login(Account.objects.create_superuser("owner", password=PASSWORD))
    page = client.post(f"/accounts/{club.accounts['player'].pk}/password-link/", {"password": PASSWORD})
    lock_out("player")
    assert [Client().post(page.context["link"], NEW).status_code for _ in range(2)] == [302, 404]
    assert sign_in("player", NEW["new_password1"]).status_code == 302


def test_a_link_expires_and_cannot_be_moved_to_another_account(club, client, settings):
    path = resets.reset_path(club.accounts["player"])
    moved = path.replace(club.accounts["player"].pk.hex, club.accounts["organiser"].pk.hex)
    assert [client.get(each).status_code for each in (path, moved, "/link/password/%00-/")] == [200, 404, 404]
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert client.get(path).status_code == 404


def test_an_account_is_deleted_by_its_holder_or_the_owner_and_its_games_stay(club, client):
    game = club.start()
    client.force_login(owner := Account.objects.create_superuser("owner", password=PASSWORD))
    club.client("scorekeeper").post("/account/delete/", {"password": PASSWORD})
    for account in (club.accounts["referee"], owner):
        client.post(f"/accounts/{account.pk}/delete/", {"password": PASSWORD})
    assert {each.username for each in Account.objects.all()} == {"player", "organiser", "outsider", "owner"}
    assert club.client("player").get(game.get_absolute_url(), follow=True).status_code == 200


@pytest.fixture
def mailing(mail_is_set_up, club):
    Account.objects.filter(username="player").update(email="p@example.org")


def ask(address):
    answer = Client().post("/forgotten-password/", {"email": address}, headers={"Host": "localhost"}, follow=True)
    run_jobs(resets.send_reset_mail)
    return answer.status_code, re.findall('class="notice.*', answer.text)


def test_asking_by_mail_tells_nothing_and_is_throttled(mailing, smtp):
    known, unknown = ([ask(address) for _ in range(4)] for address in ("P@example.org", "q@example.org"))
    assert known == unknown and [status for status, _ in known] == [200, 200, 200, 429]
    assert [mail["To"] for mail in smtp.inbox] == ["p@example.org"] * 3
    assert "https://slam.example/link/password/" in smtp.inbox[0].get_content()
    assert "example.org" not in str(list(ResetRequest.objects.values()))
    assert [ask(f"{n}@example.org")[0] for n in range(15)] == [200] * 14 + [429]


@pytest.mark.parametrize(("minutes", "mails"), [(59, 1), (61, 0)])
def test_mail_waits_an_hour_for_a_server_that_is_away(mailing, smtp, monkeypatch, minutes, mails):
    with monkeypatch.context() as away, pytest.raises(OSError, match="did not take the message"):
        away.setattr(Postman, "handle", lambda self: None)
        ask("p@example.org")
    assert not smtp.inbox and "example.org" not in resets.send_reset_mail.jobs.get().error
    skip_ahead(monkeypatch, minutes * 60)
    run_jobs(resets.send_reset_mail)
    assert (len(smtp.inbox), ResetRequest.objects.get().email) == (mails, "")


def test_a_restored_backup_mails_only_the_links_that_are_asked_of_it(mailing, smtp, settings, tmp_path):
    resets.ask_by_mail("p@example.org", None)
    ResetRequest.objects.update(asked_at=F("asked_at") - timedelta(seconds=5))
    settings.DATA_DIR = tmp_path
    (tmp_path / restored.FILE).touch()
    ask("p@example.org")
    assert len(smtp.inbox) == 1 and not ResetRequest.objects.exclude(email="")


def test_a_locked_out_owner_gets_in_by_mail_and_by_command(installation, smtp, new_page):
    port = free_port()
    installation.env |= {"EMAIL_URL": f"smtp://127.0.0.1:{smtp.server_address[1]}"}
    installation.env |= {"SLAMOPOLIS_URL": f"http://127.0.0.1:{port}"}
    installation.serve(port=port)
    page = new_page(installation.url)

    def choose_password(link, button, **fields):
        page.goto(link)
        for name, value in fields.items():
            page.fill(f"[name={name}]", value)
        for box in page.locator("[type=password]").all():
            box.fill(PASSWORD)
        page.get_by_role("button", name=button).click()
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_role("link", name="Sign in")).to_be_visible()

    choose_password(installation.first_account_link, "Create account", username="Olga", email="o@example.org")
    page.goto("/forgotten-password/")
    page.get_by_label("E-mail").fill("o@example.org")
    page.get_by_role("button", name="Send me a link").click()
    link = re.search(r"http\S+", eventually(lambda: smtp.inbox)[0].get_content())[0]
    choose_password(link, "Set password")
    choose_password(installation.run("reset-link", "OLGA").stdout.strip(), "Set password")
    assert "Olga" in installation.run("reset-link", "nobody", status=2).stderr
    assert urlsplit(link).path not in installation.output
