"""The subcommands of `slamopolis`, one a module, each with a click `command`."""
