import json
import shlex
import subprocess
import sys
import threading
from collections import deque
from concurrent.futures import Future
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import IO, Any, cast
from urllib.parse import urlsplit

_START_SECONDS = 120
# The daemon gives calls in flight 6 seconds, and then its sandboxes are torn down.
_STOP_SECONDS = 60
_LINES_KEPT = 40


class RepriseError(Exception):
    """Reprise could not start, or refused a request. It says nothing about the agent."""


class Daemon:
    """A `reprise serve` process. It stops when its stdin closes, so it cannot outlive a pytest that is killed."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self._command = shlex.join(command)
        try:
            self._process = subprocess.Popen(
                [*command, "--until-eof"],
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
            )
        except OSError as error:
            raise RepriseError(f"Cannot start {self._command}: {error.strerror}.") from None
        self._said: deque[str] = deque(maxlen=_LINES_KEPT)
        self._ready: Future[dict[str, str] | None] = Future()
        self._reader = threading.Thread(target=self._read, name="reprise-output", daemon=True)
        self._reader.start()
        timer = threading.Timer(_START_SECONDS, self.stop)
        timer.start()
        try:
            ready = self._ready.result()
        finally:
            timer.cancel()
        if ready is None:
            self.stop()
            raise RepriseError(f"{self._command} did not start.{self._last_words()}")
        self._address = urlsplit(ready["url"]).netloc
        self._token = ready["token"]

    def post(self, route: str, body: dict[str, str | None]) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        try:
            # Unlike urllib, this ignores HTTP_PROXY, which must not see the token or the loopback address.
            with closing(HTTPConnection(self._address)) as connection:
                connection.request("POST", route, json.dumps(body), headers)
                response = connection.getresponse()
                answer: dict[str, Any] = json.load(response)
        except (OSError, HTTPException) as error:
            raise RepriseError(f"{self._command} no longer answers: {error}.{self._last_words()}") from None
        if response.status != 200:
            raise RepriseError(answer["error"]["message"])
        return answer

    def stop(self) -> None:
        # A wrapper such as npx may not pass the signal on, and a forked child of pytest may hold stdin open.
        cast(IO[str], self._process.stdin).close()
        self._process.terminate()
        self._reader.join(_STOP_SECONDS)
        self._process.kill()
        self._process.wait()

    def _read(self) -> None:
        """Keeps the pipe drained. What the daemon says goes to stderr, where pytest files it under the current test."""
        with cast(IO[str], self._process.stdout) as output:
            for line in output:
                if not self._ready.done() and line.startswith('{"url":'):
                    self._ready.set_result(json.loads(line))
                    continue
                self._said.append(line)
                if self._ready.done():
                    sys.stderr.write(line)
        if not self._ready.done():
            self._ready.set_result(None)

    def _last_words(self) -> str:
        return f" It said:\n{''.join(self._said).rstrip()}" if self._said else ""
