import re

from django.core.management import call_command


def test_the_schema_is_valid_and_made_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/games/{game}/moves/" in (tmp_path / "schema.yaml").read_text()


def test_the_reference_lists_every_call_and_needs_nothing_from_elsewhere(client, db):
    page, paths = client.get("/api/v1/docs/").text, client.get("/api/v1/schema/").json()["paths"]
    assert [path for path in paths if f"<code>{path.removeprefix('/api/v1')}</code>" not in page] == []
    assert {target for target in re.findall(r'href="#([^"]+)"', page) if f'id="{target}"' not in page} == set()
    assert not re.search(r'(src|href)="(https?:)?//', page)


def test_the_reference_sets_code_as_code_and_explains_parameters(client, db):
    page = client.get("/api/v1/docs/").text
    assert "`" not in page and "after <code>move</code> moves" in page
    assert "Send the same one again to retry safely." in page
