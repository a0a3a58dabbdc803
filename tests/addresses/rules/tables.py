from tests.addresses.walk import Rule

RULES = {"api-table": Rule(get="player", arguments=lambda world: {"table": "confrontations"}, page=False)}
