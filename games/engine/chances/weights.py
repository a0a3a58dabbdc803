"""Written by `slamopolis fit-chances`."""

FITTED = {
    "banked": 1.17035,
    "banked_late": 1.41284,
    "banked_early": 0.18485,
    "fighting": 1.0826,
    "fighting_late": 0.21873,
    "leftovers": 0.76396,
    "filled": -0.53953,
    "reserves": 1.04052,
    "line": -0.20977,
    "boards": 1.54665,
    "flip_rate": 0.87897,
    "to_move": 0.08818,
    "nothing_left": -0.64362,
}
