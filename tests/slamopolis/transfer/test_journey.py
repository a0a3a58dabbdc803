"""A real installation and its worker."""

import base64
import json
import sqlite3
import urllib.request
from contextlib import closing

from playwright.sync_api import expect

from slamopolis.datafolder import DATABASE
from tests.slamopolis.transfer.samples import RESULTS, ROSTER
from tests.support.browser import open_tab, scrolls_sideways, serious_findings
from tests.support.cast import PASSWORD
from tests.support.installation import eventually


def chosen(**files):
    return [{"name": f"{name}.csv", "mimeType": "text/csv", "buffer": text.encode()} for name, text in files.items()]


def test_an_organiser_imports_sheets_and_downloads_the_league(installation, new_page):
    (installation.folder / "roster.csv").write_text("name\nJose\n")
    installation.run("import", "club", "--create", "roster.csv")
    installation.serve()
    page = new_page(installation.url, phone=True)
    page.goto(installation.first_account_link)
    page.locator("[name=username]").fill("olive")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.locator("main .button.primary").click()
    page.goto("/leagues/club/manage/import/")

    ambiguous = RESULTS.replace("2025-03-04", "04/03/2025").replace("2025-03-25", "05/03/2025")
    page.get_by_label("Files to import").set_input_files(chosen(results=ambiguous, roster=ROSTER))
    page.get_by_role("button", name="Preview import").click()
    expect(page.get_by_text("Row 2, column B (date)")).to_be_visible()
    assert not serious_findings(page) and not scrolls_sideways(page)
    page.get_by_label("Day first").check()
    page.get_by_role("button", name="Update preview").click()
    expect(page.get_by_label("“José” is").first).to_be_visible()
    page.get_by_role("button", name="Confirm import").click()
    expect(page.get_by_text("Added 2 games, 3 players")).to_be_visible()

    open_tab(page, "Manage", "Export")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as a zip").click()
    assert "Already there: 2 games, 4 players" in installation.run("import", "club", download.value.path()).stderr


def test_an_import_outlives_a_killed_worker(installation):
    (installation.folder / "roster.csv").write_text(ROSTER)
    installation.run("import", "club", "--create", "roster.csv")
    token = installation.run("token", "club", "--role", "organiser").stdout.strip()
    games = 3000
    rows = "".join(f"{game},2025-01-01,P{(game + seat) % 9},{seat}\n" for game in range(games) for seat in (1, 2))
    content = base64.b64encode(f"game,date,player,rank\n{rows}".encode()).decode()
    body = json.dumps({"files": [{"name": "results.csv", "content": content}], "confirm": True}).encode()

    def ask(sql):
        with closing(sqlite3.connect(installation.data / DATABASE, timeout=20)) as database:
            return database.execute(sql).fetchone()[0]

    server = installation.serve()
    headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
    urllib.request.urlopen(urllib.request.Request(f"{installation.url}/api/v1/leagues/club/imports/", body, headers))
    eventually(lambda: ask("SELECT count(*) FROM log_game"))
    installation.kill(server)
    assert ask("SELECT count(*) FROM log_game WHERE NOT staged") == 0

    installation.spawn("worker")
    eventually(lambda: ask("SELECT min(state = 'done') FROM transfer_importjob"), seconds=120)
    assert ask("SELECT count(*) FROM log_game WHERE NOT staged") == games
