"""The outbox, as the installation's owner sees it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Min
from django.db.models.lookups import GreaterThan
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.common import outbox, steady
from games.common.idempotency.requests import once_per_form
from games.common.models import Job
from games.common.outbox import Priority
from games.people.pages.account import require_owner

MOST_LISTED = 50
LATE_AFTER = 120  # seconds


@login_required
@once_per_form
def jobs(request: HttpRequest) -> HttpResponse:
    require_owner(request)
    now, failed = steady.now(), Job.objects.exclude(error="").order_by("since", "pk")
    if request.method == "POST":
        chosen = request.POST.get("job", "")
        if chosen != "all":
            failed = failed.filter(pk__in=[int(chosen)] if chosen.isdecimal() and len(chosen) < 19 else [])
        retried = failed.update(due=0)
        messages.info(request, "The worker will try again now." if retried else "That is no longer stuck.")
        return redirect("jobs")
    titles = {name: kind.title for name, kind in outbox.KINDS.items()}
    waiting = Job.objects.filter(due__lte=now, error="").values_list("kind").order_by("kind")
    context = {
        "waiting": [
            (titles.get(kind, kind), count, int(now - since) // 60, now - since > LATE_AFTER and not idle)
            for kind, count, since, idle in waiting.annotate(
                count=Count("key", distinct=True), first=Min("since"), idle=GreaterThan(Min("priority"), Priority.LOW)
            )
        ],
        "failed": [(titles.get(job.kind, job.kind), job, max(round(job.due - now), 0)) for job in failed[:MOST_LISTED]],
        "failed_count": failed.count(),
    }
    return render(request, "people/jobs.html", context)
