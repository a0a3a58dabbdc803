"""Verifies a stored game as `slamopolis verify` does a file, and then everything that was made from its log."""

from collections.abc import Callable
from dataclasses import dataclass, field

from games.engine.log.errors import Unreadable, VerificationFailed
from games.engine.log.history import History, Watcher, cited_seals
from games.engine.log.line import Line, Walk
from games.engine.log.logfile import SealedText, check_seals
from games.engine.log.receipt import check_extends, read_receipt
from games.store.log import repository
from games.store.log.files import body_of, texts_of
from games.store.log.models import Game
from games.store.projector import rebuild
from replays.receipts.models import SignOff


@dataclass
class Verification:
    """`history` holds the entries that are sound, which are all of `rows` unless the first fault says otherwise."""

    rows: list[repository.Row]
    texts: dict[str, SealedText]
    sign_offs: list[SignOff]
    history: History
    faults: list[VerificationFailed] = field(default_factory=list)


def verify_game(
    game: Game,
    watch: Watcher | None = None,
    sign_offs: list[SignOff] | None = None,
    sound: Verification | None = None,
    walker: Callable[[Line], Walk] = Walk,
) -> Verification:
    """`sign_offs` are the game's, if they have been read already. `walker` folds a sound log for its projections.

    `sound` is an earlier one of this game that found no fault. Its history serves again, unwatched, if every stored
    byte of the log is still the same.
    """
    if sign_offs is None:  # before the rows, so that none is newer than they are
        sign_offs = list(game.sign_offs.select_related("player__merged_into").order_by("entries", "seat"))
    found = Verification(repository.rows(game), texts_of(game), sign_offs, History(watch))
    try:
        if sound and (sound.rows, sound.texts) == (found.rows, found.texts) and game.version <= len(found.rows):
            found.history = sound.history
        else:
            _check_log(game, found)
    except VerificationFailed as fault:
        found.faults.append(fault)
        return found
    found.faults += filter(None, (_receipt_fault(each, found.history) for each in sign_offs))
    texts = {digest: sealed.text for digest, sealed in found.texts.items()}
    if wrong := rebuild.differences_from(game, (found.history.entries, found.history.hashes[-1], texts), walker):
        found.faults.append(VerificationFailed(f"what is stored of it is not what its log gives ({', '.join(wrong)})"))
    return found


def _check_log(game: Game, found: Verification) -> None:
    if not found.rows:
        raise VerificationFailed("it is missing", 1)
    for row in found.rows:
        entry = found.history.add(body_of(row), row.hash)
        if entry.game != game.uuid or not row.agrees_with(entry):
            raise VerificationFailed("its row in the database does not agree with its content", entry.number)
        if cited := cited_seals(entry):
            check_seals(entry, {digest: found.texts[digest] for digest in cited if digest in found.texts})
    if game.version > len(found.rows):
        raise VerificationFailed(f"it is missing: the game had {game.version} entries", len(found.rows) + 1)


def _receipt_fault(sign_off: SignOff, history: History) -> VerificationFailed | None:
    try:
        receipt = read_receipt(sign_off.receipt.encode())
    except (Unreadable, VerificationFailed):
        return VerificationFailed(f"the stored receipt of player {sign_off.seat + 1} is not as it was signed")
    try:
        check_extends(receipt, history.entries, history.hashes)
    except VerificationFailed as fault:
        return fault
    if (receipt.entries, receipt.seat, receipt.at) != (sign_off.entries, sign_off.seat, sign_off.signed_at):
        return VerificationFailed(f"the sign-off of player {sign_off.seat + 1} does not agree with its receipt")
    return None
