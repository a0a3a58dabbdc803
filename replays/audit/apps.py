from django.apps import AppConfig


class Config(AppConfig):
    name = "replays.audit"
    label = "audit_pages"
