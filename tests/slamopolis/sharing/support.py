from urllib.parse import urlsplit


def share(club, kind, key=""):
    answer = club.client("organiser").post(
        "/api/v1/leagues/club/shares/", {"kind": kind, "key": str(key)}, "application/json"
    )
    assert answer.status_code == 201, answer.text
    return answer.json() | {"path": urlsplit(answer.json()["url"]).path}


def change(league, **settings):
    vars(league).update(settings)
    league.save()
