name: starter
version: 1.0.0
license: MIT

# Replay needs none of these servers. To go live, put git and these on the PATH:
#   npm install -g @modelcontextprotocol/server-filesystem@2026.8.31 @modelcontextprotocol/server-memory@2026.8.31 \
#     @cyanheads/git-mcp-server@2.15.3
servers:
  docs:
    description: The shared drive
    command: mcp-server-filesystem
    args: ["${workdir}/docs"]
    tags: [files]
  archive:
    description: Old documents and signed contracts
    command: mcp-server-filesystem
    args: ["${workdir}/archive"]
    tags: [files]
  memory:
    description: What the team knows about people, suppliers and customers
    command: mcp-server-memory
    env: { MEMORY_FILE_PATH: "${workdir}/memory.jsonl" }
    tags: [knowledge]
  git:
    description: The web shop's repository
    command: git-mcp-server
    cwd: "${workdir}/shop"
    env:
      GIT_BASE_DIR: "${workdir}/shop"
      HOME: "${workdir}" # keeps your own git settings out of the answers
      LOGS_DIR: "${workdir}/logs"
      MCP_TRANSPORT_TYPE: stdio
      MCP_LOG_LEVEL: error
      GIT_SIGN_COMMITS: "false"
      GIT_AUTHOR_NAME: Larkspur Assistant
      GIT_AUTHOR_EMAIL: assistant@larkspur.example
      GIT_AUTHOR_DATE: 2026-10-01T09:00:00Z
      GIT_COMMITTER_NAME: Larkspur Assistant
      GIT_COMMITTER_EMAIL: assistant@larkspur.example
      GIT_COMMITTER_DATE: 2026-10-01T09:00:00Z
    tags: [code]

sandbox:
  copy: world
  setup: [node, seed-shop.mjs, "${workdir}"]
  ignore: [logs] # the git server's own
  # With the servers installed, this runs them for real in every mode:
  # local: [docs, archive, memory, git]

unrecorded_writes: assume

tools:
  docs.read_file: { same_as: read_text_file }
  archive.read_file: { same_as: read_text_file }
  # These say that they write, but only list unless they are given another mode.
  git.git_branch: { effect: { read_if: { mode: { regex: "^(list|show-current)$" } } } }
  git.git_tag: { effect: { read_if: { mode: { equals: list } } } }
  # Their hints say that they read, but an agent that lists no tools leaves no hints in its log.
  memory.open_nodes: { effect: read }
  git.git_log: { effect: read }
  git.git_blame: { effect: read }
  git.git_reflog: { effect: read }
