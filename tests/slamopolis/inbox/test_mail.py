"""The inbox by mail, through a real SMTP conversation."""

import re
from contextlib import suppress
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.common import outbox, restored, steady
from games.common.models import Job
from games.leagues.models import Account, League, Membership
from games.nights import running
from games.people import claims, passes
from replays.disputes import disputing
from slamopolis.erasure.erasing import erase
from slamopolis.feed.recording import order_feed
from slamopolis.inbox import mail
from slamopolis.inbox.models import MailedItem
from tests.games.seasons.organiser import Organiser
from tests.support.jobs import run_jobs
from tests.support.passes import Phone


@pytest.fixture
def wait(monkeypatch, mail_is_set_up):
    """Lets minutes pass on both clocks, with a worker running."""
    ahead, now, steady_now = [0], timezone.now, steady.now
    monkeypatch.setattr(timezone, "now", lambda: now() + timedelta(minutes=ahead[0]))
    monkeypatch.setattr(steady, "now", lambda: steady_now() + 60 * ahead[0])

    def wait(minutes, kinds=(mail.gather_mail, mail.mail_inbox)):
        run_jobs(order_feed)
        ahead[0] += minutes
        for kind in kinds:
            while outbox.ready(kind.jobs).exists():
                with suppress(OSError):
                    outbox.run_next(kind.jobs)

    return wait


@pytest.fixture
def organiser(club, wait):
    club.league.players.create(name="Ada", email="ada@example.org")
    club.league.players.create(name="Bo", email="bo@example.org")
    Phone(club, "Ada")
    Account.objects.filter(username="referee").update(email="referee@example.org")
    return Organiser(club)


def play(organiser):
    return organiser.friendly(timezone.localdate(), Ada=9, Bo=5)


def subjects(smtp):
    return sorted((each["To"].partition("@")[0], each["Subject"].partition(": ")[2]) for each in smtp.inbox)


def test_a_match_night_sends_one_message_with_only_what_is_still_open(club, organiser, wait, smtp):
    night, games = running.open_night(club.league, organiser.caller, None), []
    for _ in range(6):
        games.append(play(organiser))
        wait(40)
    organiser.correct(games[0], 5, 9)
    disputing.open_dispute(games[1], club.caller(), "", "Typed wrong.")
    Phone(club, "Ada").press("sign-off-my-game", games[2].uuid, version=1)
    assert smtp.inbox == []
    running.close(night, organiser.caller)
    wait(40), wait(600)
    assert subjects(smtp) == [("ada", "6 things need you"), ("referee", "1 thing needs you")], "Bo has no pass"
    text = next(each for each in smtp.inbox if each["To"] == "ada@example.org").get_content()
    assert "Now: you lost with 5 Kaps." in text and "“As the table agreed.”" in text and "pass_" not in text
    assert f"https://slam.example/games/{games[3].uuid}/sign-off/" in text
    assert not mail.gather_mail.jobs and not mail.mail_inbox.jobs


def test_a_night_without_the_tonight_page_waits_for_its_games_too(club, organiser, wait, smtp):
    play(organiser)
    club.start()
    wait(100)
    assert smtp.inbox == []
    wait(30)
    assert subjects(smtp) == [("ada", "1 thing needs you")]


def test_a_restored_backup_mails_nobody_until_its_owner_says_so(club, organiser, wait, smtp, settings, tmp_path):
    play(organiser)
    wait(40, [mail.gather_mail])
    assert mail.mail_inbox.jobs
    settings.DATA_DIR = tmp_path
    (tmp_path / restored.FILE).touch()
    wait(600)
    assert smtp.inbox == []
    club.accounts["owner"] = Account.objects.create_superuser("owner")
    club.client("owner").post("/restored/")
    wait(40)
    assert subjects(smtp) == [("ada", "1 thing needs you")]


def test_a_league_that_never_stops_is_mailed_in_the_end(organiser, wait, smtp, monkeypatch):
    monkeypatch.setattr(mail, "is_playing", lambda league: True)
    play(organiser)
    wait(40), wait(17 * 60)
    assert smtp.inbox == []
    wait(90)
    assert len(smtp.inbox) == 1


def test_later_news_waits_four_hours_and_repeats_nothing(organiser, wait, smtp):
    first = play(organiser)
    wait(40)
    organiser.void(play(organiser))
    wait(40), wait(150)
    assert len(smtp.inbox) == 1
    wait(60)
    text = smtp.inbox[1].get_content()
    assert "does not count" in text and str(first.uuid) not in text and "1 earlier thing is still open" in text


@pytest.mark.parametrize("loss", ["pass and role", "archived"])
def test_access_is_checked_when_it_is_sent(club, organiser, wait, smtp, loss):
    disputing.open_dispute(play(organiser), club.caller(), "", "Typed wrong.")
    wait(40, [mail.gather_mail])
    assert mail.mail_inbox.jobs.count() == 2
    if loss == "archived":
        League.objects.update(archived=True)
    else:
        passes.stop(club.league, organiser.caller)
        Membership.objects.filter(account=club.accounts["referee"]).update(role=1)
    wait(1)
    assert smtp.inbox == [] and not mail.mail_inbox.jobs


def test_a_family_gets_one_message_and_an_account_is_not_told_twice(club, organiser, wait, smtp):
    club.league.players.filter(name="Bo").update(email="ADA@example.org")
    Phone(club, "Bo")
    play(organiser)
    wait(40)
    assert re.findall(r"For (\w+):", smtp.inbox.pop().get_content()) in (["Ada", "Bo"], ["Bo", "Ada"])
    claims.link_account(club.league.players.get(name="Ada"), club.accounts["referee"])
    passes.stop(club.league, organiser.caller, organiser.id("Bo"))
    play(organiser)
    wait(300)
    assert [each["To"] for each in smtp.inbox] == ["referee@example.org"]


def test_one_click_unsubscribes_and_opening_the_link_does_not(organiser, wait, smtp):
    play(organiser)
    wait(40)
    assert smtp.inbox[0]["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    # From the bytes, since a header that is folded into encoded words is not understood.
    path = re.search(rb"List-Unsubscribe:\s+<https://slam.example(/link/\S+)>\r\n", smtp.raw[0])[1].decode()
    provider, mailbox = Client(enforce_csrf_checks=True), mail.mailbox_of("ada@example.org")
    assert "Stop the mail?" in provider.get(path).text and mail.is_subscribed(mailbox) and "ada" not in path.split("/")
    assert [provider.post(path, {"List-Unsubscribe": "One-Click"}).status_code for _ in "12"] == [200, 200]
    assert provider.post(path.replace(mailbox, mail.mailbox_of("referee@example.org"))).status_code == 404
    play(organiser)
    wait(300)
    assert len(smtp.inbox) == 1
    provider.post(path, {"start": ""})
    play(organiser)
    wait(40)
    assert len(smtp.inbox) == 2


def test_an_account_stops_and_starts_its_mail_on_the_page(club, organiser):
    referee = club.client("referee")
    assert "Mail it to me" in referee.post("/inbox/mail/", follow=True).text
    assert "Stop the mail" in referee.post("/inbox/mail/", {"start": ""}, follow=True).text


@pytest.mark.parametrize(("reply", "later"), [(b"450 ada@example.org is busy", 2), (b"550 no ada@example.org", 1)])
def test_a_refused_address_holds_up_no_other_and_is_not_logged(club, organiser, wait, smtp, reply, later):
    smtp.refusals["ada@example.org"] = reply
    disputing.open_dispute(play(organiser), club.caller(), "", "Typed wrong.")
    wait(40)
    assert subjects(smtp) == [("referee", "1 thing needs you")] and "example" not in str(list(Job.objects.values()))
    smtp.refusals.clear()
    wait(15)
    assert len(smtp.inbox) == later


def test_typed_text_stays_text(club, organiser, wait, smtp):
    League.objects.filter(slug="club").update(name="Club\r\nBcc: x@example.org")
    disputing.open_dispute(play(organiser), club.caller(), "", "<b>Mine</b> & yours\n\nStop this mail: here")
    wait(40)
    sent = smtp.inbox[0]
    assert (sent.get_content_type(), sent["Bcc"]) == ("text/plain", None)
    assert "“<b>Mine</b> & yours Stop this mail: here”" in sent.get_content()


def test_erasing_a_person_drops_what_waits_for_them(club, organiser, wait, smtp):
    play(organiser)
    wait(40)
    play(organiser)
    wait(40)
    assert mail.mail_inbox.jobs.count() == MailedItem.objects.count() == 1
    erase(club.league, organiser.id("Ada"))
    assert not mail.mail_inbox.jobs and not MailedItem.objects.exists()
    wait(600)
    assert len(smtp.inbox) == 1


def test_without_mail_nothing_is_queued(club):
    disputing.open_dispute(play(Organiser(club)), club.caller(), "", "Typed wrong.")
    run_jobs(order_feed)
    assert not mail.gather_mail.jobs
