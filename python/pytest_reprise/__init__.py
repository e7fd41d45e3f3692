"""The pytest plugin of Reprise. The daemon does all the serving and scoring, and this is a client of its routes."""

from collections.abc import Iterator

import pytest

from ._command import find_command
from ._daemon import Daemon, RepriseError
from ._take import Reprise, Take, Verdict

__all__ = ["Reprise", "RepriseError", "Take", "Verdict"]

_SWITCHES = {
    "no-local": "serve the local servers from the cassette too, and start nothing",
    "strict": "miss instead of approximating or assuming",
    "trust": "let a suite that came from a pack run its commands",
}


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("reprise")
    group.addoption("--reprise-suite", metavar="SUITE", help="a suite's folder, a pack or 'starter'")
    group.addoption(
        "--reprise-mode",
        choices=["replay", "extend", "record", "live"],
        default="replay",
        help="what answers the agent (default: replay)",
    )
    group.addoption("--reprise-log", metavar="FILE", help="add each take to this log, for 'reprise view'")
    for name, meaning in _SWITCHES.items():
        group.addoption(f"--reprise-{name}", action="store_true", help=meaning)
    parser.addini("reprise_suite", "the default of --reprise-suite, relative to this file")


@pytest.fixture
def reprise(_reprise_daemon: Daemon) -> Iterator[Reprise]:
    """Opens takes of the suite's tasks. Any that the test leaves open end with it."""
    client = Reprise(_reprise_daemon)
    yield client
    client.close()


@pytest.fixture(scope="session")
def _reprise_daemon(pytestconfig: pytest.Config) -> Iterator[Daemon]:
    """One for the session, or for each worker of pytest-xdist. It starts with the first test that needs it."""
    folder = pytestconfig.invocation_params.dir
    try:
        daemon = Daemon([*find_command(folder, pytestconfig.rootpath), *_serve_arguments(pytestconfig)], folder)
    except RepriseError as error:
        raise pytest.fail.Exception(str(error), pytrace=False) from None
    yield daemon
    daemon.stop()


def _serve_arguments(config: pytest.Config) -> list[str]:
    log = config.getoption("--reprise-log")
    return [
        "serve",
        _suite(config),
        f"--mode={config.getoption('--reprise-mode')}",
        *([f"--log={log}"] if log else []),
        *(f"--{name}" for name in _SWITCHES if config.getoption(f"--reprise-{name}")),
    ]


def _suite(config: pytest.Config) -> str:
    given: str | None = config.getoption("--reprise-suite")
    if given:
        return given
    configured: str = config.getini("reprise_suite")
    if not configured:
        raise RepriseError("The reprise fixture needs a suite. Give --reprise-suite SUITE, or set reprise_suite.")
    path = (config.inipath.parent if config.inipath else config.rootpath) / configured
    return configured if configured == "starter" and not path.exists() else str(path)
