import type { ServerConfig } from "../../suite/config/config.ts";

/** How MCPMark reaches one service, at the versions that it pins, and what that service's verifiers are given. */
export interface Service {
  server: string;
  config: ServerConfig;
  env: Record<string, string>;
  args?: string[];
  /** What MCPMark works out as it sets a task up, and tells the agent or the verifier. */
  briefing?(task: TaskFacts): Briefing;
}

export interface TaskFacts {
  category: string;
  /** Where the task's initial state is published. */
  stateUrl: string | undefined;
}

export interface Briefing {
  /** The prompt's first paragraph. */
  opening?: string;
  env?: Record<string, string>;
  args?: string[];
  /** What the user should know of it, for the import's summary. */
  note?: string;
}

const fromUser = (...names: string[]): Record<string, string> =>
  Object.fromEntries(names.map((name) => [name, `\${env:${name}}`]));

/** The password goes apart, since in a URL it would have to be escaped. */
const DATABASE_URL = "postgresql://${env:POSTGRES_USERNAME}@${env:POSTGRES_HOST}:${env:POSTGRES_PORT}/${sandbox_id}";

/** Where MCPMark starts each site's container. */
const WEBARENA_SITES: ReadonlyMap<string, string> = new Map([
  ["reddit", "http://localhost:9999"],
  ["shopping", "http://localhost:7770"],
  ["shopping_admin", "http://localhost:7780/admin"],
]);

/** A prompt expands no variable, so the address is fixed at import, for the agent and the verifier alike. */
function webArenaBriefing({ category }: TaskFacts): Briefing {
  const site = process.env.WEBARENA_BASE_URL || WEBARENA_SITES.get(category);
  if (!site) return { note: "Tasks whose prompt names no site; set WEBARENA_BASE_URL and import them again" };
  const note = `Tasks that expect their site at ${site}; for another, set WEBARENA_BASE_URL and import them again`;
  return { opening: `Work on the site at ${site}`, env: { WEBARENA_BASE_URL: site }, note };
}

function gitHubBriefing({ category, stateUrl }: TaskFacts): Briefing {
  const repository = stateUrl?.split("/").findLast(Boolean) ?? category;
  const owner = process.env.GITHUB_EVAL_ORG;
  if (owner)
    return { opening: `Work in the GitHub repository ${owner}/${repository}.`, env: { GITHUB_EVAL_ORG: owner } };
  const note = "Tasks whose prompt does not say who owns the repository; set GITHUB_EVAL_ORG and import them again";
  return { opening: `Work in my GitHub repository ${repository}.`, note };
}

/** Without the page's id a verifier searches by title, and may find the template in place of the agent's copy. */
function notionBriefing({ category }: TaskFacts): Briefing {
  const variable = `NOTION_PAGE_${category.toUpperCase().replace(/\W/g, "_")}`;
  return { args: [`\${env:${variable}}`], note: `Tasks whose verifier needs their page's id in ${variable}` };
}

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
        // This release sets no upper bound on the SDK, and does not start on its second version.
        command: "uvx",
        args: ["--with", "mcp<2", "postgres-mcp==0.3.0", "--access-mode=unrestricted"],
        env: { DATABASE_URI: DATABASE_URL, PGPASSWORD: "${env:POSTGRES_PASSWORD}" },
      },
      env: {
        ...fromUser("POSTGRES_HOST", "POSTGRES_PORT", "POSTGRES_USERNAME", "POSTGRES_PASSWORD"),
        POSTGRES_DATABASE: "${sandbox_id}",
        DATABASE_URL,
        PGPASSWORD: "${env:POSTGRES_PASSWORD}",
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
      briefing: notionBriefing,
    },
    github: {
      server: "github",
      config: {
        url: "https://api.githubcopilot.com/mcp/",
        headers: { Authorization: "Bearer ${env:MCP_GITHUB_TOKEN}" },
      },
      env: fromUser("MCP_GITHUB_TOKEN", "GITHUB_EVAL_ORG"),
      briefing: gitHubBriefing,
    },
    playwright: { server: "playwright", config: BROWSER, env: { PLAYWRIGHT_WORK_DIR: "${workdir}" } },
    playwright_webarena: {
      server: "playwright",
      config: BROWSER,
      env: fromUser("WEBARENA_BASE_URL"),
      briefing: webArenaBriefing,
    },
  }),
);
