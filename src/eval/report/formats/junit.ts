import type { BaselineComparison } from "../baseline.ts";
import { type AgentResults, statusesOf, type TaskResults } from "../results.ts";
import { round, sum } from "../statistics.ts";
import { REGRESSIONS } from "../task-sections.ts";

type Problem = "failure" | "error" | "skipped";

interface Case {
  name: string;
  seconds: number;
  problem?: Problem;
  message: string;
  details: string;
}

/** A suite for each agent and a case for each task, which passes only if every attempt does. */
export function asJunit(agents: readonly AgentResults[], baseline?: readonly BaselineComparison[]): string {
  const suites = agents.map(({ agent, tasks, notices }, index) => {
    const [own, comparison] = [tasks.map(caseOf), baseline?.[index]];
    return { agent, notices, cases: comparison ? gated(own, comparison) : own };
  });
  const body = suites.map(({ agent, notices, cases }) => {
    const lines = cases.map((each) => caseXml(agent, each));
    if (notices.length > 0) lines.push(`    <system-err>${escaped(notices.join("\n"))}</system-err>\n`);
    const totals = `${counts(cases)} skipped="${countOf(cases, "skipped")}" ${time(cases)}`;
    return `  <testsuite name="${escaped(agent)}" ${totals}>\n${lines.join("")}  </testsuite>\n`;
  });
  // Jenkins' schema allows no `skipped` on the root.
  const all = suites.flatMap(({ cases }) => cases);
  const root = `<testsuites name="reprise" ${counts(all)} ${time(all)}>`;
  return `<?xml version="1.0" encoding="UTF-8"?>\n${root}\n${body.join("")}</testsuites>\n`;
}

function caseOf(task: TaskResults): Case {
  const lines = task.attempts.map(
    ({ status, reason }, index) => `attempt ${index + 1}: ${status}${reason ? `: ${reason}` : ""}`,
  );
  return {
    name: task.id,
    seconds: sum(task.attempts.map(({ seconds }) => seconds ?? 0)),
    problem: problemOf(task),
    message: statusesOf(task).join(", "),
    details: lines.join("\n"),
  };
}

/** A gap in the cassette is not the agent's failure, so it is no failure here. */
function problemOf(task: TaskResults): Problem | undefined {
  const statuses = statusesOf(task);
  if (statuses.includes("fail")) return "failure";
  if (statuses.includes("error") || statuses.includes("missing")) return "error";
  return statuses.includes("inconclusive") ? "skipped" : undefined;
}

/** Regressions come first and are the only red cases, so that a CI server agrees with the gate. */
function gated(cases: readonly Case[], comparison: BaselineComparison): Case[] {
  const rest = new Map(cases.map((each) => [each.name, each]));
  const regressions = REGRESSIONS.flatMap(([list, label]) =>
    comparison[list].map(({ task_id, reason }): Case => {
      const own = rest.get(task_id) ?? { name: task_id, seconds: 0, details: "" };
      rest.delete(task_id);
      return { ...own, problem: list === "lost" ? "failure" : "error", message: `${label}: ${reason}` };
    }),
  );
  const added = new Set(comparison.new.map(({ task_id }) => task_id));
  const others = [...rest.values()].map((each): Case => {
    const why = added.has(each.name) ? "New" : "Not solved in the baseline either";
    return each.problem ? { ...each, problem: "skipped", message: `${why}: ${each.message}` } : each;
  });
  return [...regressions, ...others];
}

function caseXml(agent: string, testCase: Case): string {
  const { name, problem, message, details } = testCase;
  const open = `    <testcase classname="${escaped(agent)}" name="${escaped(name)}" ${time([testCase])}`;
  if (!problem) return `${open}/>\n`;
  return `${open}>\n      <${problem} message="${escaped(message)}">${escaped(details)}</${problem}>\n    </testcase>\n`;
}

function counts(cases: readonly Case[]): string {
  return `tests="${cases.length}" failures="${countOf(cases, "failure")}" errors="${countOf(cases, "error")}"`;
}

function countOf(cases: readonly Case[], wanted: Problem): number {
  return cases.filter(({ problem }) => problem === wanted).length;
}

function time(cases: readonly Case[]): string {
  return `time="${round(sum(cases.map(({ seconds }) => seconds)), 3)}"`;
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
