"""Chances of winning, in a page's words."""

# The least size of each, in chance of winning.
_SIZES = {0.3: " a lot", 0.1: "", 0.02: " a little"}


def wins(loss: float) -> str:
    """Not a percentage: the better move's chance is not shown, so this may be more than the chance that is."""
    return f"{round(100 * loss)} wins in 100"


def effect(chance: float) -> str:
    """For a sum over a game. That may pass 1, so it is not given as a figure."""
    size = next((words for least, words in _SIZES.items() if abs(chance) >= least), None)
    return "no difference" if size is None else ("helped" if chance > 0 else "hurt") + size
