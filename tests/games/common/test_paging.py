from base64 import b64encode

import pytest
from django.db import connection
from django.http import Http404
from django.test.utils import CaptureQueriesContext

from games.common.models import Job
from games.common.paging import page_of


@pytest.fixture
def rows(db):
    Job.objects.bulk_create(
        Job(kind="ab"[number % 2], key="", priority=number // 9, since=0, due=0) for number in range(23)
    )
    return Job.objects.all()


@pytest.mark.parametrize("ordering", [("priority",), ("-priority", "-id"), ("-priority", "kind"), ("key", "id")])
def test_pages_hold_each_row_once_in_either_direction_and_skip_none_by_counting(rf, rows, ordering):
    def follow(link, way):
        while link:
            page = page_of(rf.get(link), rows, *ordering, size=4)
            yield page
            link = getattr(page, way)

    with CaptureQueriesContext(connection) as queries:
        pages = list(follow("/", "next"))
    assert [row for page in pages for row in page.items] == list(rows.order_by(*ordering, "id"))
    assert list(follow(pages[-1].previous, "previous")) == pages[-2::-1]
    assert not any("OFFSET" in query["sql"] for query in queries)


@pytest.mark.parametrize("cursor", [b"p=1", b"p=x&p=1", b"p=1&p=2&p=3", b"o=5", b"\xff"])
def test_a_cursor_that_no_page_gave_is_not_found(rf, rows, cursor):
    with pytest.raises(Http404):
        page_of(rf.get("/", {"cursor": b64encode(cursor).decode()}), rows, "priority")
