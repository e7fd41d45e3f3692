export const LAUNCHER = "verifiers/launch.py";

/** Written into each imported suite. Python exits 1 for a missing module, which would count as the agent's failure. */
export const LAUNCHER_TEXT = `"""Runs MCPMark's scripts for Reprise. Exit code 127 means that the set-up is at fault, not the agent.

    launch.py run SCRIPT [ARGUMENT...]
    launch.py create-database NAME (backup FILE | template NAME | script FILE)
    launch.py drop-database NAME
"""
import ast
import importlib.util
import os
import runpy
import subprocess
import sys

sys.dont_write_bytecode = True


def give_up(cause):
    print(cause, file=sys.stderr)
    sys.exit(127)


def lacks(module):
    give_up(f"The Python module {module} is missing. Install it for {sys.executable}.")


def guarded_imports(node, guarded=False):
    """The imports in functions and try blocks, where a script's own handler might report a failed task."""
    if isinstance(node, ast.Try):
        handlers = " ".join(ast.dump(handler) for handler in node.handlers)
        # A handler of ImportError that carries on makes the module optional.
        if ("ImportError" in handlers or "ModuleNotFoundError" in handlers) and "'exit'" not in handlers:
            return
    if guarded and isinstance(node, ast.Import):
        yield from (alias.name.split(".")[0] for alias in node.names)
    if guarded and isinstance(node, ast.ImportFrom) and node.level == 0:
        yield node.module.split(".")[0]
    for child in ast.iter_child_nodes(node):
        yield from guarded_imports(child, guarded or isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Try)))


def run(script, *arguments):
    script = os.path.abspath(script)
    folder = os.path.dirname(script)
    sys.path[:0] = [folder, os.path.dirname(folder)]
    try:
        with open(script, "rb") as file:
            tree = ast.parse(file.read(), script)
    except (OSError, SyntaxError) as error:
        give_up(f"Cannot run {script}: {error}")
    for module in guarded_imports(tree):
        if module not in sys.modules and importlib.util.find_spec(module) is None:
            lacks(module)
    sys.argv = [script, *arguments]
    try:
        runpy.run_path(script, run_name="__main__")
    except ImportError as error:
        lacks(error.name or error)


def postgres(*command):
    names = dict(POSTGRES_HOST="PGHOST", POSTGRES_PORT="PGPORT", POSTGRES_USERNAME="PGUSER", POSTGRES_PASSWORD="PGPASSWORD")
    missing = [name for name in names if name not in os.environ]
    if missing:
        give_up(f"Set {', '.join(missing)} to reach a PostgreSQL server that may be written to.")
    try:
        subprocess.run(command, env={**os.environ, **{names[name]: os.environ[name] for name in names}}, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        give_up(error)


def create_database(name, kind, source):
    postgres("createdb", "--no-password", *(["--template", source] if kind == "template" else []), name)
    if kind == "backup":
        postgres("pg_restore", "--no-password", "--no-owner", "--no-privileges", "--dbname", name, source)
    if kind == "script":
        os.environ["POSTGRES_DATABASE"] = name
        run(source)


def drop_database(name):
    postgres("dropdb", "--no-password", "--if-exists", "--force", name)


{"run": run, "create-database": create_database, "drop-database": drop_database}[sys.argv[1]](*sys.argv[2:])
`;
