"""Statistics, ratings and dashboards, computed from the log by Celery."""
