"""The owner's page of backups."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import connection, transaction
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.access.network import asks_for_password
from games.common import restored, steady
from games.common.idempotency.requests import once_per_form
from games.leagues.models import League
from games.people.pages.account import require_owner
from slamopolis.backups import rolling
from slamopolis.backups.rolling import keep_backups
from slamopolis.inbox import mail
from slamopolis.posts import posting

LATE = 600  # seconds
NOT_STARTED = "No worker has started it. Check that “slamopolis worker” and Redis are running."


def summary() -> dict[str, object]:
    """For backups/summary.html."""
    return {"on": rolling.is_on(), "latest": rolling.latest(), "fault": _fault(), "restored": restored.at()}


def _fault() -> str:
    if failed := keep_backups.jobs.exclude(error="").first():
        return failed.error.partition(": ")[2].rstrip(".") + "."
    late = steady.now() - LATE
    return NOT_STARTED if keep_backups.jobs.filter(since__lt=late, due__lt=late, leased_until__lt=late).exists() else ""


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
        "on_postgresql": connection.vendor == "postgresql",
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


@login_required
@once_per_form
def resume_sending(request: HttpRequest) -> HttpResponse:
    require_owner(request)
    if request.method == "POST":
        if restored.at():
            with transaction.atomic():
                posting.start_from_now()
                for league in League.objects.filter(archived=False).values_list("pk", flat=True):
                    mail.queue(league)
            restored.forget()
        messages.success(request, "Chat posts and mail are on again.")
        return redirect("home")
    context = {
        "question": "Is this the real site?",
        "outcome": "Say yes only if the site that the backup came from has stopped for good, or people will hear "
        "everything twice. Chats get the results from now on. Mail tells people what is still waiting for them.",
        "action": "Yes, post and send mail",
        "back": reverse("home"),
    }
    return render(request, "ask_first.html", context)


urlpatterns = [
    path("restored/", resume_sending, name="resume-sending"),
    path("backups/", backups, name="backups"),
    path("backups/<slug:name>/", download, name="backup"),
    path("backups/<slug:name>/delete-older/", delete_older, name="delete-older-backups"),
]
