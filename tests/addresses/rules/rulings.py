from tests.addresses.walk import Rule

RULES = {
    "new-ruling": Rule(get="referee"),
    "ruling-move": Rule(get="referee", post="referee"),
    "ruling-which-kap": Rule(get="referee", post="referee"),
    "ruling-kap": Rule(get="referee", post="referee", query="kap=k1"),
    "ruling-setup": Rule(get="referee", post="referee"),
    "ruling-edit": Rule(post="referee", page=False),
    "ruling-preview": Rule(get="referee", post="referee"),
    "ruling-award": Rule(get="referee", post="referee"),
    "ruling-stand": Rule(get="referee", post="referee"),
    "compare": Rule(get="player"),
    "api-rulings": Rule(get="player", post="referee", page=False),
    "api-ruling-preview": Rule(post="referee", page=False),
    "api-steps": Rule(get="player", page=False),
}
