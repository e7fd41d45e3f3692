import os
import signal
import socket
import subprocess
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from pytest_reprise._command import find_command

NOTE_ADDRESS = """
import os, pathlib

def note(take):
    pathlib.Path(f"address-{os.getpid()}").write_text(take.mcp_url)
"""


def listening(project):
    """For each daemon whose address a test noted, whether it is still there."""

    def answers(file):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", urlsplit(file.read_text()).port)) == 0

    return [answers(file) for file in project.path.glob("address-*")]


def test_a_failure_prints_what_check_prints(project):
    project.makepyfile("""
        import asyncio, os, pytest
        from agent import agent
        from pytest_reprise import RepriseError

        def test_sync(reprise, monkeypatch):
            take = reprise.take("note")
            answer = asyncio.run(agent(take))
            monkeypatch.setenv("http_proxy", "not a proxy")
            assert take.check(answer).verdict == "pass"
            assert take.assert_passes(answer).json["task_id"] == "note"
            with pytest.raises(RepriseError, match="another answer"):
                take.check("Something else.")

        async def test_wrong(reprise):
            take = reprise.take("note", name="a/b #1")
            take.assert_passes(await agent(take, "41"))

        def test_mistakes(reprise):
            with pytest.raises(RepriseError, match='Did you mean "note"'):
                reprise.take("noet")
            take = reprise.take("note")
            assert list(take.config["mcpServers"]) == ["fs"]
            pending = agent(take)
            with pytest.raises(TypeError, match="Await the agent"):
                take.check(pending)
            pending.close()
            assert not take.check()

        left = []

        def test_leaves_a_take_open(reprise):
            left.append(reprise.take("note").workdir)
            assert os.path.isdir(left[0])

        def test_it_was_ended():
            assert not os.path.exists(left[0])
    """)
    result = project.runpytest_subprocess("--reprise-log", "log.cassette")
    result.assert_outcomes(passed=4, failed=1)
    check = [*find_command(), "check", "log.cassette", "--task", "my suite", "--take", "a/b #1"]
    printed = subprocess.run(check, capture_output=True, text=True).stdout.splitlines()
    assert "written" in printed[1]
    for line in printed:
        assert line.strip() in result.stdout.str()


@pytest.mark.parametrize("mode", ["replay", "live"])
def test_each_worker_has_a_daemon_and_leaves_none(project, mode):
    project.makepyfile(address=NOTE_ADDRESS)
    project.makepyfile("""
        import asyncio, pytest
        from address import note
        from agent import agent

        @pytest.mark.parametrize("turn", range(2))
        async def test_side_by_side(reprise, turn):
            right, wrong = reprise.take("note"), reprise.take("note")
            note(right)
            await asyncio.gather(agent(right), agent(wrong, "41"))
            assert [right.check().verdict, wrong.check().verdict] == ["pass", "fail"]
    """)
    result = project.runpytest_subprocess("-n", "2", "--reprise-mode", mode, "--reprise-log", "log.cassette")
    result.assert_outcomes(passed=2)
    assert listening(project) == [False, False]


def test_a_killed_pytest_leaves_no_daemon(project):
    project.makepyfile(address=NOTE_ADDRESS)
    project.makepyfile("""
        import os, signal
        from address import note

        def test_killed(reprise):
            note(reprise.take("note"))
            os.kill(os.getpid(), signal.SIGKILL)
    """)
    assert project.runpytest_subprocess().ret == -signal.SIGKILL
    deadline = time.monotonic() + 30
    while any(listening(project)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert listening(project) == [False]


@pytest.mark.parametrize(
    ("command", "arguments", "message"),
    [
        (None, ["--reprise-suite", "nowhere"], "*nowhere*does not exist*"),
        (None, ["-o", "reprise_suite="], "*Give --reprise-suite*"),
        ("./no-such-program", [], "*Cannot start ./no-such-program*"),
        ("node 'unclosed", [], "*REPRISE_COMMAND cannot be split*"),
    ],
)
def test_a_broken_set_up_is_an_error_of_the_tests_that_need_it(project, monkeypatch, command, arguments, message):
    if command:
        monkeypatch.setenv("REPRISE_COMMAND", command)
    project.makepyfile("def test_agent(reprise): pass\ndef test_other(): pass")
    result = project.runpytest("-p", "pytest_reprise", *arguments)
    result.assert_outcomes(passed=1, errors=1)
    result.stdout.fnmatch_lines([message])


def test_the_projects_own_command_comes_before_the_path(tmp_path, monkeypatch):
    def program(path: Path):
        path.parent.mkdir(parents=True)
        path.touch(0o755)
        return [str(path)]

    monkeypatch.delenv("REPRISE_COMMAND", raising=False)
    monkeypatch.setenv("PATH", os.fspath(tmp_path / "bin"))
    on_path = program(tmp_path / "bin/reprise")
    own = program(tmp_path / "project/node_modules/.bin/reprise")
    assert [find_command(tmp_path / "project/tests"), find_command(tmp_path)] == [own, on_path]
