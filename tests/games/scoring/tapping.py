"""Chooses at random among what a screen offers, as the page would put it together."""


def any_offered(screen, rng, previewed):
    return rng.choice(list(offered(screen, rng, previewed)))


def offered(screen, rng, previewed):
    """One list of moves for each thing on offer, but for conceding and calling time."""
    prompt, ids = screen["prompt"], screen["ids"]
    player = ids[prompt["seat"]]
    yield from (prompt[name]["moves"] for name in ("end", "finish") if name in prompt)
    if slam := prompt.get("slam"):
        yield from (slam[name]["moves"] for name in ("miss", "miss_and_stay") if slam[name])
        flipped = [_any_kap(kap, rng) for kap in slam["ids"][: rng.randint(1, 14)]]
        yield [{"move": "slam", "player": player, "flipped": flipped}]
    for place in prompt["build"]:
        if place["room"]:
            move = {"move": "to_armory", "stack": place["stack"]} if place["stack"] else {"move": "to_line"}
            yield [move | {"player": player, "kaps": place["takes"][: rng.randint(1, place["room"])]}]
    for attack in prompt["attacks"]:
        yield [_attack(screen, attack, rng)]
    if prompt["panel"] == "battle_slam":
        stack = [kap["id"] for side in screen["scene"]["battle"]["sides"] for kap in side["unflipped"]]
        yield [{"move": "battle_slam", "player": player, "flipped": rng.sample(stack, rng.randint(0, len(stack)))}]
    for draft in _drafts(screen, rng):
        preview = previewed(draft)
        assert "refused" not in preview, preview
        yield [preview["move"]]


def _any_kap(kap, rng):
    kind = rng.choice(["character", "character", "action"])
    return {"id": kap, "name": "", "attack": rng.randint(0, 9), "defense": rng.randint(0, 9), "kind": kind}


def _attack(screen, attack, rng):
    move = {"move": "attack"} | ({"board": attack["board"]} if attack["board"] else {})
    for role, seat in ("attacker", attack["attacker"]), ("defender", rng.choice(attack["defenders"])):
        filled = [stack["number"] for stack in screen["scene"]["seats"][seat]["armory"] if stack["filled"]]
        move |= {role: screen["ids"][seat], f"{role}_stack": rng.choice(filled)}
    return move


def _drafts(screen, rng):
    prompt, ids = screen["prompt"], screen["ids"]
    player = ids[prompt["seat"]]
    if buy := prompt.get("buy"):
        yield {"move": "buy_board", "player": player, "board": buy["id"], "points": 3, "pay": []}
    for regrouping in prompt["mercenary"]:
        stacks = [{"stack": 1, "kaps": [kap["id"] for kap in stack]} for stack in regrouping["stacks"]]
        yield {"move": "mercenary", "attacker": player, "defender": ids[regrouping["defender"]], "stacks": stacks}
    if sides := prompt.get("confront"):
        drawn = screen["scene"]["battle"]["sides"]
        plays = {side["role"]: _play(side, shown, rng) for side, shown in zip(sides, drawn, strict=True)}
        yield {"move": "confront"} | plays | screen.get("coach", {}).get("plays", {})


def _play(side, shown, rng):
    play = {"kaps": [kap["id"] for kap in rng.sample(shown["waiting"], rng.randint(1, side["most"]))]}
    if side["bonus"] and rng.random() < 0.5:
        play["board" if side["role"] == "attacker" else "point"] = True
    if side["slammer"] and rng.random() < 0.3:
        play["slammer"] = {"bonus": side["slammer"], "pay": []}
    elif side["actions"] and rng.random() < 0.5:
        play["action"] = rng.choice(side["actions"])
    return play
