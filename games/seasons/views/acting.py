"""What the pages' buttons and forms have in common: a refusal is shown, never an error page."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from games.service.rejections import Rejected


@contextmanager
def telling(request: HttpRequest, done: str = "") -> Iterator[None]:
    try:
        yield
    except Rejected as rejection:
        messages.error(request, rejection.message)
    else:
        messages.success(request, done)


@contextmanager
def refusal_on(form: forms.BaseForm) -> Iterator[None]:
    try:
        yield
    except Rejected as rejection:
        form.add_error(None, rejection.message)


def posted_id(request: HttpRequest, name: str) -> UUID:
    try:
        return UUID(request.POST.get(name, ""))
    except ValueError:
        raise Rejected("nothing_chosen", "Nothing was chosen, so nothing has changed.") from None


def toss_winner(request: HttpRequest) -> UUID | None:
    return posted_id(request, "first") if request.POST.get("first") else None
