"""A call is known by its `Idempotency-Key`. A form is known by its CSRF token, which is new on each page."""

from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import partial, wraps
from hashlib import file_digest
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from cryptography.fernet import Fernet
from django.contrib import messages
from django.db import connection, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from msgspec import json, msgpack

from games.common.idempotency.models import Answer
from games.engine.rejections import Rejected

View = Callable[..., HttpResponseBase]

FORMS_KEPT = timedelta(days=1)
REPEATED = "Idempotent-Replayed"
_running = WeakValueDictionary[str, Any]()


def answer_once(
    request: HttpRequest,
    key: object,
    asked: object,
    run: Callable[[], HttpResponseBase],
    league: int | None,
    expires_at: datetime | None = None,
) -> HttpResponseBase:
    """Only a request that changed something is remembered, so a refused one can be sent again."""
    sender = request.user.pk, request.headers.get("Authorization"), request.path, key
    name, digest = _keyed("key", sender).hex()[:32], _keyed("request", (sender, asked)).hex()[:32]
    # An answer may hold a link or token. It opens only with the sender's own token, which is stored nowhere.
    cipher = Fernet(urlsafe_b64encode(_keyed("response", sender)))
    # The primary key decides between processes. Within one, waiting also saves storing an upload twice.
    with _running.setdefault(name, Lock()):
        if not (first := Answer.objects.filter(pk=name).first()):
            with suppress(_Overtaken):
                return _run(run, Answer(name, digest, league, None, expires_at), cipher)
            first = Answer.objects.get(pk=name)
    if first.request != digest:
        raise Rejected("key_reused", "That idempotency key was already used for a different request.")
    if first.response is None:
        raise Rejected("already_done", "That was done already. Its answer was deleted when a person was erased.")
    status, headers, content = msgpack.decode(cipher.decrypt(bytes(first.response)))
    return HttpResponse(content, status=status, headers=headers | {REPEATED: "true"})


def once_per_form(view: View) -> View:
    """For every page that takes a form. Put it inside the check of who may use the page."""

    @wraps(view)
    def once(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        run = partial(view, request, *args, **kwargs)
        if request.method != "POST" or "csrfmiddlewaretoken" not in request.POST:
            return run()
        # All of it is the key, so that going back to change a form makes a new request.
        key = request.GET.urlencode(), request.POST.urlencode(), list(_digests_of_uploads(request))
        league = request.league.pk if hasattr(request, "league") else None
        response = answer_once(request, key, None, run, league, timezone.now() + FORMS_KEPT)
        if REPEATED in response and "Location" in response:
            messages.info(request, "That was sent twice, and saved once.")
        return response

    once.once_per_form = True  # type: ignore[attr-defined]
    return once


def forget_answers(league: int) -> None:
    """They may hold names. A call's key stays used, or a late retry would bring the name back."""
    Answer.objects.filter(league=league).exclude(expires_at=None).delete()
    Answer.objects.filter(league=league).update(response=None)


class _Overtaken(Exception):
    """Another process answered the same request meanwhile."""


def _run(run: Callable[[], HttpResponseBase], answer: Answer, cipher: Fernet) -> HttpResponseBase:
    try:
        with _transaction() as changes:
            response = run()
            if changes[-1] and isinstance(response, HttpResponse) and response.status_code < 400:
                answer.response = cipher.encrypt(
                    msgpack.encode((response.status_code, dict(response.headers), response.content))
                )
                answer.save(force_insert=True)
                Answer.objects.filter(expires_at__lt=timezone.now()).delete()
                return response
    except Exception:
        if not Answer.objects.filter(pk=answer.pk).exists():
            raise
    else:
        if not Answer.objects.filter(pk=answer.pk).exists():
            return response
    raise _Overtaken


@contextmanager
def _transaction() -> Iterator[list[bool]]:
    """One transaction, which yields a list whose last item says whether it has changed anything.

    SQLite's one write lock is taken only at the first write, so that no move waits while a photo is decoded.
    """
    changes, begin = [False], list[Callable[[], object]]()

    def watch(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        verb = sql.split(None, 1)[0]
        if verb == "BEGIN":
            return begin.append(partial(execute, sql, *rest))
        if verb != "SELECT" and begin:
            begin.pop()()
        if verb == "SAVEPOINT":
            changes.append(False)
        elif verb == "RELEASE":
            kept = changes.pop()
            changes[-1] |= kept
        elif verb != "SELECT":
            changes[-1] = verb != "ROLLBACK"
        return execute(sql, *rest)

    with connection.execute_wrapper(watch), transaction.atomic():
        yield changes


def _digests_of_uploads(request: HttpRequest) -> Iterator[bytes]:
    for _, uploads in request.FILES.lists():
        for upload in uploads:
            yield file_digest(upload.file, "sha256").digest()  # type: ignore[call-overload]
            upload.seek(0)


def _keyed(purpose: str, value: object) -> bytes:
    """With the installation's secret, since a form may hold a password."""
    return salted_hmac(f"idempotency {purpose}", json.encode(value), algorithm="sha256").digest()
