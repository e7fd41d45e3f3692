import type { ServerConfig } from "../../suite/config/config.ts";

/** How MCPMark reaches one service, at the versions that it pins, and what that service's verifiers are given. */
export interface Service {
  server: string;
  config: ServerConfig;
  env: Record<string, string>;
  args?: string[];
}

const fromUser = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, `\${env:${name}}`]));

const DATABASE_URL =
  "postgresql://${env:POSTGRES_USERNAME}:${env:POSTGRES_PASSWORD}@${env:POSTGRES_HOST}:${env:POSTGRES_PORT}/${sandbox_id}";

const BROWSER: ServerConfig = { command: "npx", args: ["-y", "@playwright/mcp@0.0.68", "--headless", "--isolated"] };

export const SERVICES: ReadonlyMap<string, Service> = new Map(
  Object.entries<Service>({
    filesystem: {
      server: "filesystem",
      config: { command: "npx", args: ["-y", "@modelcontextprotocol/server-filesystem@2025.12.18", "${workdir}"] },
      env: { FILESYSTEM_TEST_DIR: "${workdir}" },
    },
    postgres: {
      server: "postgres",
      config: {
        command: "pipx",
        args: ["run", "postgres-mcp==0.3.0", "--access-mode=unrestricted"],
        env: { DATABASE_URI: DATABASE_URL },
      },
      env: {
        ...fromUser("POSTGRES_HOST", "POSTGRES_PORT", "POSTGRES_USERNAME", "POSTGRES_PASSWORD"),
        POSTGRES_DATABASE: "${sandbox_id}",
        DATABASE_URL,
      },
      args: ["${sandbox_id}"],
    },
    notion: {
      server: "notion",
      config: {
        command: "npx",
        args: ["-y", "@notionhq/notion-mcp-server@1.9.1"],
        env: { NOTION_TOKEN: "${env:EVAL_NOTION_API_KEY}" },
      },
      env: fromUser("EVAL_NOTION_API_KEY"),
    },
    github: {
      server: "github",
      config: {
        url: "https://api.githubcopilot.com/mcp/",
        headers: { Authorization: "Bearer ${env:MCP_GITHUB_TOKEN}" },
      },
      env: fromUser("MCP_GITHUB_TOKEN", "GITHUB_EVAL_ORG"),
    },
    playwright: { server: "playwright", config: BROWSER, env: { PLAYWRIGHT_WORK_DIR: "${workdir}" } },
    playwright_webarena: { server: "playwright", config: BROWSER, env: fromUser("WEBARENA_BASE_URL") },
  }),
);
