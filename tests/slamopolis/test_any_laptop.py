"""What Linux can show of other laptops: no POSIX-only calls, sleep, and a change of network."""

import json
import os
import signal
import subprocess
import sys
import time
import urllib.request

import psutil
import pytest

from games.leagues.models import League
from slamopolis import children
from tests.support.club_server import share_database
from tests.support.installation import COMMAND, eventually
from tests.support.programs import need

WITHOUT_POSIX = """
import os, sys
del os.fork, os.nice, os.getppid
sys.modules["uvloop"] = None
"""
FETCH = """
import json, sys, urllib.error, urllib.request
request = urllib.request.Request(sys.argv[1], headers={"Host": sys.argv[2]} if sys.argv[2] else {})
try:
    answer = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30)
except urllib.error.HTTPError as error:
    answer = error
except OSError:
    sys.exit(print("[null, null]"))
print(json.dumps([answer.status, answer.read().decode()]))
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_serve_starts_by_spawning_works_and_stops_without_what_windows_lacks(installation, tmp_path, stop):
    (tmp_path / "sitecustomize.py").write_text(WITHOUT_POSIX)
    installation.env["PYTHONPATH"] = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])
    server = installation.serve()
    with urllib.request.urlopen(installation.first_account_link) as page:
        assert page.status == 200
    family = psutil.Process(server.pid).children(recursive=True)
    assert sum("spawn_main" in str(each.cmdline()) for each in family) == 2
    if stop == signal.SIGINT:
        eventually(lambda: list((installation.data / "backups").glob("automatic-*.zip")))  # so the worker works
        os.killpg(server.pid, stop)  # as Ctrl+C does
    else:
        server.kill()
    server.wait(60)
    eventually(lambda: not any(each.is_running() and each.status() != psutil.STATUS_ZOMBIE for each in family))
    assert "Traceback" not in installation.output


def test_a_child_is_ended_for_its_memory_where_the_system_sets_no_cap():
    def run(script):
        return children.run_capped([sys.executable, "-c", script], b"given", 100 * 2**20, 60)

    assert run("import sys; print(sys.stdin.read(), end='')") == b"given"
    assert run("import time; held = b'x' * 150 * 2**20; time.sleep(30)") is None


def test_a_laptop_sleeps_wakes_on_another_network_and_hands_out_its_new_address(transactional_db, club, installation):
    """The server has a network namespace of its own, with one interface that leads nowhere."""
    if sys.platform != "linux" or subprocess.run(["unshare", "-rn", "true"], capture_output=True).returncode:
        pytest.skip("this machine allows no network namespace")
    if (database := os.environ.get("DATABASE_URL", "")).startswith("postgres"):
        pytest.skip(f"{database.partition(':')[0]} is out of the namespace's reach")
    ip = need("ip", "iproute2")
    League.objects.update(public=True)
    share_database(installation)
    set_up = f"{ip} link add wlan type veth peer name router; {ip} address add 192.168.1.20/24 dev wlan; "
    set_up += "".join(f"{ip} link set {name} up; " for name in ("lo", "wlan", "router"))
    installation.command = "unshare"
    server = installation.spawn("-rn", "sh", "-ec", f'{set_up} exec "$0" serve --lan', COMMAND)
    eventually(lambda: "Phones on this network can open http://192.168.1.20:8000/" in installation.output)

    def inside(*command):
        enter = ["nsenter", "--target", str(server.pid), "--user", "--preserve-credentials", "--net"]
        return subprocess.check_output([*enter, *command])

    def get(address, path, host=""):
        return json.loads(inside(sys.executable, "-S", "-c", FETCH, f"http://{address}:8000{path}", host))

    live = f"/games/{club.start().uuid}/live/"
    assert "http://192.168.1.20:8000/games/" in get("127.0.0.1", live)[1]
    before = get("127.0.0.1", "/address/")

    inside(ip, "address", "flush", "dev", "wlan")
    eventually(lambda: "has left the network" in installation.output)
    os.killpg(server.pid, signal.SIGSTOP)
    inside(ip, "address", "add", "10.1.2.3/24", "dev", "wlan")
    time.sleep(1)
    os.killpg(server.pid, signal.SIGCONT)

    eventually(lambda: "can open http://10.1.2.3:8000/" in installation.output)
    assert "█" in installation.output.rpartition("10.1.2.3")[2]
    for path in live, f"{live}state/":  # one from each of the server's processes
        eventually(lambda path=path: get("10.1.2.3", path)[0] == 200)
        assert get("10.1.2.3", path, host="192.168.1.20:8000")[0] == 400
    assert "http://10.1.2.3:8000/games/" in get("127.0.0.1", live)[1]
    assert get("127.0.0.1", "/address/") != before


def test_the_big_screen_shows_the_new_code_without_reloading(club, visit, settings):
    League.objects.update(public=True)
    settings.LAN_ADDRESSES = ["192.168.1.20"]
    screen = visit("visitor", "about:blank")
    with screen.expect_response("**/address/"):
        screen.goto("/leagues/club/scoreboard/")
    code = screen.locator(".board-head figure")
    old = screen.evaluate("window.loaded = document.querySelector('.board-head figure').innerHTML")
    settings.LAN_ADDRESSES = ["10.1.2.3"]
    eventually(lambda: code.inner_html() != old)
    assert screen.evaluate("window.loaded") == old
