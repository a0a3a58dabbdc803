"""The owner's page of backups."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.access.network import asks_for_password
from games.common import steady
from games.common.idempotency.requests import once_per_form
from games.people.pages.account import require_owner
from slamopolis.backups import rolling
from slamopolis.backups.rolling import keep_backups


def summary() -> dict[str, object]:
    """For backups/summary.html."""
    failed = keep_backups.jobs.exclude(error="").first()
    return {"on": rolling.is_on(), "latest": rolling.latest(), "fault": failed and failed.error.partition(": ")[2]}


@login_required
@never_cache
@once_per_form
def backups(request: HttpRequest) -> HttpResponse:
    require_owner(request)
    if request.method == "POST":
        keep_backups.enqueue([rolling.NOW] if rolling.is_on() else [])
        return redirect("backups")
    listed, latest = rolling.listed(), rolling.latest()
    context = {
        "backups": summary(),
        "older": [backup for backup in listed if backup != latest],
        "under_way": keep_backups.jobs.filter(due__lte=steady.now(), error="").exists(),
        "folder": rolling.folder(),
        "used": sum(backup.size for backup in listed if backup.is_automatic),
        "allowance": rolling.allowance(),
    }
    return render(request, "backups/backups.html", context)


def _named(name: str) -> rolling.Backup:
    if found := next((backup for backup in rolling.listed() if backup.path.stem == name), None):
        return found
    raise Http404("That backup has made way for a newer one.")


@require_safe
@login_required
@never_cache
@asks_for_password  # it holds the keys, so it must not cross a network in the clear either
def download(request: HttpRequest, name: str) -> FileResponse:
    require_owner(request)
    file = _named(name).path.open("rb")
    response = FileResponse(file, as_attachment=True, filename=f"slamopolis-{name}.zip", content_type="application/zip")
    response.block_size = 2**16
    return response


@login_required
@once_per_form
def delete_older(request: HttpRequest, name: str) -> HttpResponse:
    require_owner(request)
    backup = _named(name)
    if request.method == "POST":
        if rolling.delete_older_than(backup):
            messages.error(request, "One of them is in use and was not deleted. Try again in a minute.")
        else:
            messages.success(request, "The older backups are deleted.")
        return redirect("backups")
    context = {
        "question": "Delete the older backups?",
        "outcome": f"The one made on {backup.made_at:%d %B at %H:%M} UTC stays. You will not be able to go back to "
        "any time before it. Copies that you have downloaded are not touched.",
        "action": "Delete them",
        "back": reverse("backups"),
    }
    return render(request, "ask_first.html", context)


urlpatterns = [
    path("backups/", backups, name="backups"),
    path("backups/<slug:name>/", download, name="backup"),
    path("backups/<slug:name>/delete-older/", delete_older, name="delete-older-backups"),
]
