"""Written by `slamopolis fit-chances`."""

FITTED = {
    "lead": 1.12022,
    "lead_late": -3.18513,
    "lead_early": -1.21641,
    "lead_near": 1.04958,
    "lead_tubes_empty": -0.13294,
    "lead_kaps_held_back": 0.46644,
    "lead_large_fights": -0.49023,
    "fighting": 1.19407,
    "confronting": 1.21360,
    "leftovers": 0.41639,
    "sure_leftovers": 1.34470,
    "line_in_battle": 0.44122,
    "room": 0.80765,
    "reserves": 1.03895,
    "boards": 1.37958,
    "flip_rate": 0.48070,
    "nothing_left": -0.37456,
}
