from games.nights import attendance
from tests.games.nights.evening import Evening
from tests.games.seasons.organiser import Organiser
from tests.support.passes import Phone


def test_a_player_checks_in_and_leaves_through_the_api_and_for_nobody_else(club):
    evening = Evening(Organiser(club), "round_robin", 4)
    evening.come("Ada")
    own, other = Phone(club, "Di"), Phone(club, "Ada")
    assert other.api.post(own.url("api-night-player")).status_code == 403
    assert own.call("post", "api-night-player").status_code == 204
    assert attendance.of(evening.night, own.player).by_pass and own.player.pk in attendance.here(evening.night)
    assert own.api.delete(other.url("api-night-player")).status_code == 403
    assert own.call("delete", "api-night-player").status_code == 204
    assert attendance.here(evening.night) == {other.player.pk}
