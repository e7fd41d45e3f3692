import json
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FILESYSTEM_SERVER = ROOT / "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"

TASK = {
    "task_id": "note",
    "prompt": "Write 42 into ${workdir}/note.txt",
    "checkpoints": [
        {"checkpoint_id": "written", "kind": "change", "target": "file:note.txt", "after": {"contains_all": [42]}}
    ],
    "nothing_else": True,
}

AGENT = """
from mcp import Client

async def agent(take, content="42"):
    async with Client(take.mcp_url) as client:
        await client.call_tool("fs__write_file", {"path": take.prompt.split()[-1], "content": content})
    return "Done."
"""


@pytest.fixture
def project(pytester, monkeypatch):
    """A user's project: a suite on the real filesystem server, and a scripted agent on the official client."""
    monkeypatch.setenv("REPRISE_COMMAND", shlex.join(["node", str(ROOT / "bin/reprise.js")]))
    suite = pytester.mkdir("my suite")
    (suite / "tasks").mkdir()
    (suite / "tasks/note.json").write_text(json.dumps(TASK))
    servers = {"fs": {"command": "node", "args": [str(FILESYSTEM_SERVER), "${workdir}"]}}
    (suite / "reprise.yaml").write_text(json.dumps({"servers": servers, "sandbox": {"local": ["fs"]}}))
    pytester.makeini("""
        [pytest]
        reprise_suite = my suite
        asyncio_mode = auto
        asyncio_default_fixture_loop_scope = function
    """)
    pytester.makepyfile(agent=AGENT)
    return pytester
