/** One config in the shape of each agent. Each has a local server "fs", and most a remote one, "api". */
export const CONFIGS = {
  "claude_desktop_config.json": `{
  "globalShortcut": "",
  "mcpServers": {
    "fs": {
      "command": "npx",
      "args": [
        "-y",
        "fs-server"
      ]
    },
    "bare": { "command": "memory-server" }
  }
}`,
  ".claude.json": `{"numStartups":9007199254740993,"mcpServers":{"api":{"type":"http","url":"https://example.com/mcp","headers":{"Authorization":"Bearer \${TOKEN}"}}},"projects":{${JSON.stringify(process.cwd())}:{"mcpServers":{"fs":{"type":"stdio","command":"npx","args":["-y","fs-server"],"env":{}}}},"/elsewhere":{"mcpServers":{"other":{"command":"other","args":[],"env":{}}}}}}`,
  ".cursor/mcp.json": `{
	"mcpServers": {
		"fs": { "command": "npx -y fs-server" },
		"api": { "url": "https:\\/\\/example.com/mcp", "headers": { "Authorization": "Bearer \${env:TOKEN}" } }
	}
}
`,
  ".vscode/mcp.json": `// The team's servers
{
  "inputs": [{ "type": "promptString", "id": "token", "password": true }],
  "servers": {
    /* local */ "fs": {
      "type": "stdio",
      "command": "npx", // from npm
      "args": [
        "-y", // do not ask
        "fs-server",
      ],
      "envFile": "\${workspaceFolder}/.env",
    },
    "api": {
      "url": "https://example.com/mcp", // production
      "type": "http",
      "headers": {
        "Authorization": "Bearer \${input:token}",
      },
    },
  },
}
`,
  ".codex/config.toml": `model = "some-model" # the default

[mcp_servers.fs]
command = 'npx' # from npm
args = [
  "-y", # do not ask
  "fs-server",
]
startup_timeout_sec = 20

[mcp_servers.fs.env]
LEVEL = "debug"

[mcp_servers.api]
url = "https://example.com/mcp" # production
bearer_token_env_var = "TOKEN"

[mcp_servers."docs.site"]
url = "https://example.com/docs"
env_http_headers = { "X-Team" = "TEAM" }

[mcp_servers."docs.site".http_headers]
X-Api-Key = "literal-key-0123456789"

[profiles.fast]
since = 2026-01-01
`,
  "inline.toml": `[mcp_servers]
fs = { command = "npx", args = ["-y", "fs-server"] }
api.url = "https://example.com/mcp"
api.bearer_token_env_var = "TOKEN"
bare.command = 'memory-server'`,
  ".gemini/settings.json": `{
  "mcp": { "excluded": ["off"] },
  "mcpServers": {
    "fs": { "command": "npx", "args": ["-y", "fs-server"], "trust": true },
    "api": { "httpUrl": "https://example.com/mcp", "headers": { "Authorization": "Bearer $TOKEN" }, "timeout": 5000 },
    "off": { "command": "off" }
  }
}
`,
  "opencode.jsonc": `{
  "$schema": "https://opencode.ai/config.json",
  "mcp": {
    "fs": { "type": "local", "command": ["npx", "-y", "fs-server"], "environment": { "KEY": "{env:KEY}" } },
    "api": {
      "type": "remote",
      "url": "https://example.com/mcp",
      "oauth": false,
      "headers": { "Authorization": "Bearer {env:TOKEN}" }
    },
    "off": { "type": "local", "command": ["off"], "enabled": false }
  }
}
`,
  "opencode.json": `{ "mcp": { "servers": { "fs": { "type": "local", "command": ["npx", "-y", "fs-server"] } } } }`,
  "windsurf/mcp_config.json": `{
    "mcpServers": {
        "fs": { "args": ["-y", "fs-server"], "command": "npx" },
        "api": { "serverUrl": "https://example.com/mcp", "headers": { "Authorization": "Bearer \${env:TOKEN}" } }
    }
}`,
  "cline_mcp_settings.json": `{
  "mcpServers": {
    "fs": { "transport": { "type": "stdio", "command": "npx", "args": ["-y", "fs-server"] }, "autoApprove": ["read"] },
    "off": { "type": "sse", "url": "https://example.com/sse", "headers": {}, "disabled": true }
  }
}`,
  "zed/settings.json": `// Zed settings
{
  "theme": "One Dark",
  "context_servers": {
    "fs": { "source": "custom", "command": "npx", "args": ["-y", "fs-server"], "env": null },
    "older": { "command": { "path": "memory-server", "args": [] }, "settings": {} },
    "extension": { "source": "extension", "settings": {} }
  }
}
`,
};
