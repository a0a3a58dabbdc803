import pytest
from django.urls import reverse

from tests.games.seasons.organiser import Organiser


@pytest.fixture
def organiser(club):
    return Organiser(club)


@pytest.fixture
def call(club):
    client = club.api("organiser")

    def send(method, path, body=None, status=None, **headers):
        url = path if "://" in path else f"/api/v1/leagues/club{path}"
        sent = {} if body is None else {"data": body, "content_type": "application/json"}
        answer = getattr(client, method)(url, headers=headers, **sent)
        assert answer.status_code == status if status else answer.status_code < 300, answer.text
        return answer.json() if answer.content else None

    return send


@pytest.fixture
def post(organiser):
    client = organiser.club.client("organiser")

    def send(name, /, *parts, **fields):
        answer = client.post(reverse(name, args=["club", *parts]), fields, follow=True)
        assert answer.status_code == 200
        return answer.text

    return send
