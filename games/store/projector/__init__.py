"""Folds the log into what pages read. Everything here is disposable: `rebuild` makes it again."""
