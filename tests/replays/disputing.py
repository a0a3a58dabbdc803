"""What the tests of disputes and rulings share."""

from io import BytesIO

from PIL import Image

from games.common import pictures
from games.engine.rules import moves as m
from games.engine.rules.kaps import Kap
from games.engine.rules.record import Record, RecordPlayer
from games.leagues.models import Player
from replays.rulings.preview import preview
from replays.rulings.proposal import Proposal, make_ruling


def jpeg(**options):
    out = BytesIO()
    Image.new("RGB", (240, 160), "teal").save(out, "JPEG", **options)
    return out.getvalue()


PHOTO = pictures.cleaned(BytesIO(jpeg()))

ADAS = [Kap("a1", "Brick", 2, 2), *(Kap(f"a{n}", f"Pebble {n}", 1, 1) for n in range(2, 11))]
BOS = [Kap("b1", "Wall", 3, 4), *(Kap(f"b{n}", f"Twig {n}", 1, 1) for n in range(2, 11))]


def ids(kaps):
    return [kap.id for kap in kaps]


def short_game():
    """One confrontation decides it, in move 11: Bo wins 8 to 4, but would lose if Brick's Attack were 8 and not 2.

    Stored with `club.store`, move n has the step id n + 1.
    """
    moves = [
        *_first_turn("p1", ADAS),
        *_first_turn("p2", BOS),
        m.Attack("p1", "p2", 1, 1),
        m.BattleSlam("p1", ids(ADAS[:2] + BOS[:6])),
        m.Confront(m.AttackerPlay(ids(ADAS[:2])), m.DefenderPlay(ids(BOS[:6]))),
        m.EndAttacks("p1"),
        m.EndTurn("p1"),
        m.EndTurn("p2"),
        m.EndTurn("p1"),
    ]
    players = [RecordPlayer("p1", "Ada"), RecordPlayer("p2", "Bo")]
    return Record(format="slamopolis/1", tube_size=10, players=players, moves=moves)


def _first_turn(player, kaps):
    return [
        m.Slam(player, kaps),
        m.ToArmory(player, 1, ids(kaps[:6])),
        m.ToLine(player, ids(kaps[6:])),
        m.EndTurn(player),
    ]


STRONG_BRICK = m.Slam("p1", [Kap("a1", "Brick", 8, 2), *ADAS[1:]])


def seat(club, who, name):
    """Makes one of the cast the player of that name."""
    club.league.players.filter(account=club.accounts[who]).update(account=None)
    Player.objects.filter(league=club.league, name=name).update(account=club.accounts[who])


def rule(club, game, *edits, settles=()):
    return make_ruling(game, club.request(game, "referee"), edits, "The referee's reason", settles)


def previewed(game, *edits):
    return preview(Proposal(game, game.version, edits))


def result(game):
    return [(each.name, each.rank, each.circle) for each in game.seats.all()]
