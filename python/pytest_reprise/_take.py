from dataclasses import dataclass, field
from inspect import isawaitable
from typing import Any, Literal
from urllib.parse import quote

from ._daemon import Daemon, RepriseError


@dataclass(frozen=True)
class Verdict:
    verdict: Literal["pass", "fail", "inconclusive", "error"]
    score: float
    """The share of checkpoints met."""
    assumed: bool
    """It rests on a write that replay acknowledged without a recording."""
    text: str
    """What `reprise check` prints."""
    json: dict[str, Any] = field(repr=False)
    """The whole line of `reprise check --json`."""

    def __bool__(self) -> bool:
        """So that `assert take.check(answer)` cannot pass on a failure."""
        return self.verdict == "pass"

    def __str__(self) -> str:
        return self.text


class Take:
    """One attempt at a task, with its own history, servers and sandbox."""

    def __init__(self, daemon: Daemon, opened: dict[str, Any]) -> None:
        self.name: str = opened["take"]
        self.prompt: str = opened.get("prompt") or ""
        """The task's prompt, as `reprise run` would give it."""
        self.mcp_url: str = f"{opened['url']}/mcp"
        """All the servers as one Streamable HTTP endpoint, with tools named SERVER__TOOL."""
        self.config: dict[str, Any] = opened["config"]
        """`mcpServers` JSON, with an endpoint for each server."""
        self.workdir: str | None = opened.get("workdir")
        """The folder that `${workdir}` stands for."""
        self._daemon = daemon
        self._ending: tuple[str | None, dict[str, Any]] | None = None

    def check(self, answer: str | None = None) -> Verdict:
        """Ends the take and scores it. `answer` is the agent's final message."""
        __tracebackhide__ = True
        if answer is not None and not isinstance(answer, str):
            hint = " Await the agent first." if isawaitable(answer) else ""
            raise TypeError(f"The answer must be the text of the final message, not {type(answer).__name__}.{hint}")
        scored, line = self._end(answer)
        if scored != answer:
            raise RepriseError(f'Take "{self.name}" has ended with another answer. Open a new one.')
        fields = {name: value for name, value in line.items() if name != "text"}
        return Verdict(line["verdict"], line["score"], line.get("assumed", False), line["text"], fields)

    def assert_passes(self, answer: str | None = None) -> Verdict:
        """Like `check`, and fails the test on any verdict but `pass`."""
        __tracebackhide__ = True
        verdict = self.check(answer)
        if not verdict:
            raise AssertionError(verdict.text)
        return verdict

    def close(self) -> None:
        """Ends the take, if it is still open, and frees its sandbox."""
        self._end(None)

    def _end(self, answer: str | None) -> tuple[str | None, dict[str, Any]]:
        if self._ending is None:
            route = f"/takes/{quote(self.name, safe='')}/end?text"
            self._ending = (answer, self._daemon.post(route, {"answer": answer}))
        return self._ending


class Reprise:
    """What the `reprise` fixture gives a test."""

    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self._takes: list[Take] = []

    def take(self, task_id: str, *, name: str | None = None) -> Take:
        """Opens a take of one of the suite's tasks. `name` is what the log calls it."""
        __tracebackhide__ = True
        take = Take(self._daemon, self._daemon.post("/takes", {"task_id": task_id, "name": name}))
        self._takes.append(take)
        return take

    def close(self) -> None:
        while self._takes:
            self._takes.pop().close()
