"""Imports by page and by API, with the worker's task called in place. test_journey.py has a real worker."""

import base64
import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from playwright.sync_api import expect

from games.engine.log.entries import Actor
from games.leagues.models import Player
from games.store.log import repository
from slamopolis.erasure import erasing
from slamopolis.transfer import jobs, sources
from slamopolis.transfer.importing import import_lock
from slamopolis.transfer.models import ImportJob
from slamopolis.transfer.sheets.headers import KINDS
from tests.slamopolis.transfer.samples import READ, RESULTS, ROSTER, games, messages, nothing_written, results
from tests.slamopolis.transfer.test_whole_league import command
from tests.support.browser import scrolls_sideways, serious_findings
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
    ambiguous = RESULTS.replace("2025-03-04", "04/03/2025").replace("2025-03-25", "05/03/2025").encode()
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
        for name, text in {"2025/results.csv": RESULTS, "__MACOSX/._results.csv": "\0", "read me.txt": "Hello"}.items():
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


def test_the_api_takes_answers_for_all_sheets_or_for_one(club):
    api, sheet = club.api("organiser"), b"2025-11-05,Ada,Bo,1\n"
    assert "cannot mean" in send(api, sheet, columns={"A": "dat"}).text
    address = f"{API}{send(api, sheet, columns={'B': 'player', 'C': 'opponent', 'D': 'result'}).json()['id']}/"
    run_jobs(jobs.import_files)
    [problem] = api.get(address).json()["report"]["problems"]
    assert problem["option"] == "codes"
    api.patch(address, {"sheets": {problem["sheet"]: {"codes": {"1": "win"}}}}, "application/json")
    run_jobs(jobs.import_files)
    assert api.get(address).json()["report"]["sheets"][0]["games"][0]["words"] == "5 Nov: Ada beat Bo"


def test_the_command_names_the_option_that_settles_it(club, tmp_path):
    (path := tmp_path / "a.csv").write_text("Ada,Bo,1\n")
    options = []
    for option, value in ("--columns", "player,opponent,result"), ("--date", "2025-11-05"), ("--code", "1=win"):
        assert option in command("import", "club", path, *options, status=2).stderr
        options += [option, value]
    assert "5 Nov: Ada beat Bo" in command("import", "club", path, *options, "--dry-run").stderr
    for bad in ("--date", "soon"), ("--encoding", "hex"), ("--column", "rank"), ("--code", "1=yes"):
        command("import", "club", path, *bad, status=2)


def test_an_organiser_answers_on_the_page_confirms_and_undoes(club, bring, visit):
    bring(a_csv="name\nJohn Smith\n")
    sheet = "Wer,Gegen,Wie\nJon Smith,Łucja,1\nJon Smith,,\nŁucja,Cy,2\nCy,,1\n".encode("cp1250")
    page = visit("organiser", PAGE)

    def press(name):
        page.get_by_role("button", name=name).click()
        expect(page.get_by_role("progressbar")).to_be_visible()
        run_jobs(jobs.import_files)
        expect(page.get_by_role("progressbar")).to_be_hidden()

    page.get_by_label("Files to import").set_input_files([{"name": "a.csv", "mimeType": "text/csv", "buffer": sheet}])
    press("Preview import")
    for letter, meaning in zip("ABC", ("Player", "Opponent", "Result"), strict=True):
        page.get_by_label(f"Column {letter}").select_option(label=meaning)
    press("Update preview")
    assert not serious_findings(page) and not scrolls_sideways(page)
    page.get_by_label("Łucja (Central European)").check()
    page.get_by_label("Date of these games").fill("2025-11-05")
    page.get_by_label("“1” means").select_option("win")
    page.get_by_label("“2” means").select_option("loss")
    page.get_by_label("Leave out the rows").check()
    press("Update preview")
    page.get_by_label("“Jon Smith” is").select_option("John Smith")
    press("Confirm import")
    expect(page.get_by_text("5 Nov: John Smith beat Łucja")).to_be_visible()
    assert not club.league.games.exists()
    press("Confirm import")
    assert games(club.league) == ["5 Nov: John Smith > Łucja", "5 Nov: Cy > Łucja"]
    page.get_by_role("button", name="Undo this import").click()
    expect(page.get_by_text("Removed 2 games, 2 players")).to_be_visible()
