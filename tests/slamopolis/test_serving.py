import os
import signal
import socket
import stat
import subprocess
import sys
import urllib.request
from pathlib import Path

from tests.support.installation import eventually

ROOT = Path(__file__).parents[2]


def test_the_first_start_makes_private_keys_and_a_link_and_a_killed_server_leaves_nothing_running(installation):
    installation.migrated = False
    server = installation.serve()
    port = installation.url.rpartition(":")[2]
    with urllib.request.urlopen(installation.first_account_link) as page:
        assert "Create the first account" in page.read().decode()
        assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    for path in [installation.data, *(installation.data / "keys").rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path

    assert "Cannot listen" in installation.run("serve", "--port", port, status=2).stderr

    os.kill(server.pid, signal.SIGKILL)
    server.wait()
    survivors = ["pgrep", "--session", str(server.pid), "--runstates", "R,S,D"]
    eventually(lambda: subprocess.run(survivors, capture_output=True).returncode == 1)
    socket.create_server(("127.0.0.1", int(port))).close()


def test_the_production_settings_pass_the_deployment_check(installation):
    environment = installation.env | {
        "SLAMOPOLIS_URL": "https://league.example.org",
        "DATABASE_URL": "postgres://slamopolis@127.0.0.1/slamopolis",
        "REDIS_URL": "redis://127.0.0.1/0",
    }
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "no issues (0 silenced)" in done.stdout, done.stderr


def test_manage_py_reaches_the_same_commands(installation):
    def manage(*arguments):
        command = [sys.executable, ROOT / "manage.py", *arguments]
        return subprocess.run(command, env=installation.env, cwd=installation.folder, capture_output=True, text=True)

    assert manage("simulate", "--games", "1", "--seed", "1", "--out", "games").returncode == 0
    assert '"legal":true' in manage("check", "--json", *(installation.folder / "games").iterdir()).stdout
    assert "No changes detected" in manage("makemigrations", "--check", "--dry-run").stdout
