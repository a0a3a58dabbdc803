#!/usr/bin/env python
"""Django's own commands, and all of `slamopolis`'s. `check` is Django's unless it is given a record."""

import os
import sys

from django.core.management import execute_from_command_line

from slamopolis import cli

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "slamopolis.settings")
    name, *arguments = sys.argv[1:] or [""]
    if name in cli.SUBCOMMANDS and (name != "check" or any(each.endswith("json") for each in arguments)):
        cli.main()
    execute_from_command_line()
