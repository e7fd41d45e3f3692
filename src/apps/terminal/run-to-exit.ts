import { EXIT, hasCode, RepriseError } from "../../base/reprise-error.ts";
import { warn } from "./terminal.ts";

/** Runs a command and sets the exit code. A user's own mistake shows no stack trace. */
export async function runToExit(command: () => Promise<number>): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error) => {
      // A reader such as `head` has seen enough. The command goes on to close its files.
      if (!hasCode(error, "EPIPE", "ECONNRESET", "ERR_STREAM_DESTROYED")) throw error;
    });
  }

  try {
    process.exitCode = await command();
  } catch (error) {
    if (error instanceof RepriseError) warn(error.message);
    else if (error instanceof Error && "syscall" in error) warn(error.message);
    else warn(`This is a fault in Reprise; please report it.\n${error instanceof Error ? error.stack : error}`);
    process.exitCode =
      error instanceof RepriseError
        ? error.exitCode
        : hasCode(error, "ENOENT", "EISDIR", "ENOTDIR", "EACCES")
          ? EXIT.usage
          : EXIT.setup;
  }
}
