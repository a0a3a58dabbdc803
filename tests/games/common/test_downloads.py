import io
from datetime import UTC, datetime

from django.template.loader import render_to_string
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from games.common.downloads import defused, download, restored

ROWS = [["=1+1", -3, datetime(2027, 1, 1, 23, 30, tzinfo=UTC), None]]


def test_a_formula_stays_text_in_csv(rf):
    with timezone.override("Europe/Berlin"):
        response = download(rf.get("/?format=csv"), "table", ["name", "score", "at", "note"], ROWS)
    assert response.content.decode("utf-8-sig") == "name,score,at,note\r\n'=1+1,-3,2027-01-02 00:30:00,\r\n"
    assert response["Content-Disposition"] == 'attachment; filename="table.csv"'


def test_a_formula_stays_text_in_a_workbook(rf):
    response = download(rf.get("/?format=xlsx"), "table", ["name", "score", "at", "note"], ROWS)
    name, score, at, _ = load_workbook(io.BytesIO(response.content)).active[2]
    assert (name.value, name.data_type, score.value, at.value) == ("=1+1", "s", -3, datetime(2027, 1, 1, 23, 30))


@given(st.text("'=+-@ \tab"))
def test_defusing_can_always_be_undone(text):
    assert not defused(text).lstrip().startswith(("=", "+", "-", "@"))
    assert restored(defused(text)) == text


def test_the_links_keep_the_filters(rf):
    html = render_to_string("parts/downloads.html", {"table": "kaps"}, rf.get("/?season=2&cursor=x"))
    assert 'href="?season=2&amp;format=xlsx&amp;table=kaps"' in html
