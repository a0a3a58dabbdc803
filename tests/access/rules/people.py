from tests.access.walk import Rule

MERE_MEMBERS = ("player", "scorekeeper", "referee")

RULES = {
    "sign-in": Rule(get="visitor", post="visitor"),
    "sign-out": Rule(post="visitor"),
    # Accounts exist in the walk's world, so this link is spent for everyone.
    "first-account": Rule(get="nobody", post="nobody", arguments=lambda world: {"secret": "spent"}),
    "new-league": Rule(get="outsider", post="outsider", besides=MERE_MEMBERS),
    "manage": Rule(get="organiser", post="organiser"),
    "archive-league": Rule(post="organiser"),
    "unarchive-league": Rule(post="organiser"),
}
