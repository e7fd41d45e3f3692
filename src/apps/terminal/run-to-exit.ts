import { causeOf } from "../../base/files/file-error.ts";
import { EXIT, hasCode, RepriseError } from "../../base/reprise-error.ts";
import { warn } from "./terminal.ts";

/** Runs a command and sets the exit code. A user's own mistake shows no stack trace. */
export async function runToExit(command: () => Promise<number>): Promise<void> {
  let outputLost = false;
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      // A reader such as `head` has seen enough. The command goes on to close its files.
      if (hasCode(error, "EPIPE", "ECONNRESET", "ERR_STREAM_DESTROYED")) return;
      if (!hasCode(error, "ENOSPC", "EDQUOT", "EFBIG")) throw error;
      if (stream === process.stdout && !outputLost) warn(`Cannot write the output: ${causeOf(error)}.`);
      outputLost = true;
      process.exitCode = EXIT.setup;
    });
  }

  try {
    const code = await command();
    process.exitCode = outputLost ? EXIT.setup : code;
  } catch (error) {
    if (error instanceof RepriseError) warn(error.message);
    else if (error instanceof Error && "syscall" in error) warn(explained(error));
    else warn(`This is a fault in Reprise; please report it.\n${error instanceof Error ? error.stack : error}`);
    process.exitCode =
      error instanceof RepriseError
        ? error.exitCode
        : hasCode(error, "ENOENT", "EISDIR", "ENOTDIR", "EACCES")
          ? EXIT.usage
          : EXIT.setup;
  }
}

/** A failed write names no file, and its code alone says little. */
function explained(error: Error): string {
  return hasCode(error, "ENOSPC", "EDQUOT", "EFBIG") ? `Cannot write a file: ${causeOf(error)}.` : error.message;
}
