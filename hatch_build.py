"""Puts the phones' Python runtime into every wheel and editable install, where npm can fetch it."""

from pathlib import Path
from runpy import run_path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RuntimeHook(BuildHookInterface):
    def initialize(self, version, build_data):
        runtime = run_path(str(Path(self.root, "games", "scoring", "runtime.py")))
        try:
            runtime["fetch"]()
        except runtime["Unavailable"] as error:
            self.app.display_warning(f"Built without the engine for phones, as {error}.")
