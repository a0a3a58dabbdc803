"""Benchmarks are `bench_*.py`, which `make bench` runs and `make test` does not. They report, and assert no time."""

import pytest
from django.db import connection

_lines = []


@pytest.fixture
def report(request):
    """Adds a line to the summary that ends the run."""
    return lambda line: _lines.append(f"{request.node.name} [{connection.vendor}]: {line}")


def pytest_terminal_summary(terminalreporter):
    for line in _lines:
        terminalreporter.write_line(line)
