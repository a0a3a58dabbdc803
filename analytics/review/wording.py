"""Chances of winning, in a page's words."""


def percent(chance: float) -> str:
    return f"{chance:.0%}" if not 0 < chance < 0.005 else "less than 1%"


def signed(chance: float) -> str:
    points = round(100 * chance)
    return f"{points:+d}%".replace("-", "−") if points else "0%"
