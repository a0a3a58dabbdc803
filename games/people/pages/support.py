"""Ways for a page to show a refusal."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest

from games.leagues.models import Account
from games.service.rejections import Rejected


def account_of(request: HttpRequest) -> Account:
    assert isinstance(request.user, Account), "the page must require signing in"
    return request.user


@contextmanager
def refusal_on(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except Rejected as refusal:
        field = str(refusal.details.get("field"))
        form.add_error(field if field in form.fields else None, refusal.message)


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Rejected as refusal:
        messages.error(request, refusal.message)
