import { lintSuite } from "../../authoring/lint/lint-suite.ts";
import { plain } from "../../base/plain-text.ts";
import { EXIT } from "../../base/reprise-error.ts";
import { openSource } from "../../suite/pack/open-source.ts";
import { defineCommand } from "../cli/command.ts";
import { paint, print, printJson, warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("suite", { type: "string", demandOption: true, describe: "A suite's folder or a pack" })
      .option("json", { type: "boolean", describe: "Print a JSON line per finding" })
      .example("$0 lint my-suite", ""),

  async run({ suite, json }) {
    const source = await openSource(suite);
    try {
      const { tasks, findings, remarks } = await lintSuite(source.path);
      for (const remark of remarks) warn(remark);
      for (const finding of findings) {
        const { level, code, message, line, task_id } = finding;
        // A pack's folder is gone by the time that anyone reads this.
        const file = finding.file.startsWith(source.path)
          ? suite + finding.file.slice(source.path.length)
          : finding.file;
        const label = paint(level === "error" ? "red" : "yellow", level);
        await (json
          ? printJson({ ...finding, file })
          : print(`${plain(file)}:${line}: ${label}: ${plain(`${task_id}: ${message}`)} [${code}]`));
      }
      const errors = findings.filter(({ level }) => level === "error").length;
      const counts = { task: tasks, error: errors, warning: findings.length - errors };
      if (!json)
        await print(
          Object.entries(counts)
            .map(([noun, count]) => `${count} ${noun}${count === 1 ? "" : "s"}`)
            .join(", "),
        );
      return errors > 0 ? EXIT.failed : EXIT.done;
    } finally {
      source.close();
    }
  },
});
