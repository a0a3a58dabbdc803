from slamopolis.backups import rolling
from tests.addresses.walk import Rule


def a_backup(world):
    rolling.folder().mkdir(exist_ok=True)
    for name in "automatic-20260101-120000", "automatic-20260102-120000":
        (rolling.folder() / f"{name}.zip").write_bytes(b"PK")
    return {"name": name}


RULES = {
    "backups": Rule(get="owner", post="owner"),
    "backup": Rule(get="owner", arguments=a_backup, page=False),
    "delete-older-backups": Rule(get="owner", post="owner", arguments=a_backup),
    "resume-sending": Rule(get="owner", post="owner"),
    "lan-address": Rule(get="visitor", page=False),
}
