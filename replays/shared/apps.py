from django.apps import AppConfig


class Config(AppConfig):
    name = "replays.shared"
    label = "audit"  # the label that its table was made under
