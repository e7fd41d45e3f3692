import type { JsonObject } from "../../base/json/json.ts";
import { RepriseError } from "../../base/reprise-error.ts";
import { streamJsonRows } from "../../base/table/stream-json-rows.ts";
import { lineSchema, TEXT_HEADER } from "../../cassette/cassette-text.ts";
import { Restorer } from "../../cassette/contents.ts";
import { conform } from "./suite-builder.ts";
import { BadRow, type Summary } from "./summary.ts";

/** Builds a cassette from its text form. Resolves to the names of its servers. */
export async function importJsonl(file: string, cassette: string, summary: Summary): Promise<string[]> {
  const restorer = new Restorer(cassette, (problem) => new BadRow(`${problem}.`));
  try {
    let started = false;
    for await (const row of streamJsonRows(file)) {
      const place = { file, line: row.line };
      if (!started) checkHeader(file, "cells" in row ? row.cells : {});
      else if ("message" in row) summary.skip(place, row.message);
      else {
        summary.attempt(place, () => {
          const item = conform(place, row.cells, lineSchema);
          restorer.add(item);
          if ("take" in item) summary.takes++;
        });
      }
      started = true;
    }
    restorer.commit();
    return restorer.cassette.servers();
  } finally {
    restorer.close();
  }
}

function checkHeader(file: string, { type, format }: JsonObject): void {
  if (type !== TEXT_HEADER.type || typeof format !== "number") {
    throw new RepriseError(
      "import-foreign",
      `${file} does not start with the line that "reprise export jsonl" writes.`,
    );
  }
  if (format < 1 || format > TEXT_HEADER.format) {
    const message = `${file} has format ${format}, and this Reprise reads ${TEXT_HEADER.format}. Upgrade mcp-reprise.`;
    throw new RepriseError("import-newer", message);
  }
}
