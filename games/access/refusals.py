"""A page shows a refusal where the person is, never as an error page."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest

from games.engine.rejections import Rejected


@contextmanager
def refusal_on(form: BaseForm) -> Iterator[None]:
    try:
        yield
    except Rejected as refusal:
        field = str(refusal.details.get("field"))
        form.add_error(field if field in form.fields else None, refusal.message)


@contextmanager
def refusal_as_message(request: HttpRequest, done: str = "") -> Iterator[None]:
    """Leaves the refusal, or else `done`, as a message for the next page."""
    try:
        yield
    except Rejected as refusal:
        messages.error(request, refusal.message)
    else:
        messages.success(request, done)
