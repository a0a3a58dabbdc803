"""Figures that benchmarks and fault tests measure. They are reported at the end of the run, and never asserted."""

import pytest


@pytest.fixture
def report(request):
    return lambda line: request.node.user_properties.append(("report", line))


def pytest_terminal_summary(terminalreporter):
    for outcome in terminalreporter.getreports("passed"):
        for name, line in outcome.user_properties:
            if name == "report":
                terminalreporter.write_line(f"{outcome.head_line}: {line}")
