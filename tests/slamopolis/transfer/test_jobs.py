"""Imports by page and by API, with the worker's task called in place. test_journey.py has a real worker."""

import base64
import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F

from games.engine.log.entries import Actor
from games.leagues.models import Player
from games.store.log import repository
from slamopolis.erasure import erasing
from slamopolis.transfer import jobs, sources
from slamopolis.transfer.importing import import_lock
from slamopolis.transfer.models import ImportJob
from slamopolis.transfer.sheets.headers import KINDS
from tests.slamopolis.transfer.samples import READ, RESULTS, ROSTER, messages, nothing_written, results
from tests.support.jobs import run_jobs

PAGE, API = "/leagues/club/manage/import/", "/api/v1/leagues/club/imports/"


def upload(club, **files):
    sent = [SimpleUploadedFile(name.replace("_", "."), content.encode()) for name, content in files.items()]
    return club.client("organiser").post(PAGE, {"files": sent})


def send(api, content, name="results.csv", **more):
    files = [{"name": name, "content": base64.b64encode(content).decode()}]
    return api.post(API, {"files": files, **more}, "application/json")


def test_nothing_is_written_until_the_preview_is_confirmed(club):
    client, address = club.client("organiser"), upload(club, results_csv=RESULTS, roster_csv=ROSTER).url
    client.post(f"{address}confirm/")
    run_jobs(jobs.import_files)
    assert "Confirm import" in client.get(address).text
    assert nothing_written()
    for _ in range(2):
        client.post(f"{address}confirm/")
        run_jobs(jobs.import_files)
    assert "Added 2 games, 3 players, 1 e-mail address." in client.get(address).text
    assert results(club.league) == READ
    assert repository.entries(club.league.games.first())[0].actor == Actor("import", club.accounts["organiser"].pk)
    assert not ImportJob.objects.get().folder.exists()


def test_a_conflict_that_arises_after_the_preview_stops_the_import(club, bring):
    client, address = club.client("organiser"), upload(club, results_csv=RESULTS).url
    run_jobs(jobs.import_files)
    bring(results_csv=RESULTS.replace("17", "18"))
    client.post(f"{address}confirm/")
    run_jobs(jobs.import_files)
    assert "Nothing was imported" in client.get(address).text


def test_the_api_settles_dates_then_confirms(club):
    api = club.api("organiser")
    ambiguous = RESULTS.replace("2027-03-04", "04/03/2027").replace("2027-03-25", "05/03/2027").encode()
    address = f"{API}{send(api, ambiguous).json()['id']}/"
    run_jobs(jobs.import_files)
    assert api.get(address).json()["report"]["ambiguous_dates"]
    assert api.post(f"{address}confirm/").json()["code"] == "not_ready"
    api.patch(address, {"dates": "dmy"}, "application/json")
    run_jobs(jobs.import_files)
    assert api.post(f"{address}confirm/").json()["state"] == "importing"
    assert api.delete(address).json()["code"] == "importing"
    run_jobs(jobs.import_files)
    [done] = api.get(API, {"state": "done"}).json()["results"]
    assert (done["progress"], done["report"]["games"]) == (1, {"new": 2, "already": 0})


def test_a_zip_is_read_within_limits(club, bring, monkeypatch):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in {"2027/results.csv": RESULTS, "__MACOSX/._results.csv": "\0", "read me.txt": "Hello"}.items():
            archive.writestr(name, text)
    send(club.api("organiser"), content.getvalue(), "all\x01.zip", confirm=True)
    run_jobs(jobs.import_files)
    assert results(club.league) == READ
    assert "read me.txt was left out" in ImportJob.objects.get().report.notes[0]
    assert "is damaged" in messages(bring(all_zip=content.getvalue()[:-30]))
    monkeypatch.setattr(sources, "MAX_ZIP_UNPACKED", 100)
    assert "unpacks to more than the limit" in messages(bring(all_zip=content.getvalue()))


def test_imports_take_turns(club):
    upload(club, results_csv=RESULTS)
    with import_lock():
        run_jobs(jobs.import_files)
    assert (ImportJob.objects.get().state, jobs.import_files.jobs.get().attempts) == ("checking", 0)


def test_an_import_that_keeps_killing_its_worker_is_given_up(club):
    upload(club, results_csv=RESULTS)
    jobs.import_files.jobs.update(attempts=jobs.MAX_ATTEMPTS)
    run_jobs(jobs.import_files)
    assert "cut short 3 times" in messages(ImportJob.objects.get().report)


def test_only_so_many_imports_may_wait(club):
    assert "Choose from 1 to" in upload(club).text
    for _ in range(jobs.MAX_OPEN):
        upload(club, roster_csv=ROSTER)
    assert "are waiting already" in upload(club, roster_csv=ROSTER).text


@pytest.mark.parametrize("why", ["age", "erasure"])
def test_uploads_are_not_kept(club, django_capture_on_commit_callbacks, why):
    upload(club, roster_csv=ROSTER)
    run_jobs(jobs.import_files)
    folder = ImportJob.objects.get().folder
    with django_capture_on_commit_callbacks() as callbacks:
        if why == "age":
            for days, kept in [(jobs.KEPT_DAYS - 1, True), (1, False)]:
                jobs.delete_upload.jobs.update(due=F("due") - days * 24 * 3600)
                run_jobs(jobs.delete_upload)
                assert ImportJob.objects.exists() == kept
        else:
            erasing.erase(club.league, Player.objects.create(league=club.league, name="Ada").pk)
    callbacks[0]()
    assert not ImportJob.objects.exists() and not folder.exists()


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_each_template_is_a_sheet_that_imports(club, bring, kind):
    for slug in KINDS:
        template = club.client("organiser").get(f"{PAGE}templates/{slug}/", {"format": kind}).content
        report = bring(**{f"{slug}_{kind}": template})
        assert (report.problems, report.notes) == ([], [f"{slug}.{kind} has a header and no rows."])


def test_a_downloaded_sheet_fills_another_league(club, bring):
    bring(results_csv=RESULTS.replace("Ada", "=1+1"))
    asked = {"sheet": "results", "kind": "xlsx"}
    sheet = club.api("organiser").get("/api/v1/leagues/club/export/sheet/", asked, headers={"Accept": "text/csv"})
    other = club.accounts["outsider"].memberships.get().league
    bring(results_xlsx=sheet.content, league=other)
    assert results(other) == results(club.league) != []
