from games.bots.simulate import simulate

STATISTICS, PRACTICE = "Ratings, form", "Learn the game"


def test_the_overview_leads_to_the_latest_replay_the_statistics_and_the_practice_table(club):
    client = club.client("player")
    empty = client.get("/leagues/club/").text
    assert PRACTICE in empty and STATISTICS not in empty and "Replay the latest" not in empty

    _, latest = (club.store(simulate(seed, tube_size=20)) for seed in (1, 2))
    club.start()
    full = client.get("/leagues/club/").text
    assert f'href="{latest.get_absolute_url()}?move=0"' in full and PRACTICE in full and STATISTICS in full
