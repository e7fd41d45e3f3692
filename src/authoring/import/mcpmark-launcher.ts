export const LAUNCHER = "verifiers/launch.py";

/** Written into each imported suite. A verifier exits 1 whatever went wrong, which would count as the agent's failure. */
export const LAUNCHER_TEXT = `"""Runs MCPMark's scripts for Reprise. Exit code 127 means that the set-up is at fault, not the agent.

    launch.py run SCRIPT [ARGUMENT...]
    launch.py create-database NAME (backup FILE | template NAME | script FILE) [alone]
    launch.py drop-database NAME
"""
import ast
import importlib.metadata
import importlib.util
import os
import runpy
import subprocess
import sys
import time

sys.dont_write_bytecode = True

# Later releases speak a version of Notion's API that lacks what the verifiers ask for.
NOTION_CLIENT = "2.4.0"
# Reprise ends a set-up after ten minutes.
TURN_PATIENCE_S = 540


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


def execute(script, *arguments):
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


def run(script, *arguments):
    """A verifier's failure stands only if its service could be asked throughout."""
    service = script.split("/")[1]
    if service == "notion":
        require_notion_client()
    watch = {"postgres": watch_database, "notion": watch_requests, "github": watch_requests}.get(service)
    check = watch(service) if watch else lambda: None
    try:
        execute(script, *arguments)
    except BaseException as ending:
        if getattr(ending, "code", 1) not in (None, 0, 127):
            check()
        raise


def require_notion_client():
    try:
        found = importlib.metadata.version("notion-client")
    except importlib.metadata.PackageNotFoundError:
        found = "none"
    if found != NOTION_CLIENT:
        give_up(f"The verifiers need notion-client=={NOTION_CLIENT}, and {sys.executable} has {found}.")


def watch_database(_):
    def started():
        return query("SELECT pg_postmaster_start_time()", os.environ.get("POSTGRES_DATABASE", "postgres"))

    before = started()
    return lambda: started() == before or give_up("PostgreSQL was restarted while the verifier ran.")


def watch_requests(service):
    module, name = {"notion": ("httpx", "Client"), "github": ("requests", "Session")}[service]
    if importlib.util.find_spec(module) is None:
        lacks(module)
    client = getattr(importlib.import_module(module), name)
    send, troubles = client.send, []

    def watched(*arguments, **options):
        try:
            response = send(*arguments, **options)
        except Exception as error:
            troubles.append(type(error).__name__)
            raise
        # A 404, and most 403s, may be about what the agent made or left out.
        throttled = response.status_code == 403 and "rate limit" in response.text.lower()
        if throttled or response.status_code in (401, 429) or response.status_code >= 500:
            troubles.append(f"HTTP {response.status_code}")
        return response

    client.send = watched
    return lambda: troubles and give_up(f"The verifier could not ask {service}: {troubles[0]}.")


def postgres(*command, check=True):
    names = dict(POSTGRES_HOST="PGHOST", POSTGRES_PORT="PGPORT", POSTGRES_USERNAME="PGUSER", POSTGRES_PASSWORD="PGPASSWORD")
    missing = [name for name in names if name not in os.environ]
    if missing:
        give_up(f"Set {', '.join(missing)} to reach a PostgreSQL server that may be written to.")
    env = {"PGCONNECT_TIMEOUT": "30", **os.environ, **{names[name]: os.environ[name] for name in names}}
    try:
        return subprocess.run(command, env=env, check=check, stdout=subprocess.PIPE, text=True).stdout.strip()
    except OSError as error:
        give_up(error)
    except subprocess.CalledProcessError:
        give_up(f"{command[0]} failed on the PostgreSQL server at {env['PGHOST']}:{env['PGPORT']}.")


def query(sql, database="postgres", check=True):
    return postgres("psql", "--no-password", "-XAtq", "--dbname", database, "--command", sql, check=check)


def await_turn(name):
    """All databases of a server share its roles. The turn is a comment on a database, so it ends when that is dropped."""
    holder = "SELECT datname FROM pg_database WHERE shobj_description(oid, 'pg_database') = 'reprise turn'"
    take = f"""DO $$ BEGIN
        PERFORM pg_advisory_xact_lock(hashtext('reprise turn'));
        IF NOT EXISTS ({holder}) THEN COMMENT ON DATABASE "{name}" IS 'reprise turn'; END IF;
    END $$; {holder}"""
    deadline = time.monotonic() + TURN_PATIENCE_S
    while (other := query(take)) != name:
        if time.monotonic() > deadline:
            give_up(f"Tasks with roles take turns, and the database {other} still has it. Run again with --jobs 1.")
        time.sleep(1)


def create_database(name, kind, source, alone=False):
    postgres("createdb", "--no-password", *(["--template", source] if kind == "template" else []), name)
    if alone:
        await_turn(name)
    if kind == "backup":
        postgres("pg_restore", "--no-password", "--no-owner", "--no-privileges", "--dbname", name, source)
    if kind == "script":
        os.environ["POSTGRES_DATABASE"] = name
        execute(source)


def drop_database(name):
    """The roles that were made for it go first, while it still holds the turn. The next attempt would find its work done."""
    roles = query(f"""SELECT DISTINCT quote_ident(rolname) FROM pg_database base, pg_shdepend, pg_roles role
        WHERE datname = '{name}' AND base.oid IN (dbid, objid) AND refobjid = role.oid AND role.oid > base.oid""")
    for role in roles.splitlines():
        query(f"DROP OWNED BY {role} CASCADE; DROP ROLE {role}", name, check=False)
    postgres("dropdb", "--no-password", "--if-exists", "--force", name)


{"run": run, "create-database": create_database, "drop-database": drop_database}[sys.argv[1]](*sys.argv[2:])
`;
