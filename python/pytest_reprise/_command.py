import os
import shlex
import shutil
from pathlib import Path

from ._daemon import RepriseError


def find_command(*folders: Path) -> list[str]:
    """The words that start Reprise: from REPRISE_COMMAND, a node_modules at or above one of `folders`, or the PATH."""
    written = os.environ.get("REPRISE_COMMAND", "").strip()
    if written:
        try:
            # A backslash in a Windows path escapes nothing.
            return shlex.split(written.replace("\\", "\\\\") if os.name == "nt" else written)
        except ValueError as error:
            raise RepriseError(f"REPRISE_COMMAND cannot be split into words: {error}.") from None
    projects = [str(above / "node_modules" / ".bin") for folder in folders for above in (folder, *folder.parents)]
    found = shutil.which("reprise", path=os.pathsep.join([*projects, *os.get_exec_path()]))
    if found is None:
        raise RepriseError(
            'There is no "reprise" command in node_modules or on the PATH. '
            "Install the npm package mcp-reprise in this project, or set REPRISE_COMMAND."
        )
    return [found]
