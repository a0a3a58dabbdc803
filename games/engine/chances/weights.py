"""Written by `slamopolis fit-chances`."""

FITTED = {
    "lead": 0.95379,
    "lead_late": -2.53923,
    "lead_early": -0.75346,
    "lead_near": 1.03271,
    "lead_tubes_empty": -0.14937,
    "lead_kaps_held_back": 0.50428,
    "lead_large_fights": -0.57528,
    "fighting": 1.22978,
    "confronting": 1.22577,
    "leftovers": 0.42293,
    "sure_leftovers": 1.36178,
    "line_in_battle": 0.58941,
    "room": 0.66025,
    "reserves": 0.71557,
    "battles": 2.74125,
    "boards": 0.47519,
    "flip_rate": 0.12466,
}
