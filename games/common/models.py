from django.db import models


class Job(models.Model):
    """Work to do later: a row of the outbox. Its times are by `steady.now`."""

    kind = models.CharField(max_length=32)
    key = models.CharField(max_length=200)  # what to work on
    group = models.CharField(max_length=32)  # a batch holds jobs of one group, such as a league
    priority = models.SmallIntegerField()
    since = models.FloatField()  # when it was first due
    due = models.FloatField()
    leased_until = models.FloatField(db_default=0)
    attempts = models.IntegerField(db_default=0)
    error = models.TextField(db_default="")

    class Meta:
        indexes = [
            models.Index(fields=["priority", "due", "id"], name="jobs_in_order"),
            models.Index(fields=["group", "priority", "due", "id"], name="jobs_by_group"),
            models.Index(fields=["key", "kind"], name="jobs_by_key"),
        ]
