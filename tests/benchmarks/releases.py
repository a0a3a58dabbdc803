"""Release 0.1.0 and this version side by side, each serving its own copy of one simulated league.

This version makes no backup and reviews no old games meanwhile, which would otherwise count as its idle state.
"""

import json
import os
import random
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil

from tests.support.installation import Installation

RELEASE = "26b0e4b"
ROOT = Path(__file__).parents[2]
SEED = int(os.environ.get("BENCH_SEED", random.randrange(10**6)))

_ACCOUNTS = """
import json, sys, django
django.setup()
from django.test import Client
from games.leagues.models import Account, League, Membership
from games.leagues.roles import Role
def cookie(name, role):
    account, client = Account.objects.create_user(name), Client()
    Membership.objects.create(league=League.objects.get(), account=account, role=Role[role])
    client.force_login(account)
    return "sessionid=" + client.cookies["sessionid"].value
wanted = json.loads(sys.argv[1])
print(json.dumps({role: [cookie(f"{role}{n}", role) for n in range(count)] for role, count in wanted.items()}))
"""


_NO_BACKLOG = """
import time, django
django.setup()
from games.common.models import Job
from games.common.outbox import Priority
while not Job.objects.filter(kind="find_unreviewed").delete()[0]:
    time.sleep(0.1)
print(Job.objects.filter(priority=Priority.IDLE).delete()[0])
"""


def python(installation, script, *arguments):
    """Runs the script on that installation's own code, and gives the JSON that it prints."""
    environment = installation.env | {"DJANGO_SETTINGS_MODULE": "slamopolis.settings"}
    command = [sys.executable, "-c", script, *arguments]
    return json.loads(subprocess.check_output(command, env=environment, cwd=installation.folder, timeout=300))


def side_by_side(folder, games, **accounts):
    """Both installations by name, an organiser's token, and the cookies of so many members in each role."""
    (source := folder / "source").mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    old = Installation(folder / "old", migrated=False, PYTHONPATH=str(source))
    new = Installation(folder / "new", PYTHONPATH=str(ROOT), SLAMOPOLIS_BACKUP_SHARE="0")
    old.run("simulate", "--games", games, "--seed", SEED, "--out", "games")
    old.run("import", "club", "--create", *sorted((old.folder / "games").iterdir()))
    token = old.run("token", "club", "--role", "organiser").stdout.strip()
    cookies = python(old, _ACCOUNTS, json.dumps(accounts))
    shutil.copytree(old.data, new.data)
    for each in old, new:
        each.run("stats", "club", "--json")
    return {"0.1.0": old, "now": new}, {"Authorization": f"Token {token}"}, cookies


@contextmanager
def serving(installation):
    """Gives the port, and a function for the CPU seconds of all the server's processes."""
    server = psutil.Process(installation.serve().pid)

    def spent():
        total = 0
        for process in [server, *server.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total

    try:
        if installation.env["PYTHONPATH"] == str(ROOT):
            python(installation, _NO_BACKLOG)
        yield urlsplit(installation.url).port, spent
    finally:
        installation.stop()
    assert "Traceback" not in installation.output, installation.output[-3000:]
