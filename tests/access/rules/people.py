from tests.access.walk import Rule

RULES = {
    "sign-in": Rule(get="visitor", post="visitor"),
    "sign-out": Rule(post="visitor"),
    # Accounts exist in the walk's world, so this link is spent for everyone.
    "first-account": Rule(get="nobody", post="nobody", arguments=lambda world: {"secret": "spent"}),
}
