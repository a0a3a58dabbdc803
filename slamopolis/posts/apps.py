from importlib import import_module

from django.apps import AppConfig


class PostsConfig(AppConfig):
    name = "slamopolis.posts"

    def ready(self) -> None:
        import_module("slamopolis.posts.posting")  # it receives signals
