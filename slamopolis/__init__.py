"""The shell: settings, addresses, Celery, the command line, and the base template and stylesheet."""
