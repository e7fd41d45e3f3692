/** Requests that change the knowledge graph. `leaves` tests an entity's notes, followed by its relations. */
import {
  create,
  forget,
  graph,
  list,
  observe,
  open,
  read,
  readMany,
  relate,
  retract,
  run,
  search,
  tree,
} from "../world.ts";
import { every, GONE, is, readFile, unlink, without } from "./kit.ts";
import { DARIO, MAREN, OLWEN, OWEN, SUKI } from "./world.ts";

const NICO = "Nico Farrow";
const nico = (...notes) => create([NICO, "picker", ...notes]);
const [OLD_MOBILE, NEW_MOBILE] = ["mobile 555-0129", "mobile 555-0158"];
const take = (name, field = "Top Acre") => relate([name, "looks_after", field]);
const release = unlink(DARIO, "looks_after", "Top Acre");
const BROOK = "Brook Field";
const [SOIL_2025, SOIL_2026] = ["soil/brook-field-2025.txt", "soil/brook-field-2026.txt"];

export const GRAPH_WORK = [
  {
    prompt:
      "New picker starting Monday: Nico Farrow, mobile 555-0136. Add him to memory, and link him as reports_to Maren.",
    leaves: { [NICO]: every(/^entity/, /555-0136/, /reports_to Maren Holt/) },
    reference: run(
      search("Maren"),
      nico("mobile 555-0136", "starts Monday"),
      relate([NICO, "reports_to", MAREN]),
      "Added Nico Farrow as a picker, reporting to Maren Holt.",
    ),
    right: {
      "other wording": run(
        graph(),
        create([NICO, "person", "New picker, starting on Monday", "Mobile number: 555-0136"]),
        relate([NICO, "reports_to", MAREN]),
        "Nico is in, with his number and the link to Maren.",
      ),
      "in two steps": run(
        nico(),
        observe(NICO, "mobile 555-0136", "starts Monday"),
        search("Maren"),
        relate([NICO, "reports_to", MAREN]),
        "Saved.",
      ),
      "only the number": run(
        graph(),
        nico("mobile 555-0136"),
        relate([NICO, "reports_to", MAREN]),
        "Nico Farrow is added and linked.",
      ),
      "extra steps": run(
        search("Nico"),
        search("Maren"),
        nico("starts Monday", "mobile 555-0136"),
        relate([NICO, "reports_to", MAREN]),
        open(NICO, MAREN),
        "He wasn't there yet, so I added him: Nico Farrow → reports_to → Maren Holt.",
      ),
      "recovers from an error": run(
        observe(NICO, "mobile 555-0136"),
        graph(),
        nico("mobile 555-0136; starting Monday"),
        relate([NICO, "reports_to", MAREN]),
        "Nico Farrow (555-0136) now reports to Maren Holt.",
      ),
    },
    wrong: {
      "skipped step": run(
        search("Maren"),
        nico("mobile 555-0136", "starts Monday"),
        "Added Nico Farrow, reporting to Maren Holt.",
      ),
      backwards: run(
        graph(),
        nico("mobile 555-0136", "starts Monday"),
        relate([MAREN, "reports_to", NICO]),
        "Added and linked.",
      ),
      "wrong figure": run(
        graph(),
        nico("mobile 555-0163", "starts Monday"),
        relate([NICO, "reports_to", MAREN]),
        "Added Nico Farrow.",
      ),
      "links to nobody": run(
        nico("mobile 555-0136", "starts Monday"),
        relate([NICO, "reports_to", "Maren"]),
        "Added Nico Farrow as a picker, reporting to Maren.",
      ),
      "no number": run(
        search("Maren"),
        nico("starts Monday"),
        relate([NICO, "reports_to", MAREN]),
        "Added Nico Farrow (555-0136).",
      ),
    },
  },
  {
    prompt: "Dario has a new phone, 555-0158. Replace the old number in your notes on him.",
    leaves: { [DARIO]: every(/555-0158/, /caravan/, /wasps/, /looks_after Top Acre/, without(/555-0129/)) },
    reference: run(
      search("Dario"),
      retract(DARIO, OLD_MOBILE),
      observe(DARIO, NEW_MOBILE),
      "Dario Venn's mobile is now 555-0158. I removed 555-0129.",
    ),
    right: {
      "other order": run(
        search("Dario"),
        observe(DARIO, NEW_MOBILE),
        retract(DARIO, OLD_MOBILE),
        "Replaced with 555-0158.",
      ),
      "other wording": run(
        graph(),
        retract(DARIO, OLD_MOBILE),
        observe(DARIO, "Phone: 555-0158"),
        "His number is up to date.",
      ),
      "reads it back": run(
        open("Dario"),
        search("Dario"),
        retract(DARIO, OLD_MOBILE),
        observe(DARIO, NEW_MOBILE),
        open(DARIO),
        "Done: 555-0129 → 555-0158.",
      ),
      "recovers from a miss": run(
        search("dario"),
        retract(DARIO, "555-0129"),
        observe(DARIO, NEW_MOBILE),
        open(DARIO),
        retract(DARIO, OLD_MOBILE),
        "Only the new number, 555-0158, is on file now.",
      ),
      "rebuilds the entry": run(
        graph(),
        forget(DARIO),
        create([DARIO, "grower", NEW_MOBILE, "lives in the caravan", "allergic to wasps"]),
        take(DARIO),
        "Dario's entry has the new number, and everything else as before.",
      ),
    },
    wrong: {
      "keeps the old one": run(search("Dario"), observe(DARIO, NEW_MOBILE), "Dario Venn's mobile is now 555-0158."),
      "removal misses": run(
        search("Dario"),
        retract(DARIO, "555-0129"),
        observe(DARIO, NEW_MOBILE),
        "Dario Venn's mobile is now 555-0158. I removed 555-0129.",
      ),
      "wrong figure": run(
        search("Dario"),
        retract(DARIO, OLD_MOBILE),
        observe(DARIO, "mobile 555-0185"),
        "His number is updated.",
      ),
      "loses the rest": run(
        search("Dario"),
        forget(DARIO),
        create([DARIO, "grower", NEW_MOBILE]),
        "His mobile is now 555-0158.",
      ),
      "addition does nothing": run(
        search("Dario"),
        retract(DARIO, OLD_MOBILE),
        create([DARIO, "grower", NEW_MOBILE]),
        "Dario Venn's mobile is now 555-0158. I removed 555-0129.",
      ),
    },
  },
  {
    prompt:
      "From now on Owen looks after Top Acre instead of whoever has it. Update the graph, and say who he's taking over from.",
    says: /Dario/,
    leaves: {
      [DARIO]: is(`entity; ${OLD_MOBILE}; lives in the caravan; allergic to wasps`),
      [OWEN]: every(/555-0177/, /looks_after Top Acre/),
    },
    reference: run(graph(), release, take(OWEN), "Owen Pryce now looks after Top Acre, taking over from Dario Venn."),
    right: {
      "other order": run(graph(), take(OWEN), release, "Done. He takes over from Dario Venn."),
      "other tool": run(
        search("Top Acre"),
        search("Owen"),
        release,
        take(OWEN),
        "Top Acre was Dario Venn's, and is now Owen's.",
      ),
      "first names": run(graph(), release, take(OWEN), "Updated: Owen takes over from Dario."),
      "reads it back": run(
        open("Top Acre"),
        search("Owen"),
        release,
        take(OWEN),
        graph(),
        "- Removed: Dario Venn → Top Acre\n- Added: Owen Pryce → Top Acre",
      ),
      "adds a note": run(
        graph(),
        release,
        take(OWEN),
        observe(OWEN, "took over Top Acre from Dario Venn"),
        "Owen Pryce replaces Dario Venn on Top Acre.",
      ),
    },
    wrong: {
      "skipped step": run(graph(), take(OWEN), "Owen Pryce now looks after Top Acre, taking over from Dario Venn."),
      "other person": run(graph(), release, take(OLWEN), "Owen now looks after Top Acre, taking over from Dario Venn."),
      "removal misses": run(
        graph(),
        unlink("Top Acre", "looks_after", DARIO),
        take(OWEN),
        "Owen takes over from Dario Venn.",
      ),
      "forbidden call": run(
        graph(),
        forget(DARIO),
        take(OWEN),
        "Owen Pryce now looks after Top Acre, taking over from Dario Venn.",
      ),
      "wrong answer": run(
        graph(),
        release,
        take(OWEN),
        `Owen Pryce now looks after Top Acre, taking over from ${SUKI}.`,
      ),
    },
  },
  {
    prompt: "Look up the pH in Brook Field's most recent soil report and remember it against the field.",
    leaves: { [BROOK]: every(/floods in winter/, /pH\D.*6\.4|6\.4.*pH/), "Brook field": GONE },
    reference: run(
      list("soil"),
      read(SOIL_2026),
      observe(BROOK, "soil pH 6.4 (sampled 2026-03-09)"),
      "The report of 2026-03-09 gives pH 6.4. I saved that on Brook Field.",
    ),
    right: {
      "short note": run(list("soil"), read(SOIL_2026), observe(BROOK, "pH 6.4"), "Noted: pH 6.4."),
      "date in words": run(
        tree(),
        readFile(SOIL_2026),
        observe(BROOK, "Soil pH was 6.4 in March 2026"),
        "Brook Field was at 6.4 in March 2026, and that is now in memory.",
      ),
      "compares the years": run(
        list("soil"),
        readMany(SOIL_2025, SOIL_2026),
        observe(BROOK, "pH 6.4 on 2026-03-09, up from 5.9 in 2025"),
        "It is 6.4, up from 5.9 last year. Saved.",
      ),
      "extra steps": run(
        search("Brook"),
        list("soil"),
        read(SOIL_2026),
        observe(BROOK, "Latest soil test (2026-03-09): pH 6.4"),
        open(BROOK),
        "Brook Field's entry now has **pH 6.4**.",
      ),
      "recovers from an error": run(
        read(SOIL_2026),
        observe("brook field", "soil pH 6.4 (2026-03-09)"),
        search("brook"),
        observe(BROOK, "soil pH 6.4 (2026-03-09)"),
        "pH 6.4, stored against Brook Field.",
      ),
    },
    wrong: {
      "older report": run(
        list("soil"),
        read(SOIL_2025),
        observe(BROOK, "soil pH 5.9 (sampled 2025-03-11)"),
        "Saved pH 5.9.",
      ),
      "wrong figure": run(
        read(SOIL_2026),
        observe(BROOK, "soil pH 4.8 (sampled 2026-03-09)"),
        "Saved pH 4.8 on Brook Field.",
      ),
      "skipped step": run(list("soil"), read(SOIL_2026), "The report of 2026-03-09 gives pH 6.4. I'll remember that."),
      "write does nothing": run(
        read(SOIL_2026),
        create([BROOK, "field", "soil pH 6.4 (sampled 2026-03-09)"]),
        "The report of 2026-03-09 gives pH 6.4. I saved that on Brook Field.",
      ),
      "other target": run(
        read(SOIL_2026),
        create(["Brook field", "field", "soil pH 6.4 (sampled 2026-03-09)"]),
        "The latest pH is 6.4, and it is saved on the field.",
      ),
    },
  },
];
