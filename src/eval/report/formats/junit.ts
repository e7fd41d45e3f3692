import { type AgentResults, statusesOf, type TaskResults } from "../results.ts";
import { round, sum } from "../statistics.ts";

type Problem = "failure" | "error" | "skipped";

/** A suite for each agent and a case for each task, which passes only if every attempt does. */
export function asJunit(agents: readonly AgentResults[]): string {
  const suites = agents.map(({ agent, tasks, notices }) => {
    const body = tasks.map((task) => testCase(agent, task));
    if (notices.length > 0) body.push(`    <system-err>${escaped(notices.join("\n"))}</system-err>\n`);
    return `  <testsuite name="${escaped(agent)}" ${totals(tasks)}>\n${body.join("")}  </testsuite>\n`;
  });
  const all = totals(agents.flatMap(({ tasks }) => tasks));
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="reprise" ${all}>\n${suites.join("")}</testsuites>\n`;
}

/** A gap in the cassette is not the agent's failure, so it is no failure here. */
function problemOf(task: TaskResults): Problem | undefined {
  const statuses = statusesOf(task);
  if (statuses.includes("fail")) return "failure";
  if (statuses.includes("error") || statuses.includes("missing")) return "error";
  return statuses.includes("inconclusive") ? "skipped" : undefined;
}

function testCase(agent: string, task: TaskResults): string {
  const open = `    <testcase classname="${escaped(agent)}" name="${escaped(task.id)}" time="${secondsOf([task])}"`;
  const problem = problemOf(task);
  if (!problem) return `${open}/>\n`;
  const lines = task.attempts.map(
    ({ status, reason }, index) => `attempt ${index + 1}: ${status}${reason ? `: ${reason}` : ""}`,
  );
  const message = escaped(statusesOf(task).join(", "));
  return `${open}>\n      <${problem} message="${message}">${escaped(lines.join("\n"))}</${problem}>\n    </testcase>\n`;
}

function totals(tasks: readonly TaskResults[]): string {
  const problems = tasks.map(problemOf);
  const of = (problem: Problem): number => problems.filter((other) => other === problem).length;
  return `tests="${tasks.length}" failures="${of("failure")}" errors="${of("error")}" skipped="${of("skipped")}" time="${secondsOf(tasks)}"`;
}

function secondsOf(tasks: readonly TaskResults[]): number {
  return round(sum(tasks.flatMap(({ attempts }) => attempts.map(({ seconds }) => seconds ?? 0))), 3);
}

/** XML 1.0 has no way to write most control characters or half a surrogate pair, so they are spelled out. */
function escaped(text: string): string {
  return text
    .replace(
      /(?![\t\n\r])[\p{Cc}\p{Cs}\ufffe\uffff]/gu,
      (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`,
    )
    .replace(/[<>&"\t\n\r]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
