"""What import-linter cannot see: a package uses no template, tag, static file or address of one above it."""

import ast
import re
import tomllib
from pathlib import Path

import pytest

from tests.addresses.walk import all_patterns

ROOT = Path(__file__).parents[1]
PACKAGES = ("slamopolis", "games", "replays", "analytics")
SOURCES = [path for name in PACKAGES for path in (ROOT / name).rglob("*") if path.suffix in (".py", ".html", ".js")]
ADDRESS = re.compile(r"""(?:{% url |{% tab "[^"]*" |\b(?:reverse|reverse_lazy|redirect)\(\s*)["']([\w-]+)["']""")
FILE = re.compile(r"""["'](?:\.\./)?([\w/-]+\.(?:html|txt|css|js|svg))["']""")


def orders():
    """Each contract's layers, highest first, as lists of the packages that share a layer."""
    for contract in tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]:
        for prefix in [f"{each}." for each in contract.get("containers", [])] or [""]:
            yield [[prefix + name for name in re.findall(r"[\w.]+", layer)] for layer in contract.get("layers", [])]


ORDERS = list(orders())


def may_use(user, owner):
    def place(module, order):
        places = ((rank, name) for rank, layer in enumerate(order) for name in layer)
        return next((each for each in places if f"{module}.".startswith(f"{each[1]}.")), None)

    pairs = ((place(user, order), place(owner, order)) for order in ORDERS)
    return all(own == other or own[0] < other[0] for own, other in pairs if own and other)


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def owners():
    """The package that each address's name, template, static file and tag library belongs to."""
    found = {each.name: getattr(each.callback, "view_class", each.callback).__module__ for each in all_patterns()}
    for name in PACKAGES:
        for folder in [*(ROOT / name).rglob("templates"), *(ROOT / name).rglob("static")]:
            found |= {path.relative_to(folder).as_posix(): module_of(folder.parent) for path in folder.rglob("*.*")}
        found |= {f"load {path.stem}": module_of(path) for path in (ROOT / name).rglob("templatetags/*.py")}
    return found


def uses(text):
    loaded = [f"load {name}" for names in re.findall(r"{% load (.*?) %}", text) for name in names.split()]
    return {*ADDRESS.findall(text), *FILE.findall(text), *loaded}


def test_no_package_uses_the_templates_tags_or_addresses_of_a_higher_one():
    known = owners()
    used = [(module_of(path), name) for path in SOURCES for name in uses(path.read_text()) if name in known]
    assert len(used) > 300
    assert sorted(f"{user}: {name}" for user, name in used if not may_use(user, known[name])) == []


@pytest.mark.parametrize(
    ("user", "owner", "allowed"),
    [
        ("replays.audit.views", "games.common", True),
        ("games.common", "games.seasons", False),
        ("analytics.pages", "replays.replay.views", False),
    ],
)
def test_the_order_is_read_from_the_import_contracts(user, owner, allowed):
    assert may_use(user, owner) == allowed


def test_no_import_hides_in_a_function():
    """Django allows an app's `ready` no other way to reach its models."""
    hidden = [
        f"{module_of(path)}.{function.name}"
        for path in SOURCES
        if path.suffix == ".py"
        for function in ast.walk(ast.parse(path.read_text()))
        if isinstance(function, ast.FunctionDef) and function.name != "ready"
        if any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(function))
    ]
    assert hidden == []
