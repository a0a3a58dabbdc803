"""Written by `slamopolis fit-chances`."""

FITTED = {
    "lead": 1.17431,
    "lead_late": -3.16478,
    "lead_early": -1.22314,
    "lead_near": 1.04985,
    "lead_tubes_empty": -0.13558,
    "lead_kaps_held_back": 0.45908,
    "lead_large_fights": -0.56938,
    "fighting": 1.19898,
    "confronting": 1.21019,
    "leftovers": 0.41162,
    "sure_leftovers": 1.34470,
    "line_in_battle": 0.44639,
    "room": 0.79379,
    "reserves": 1.03996,
    "boards": 1.38284,
    "flip_rate": 0.12119,
    "nothing_left": -0.37123,
}
