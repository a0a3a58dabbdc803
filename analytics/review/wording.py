"""Chances of winning, in a page's words."""


def wins(loss: float) -> str:
    """Not a percentage: the better move's chance is not shown, so this may be more than the chance that is."""
    return f"{round(100 * loss)} wins in 100"
