/** Requests that change the graph, some with a question too. `leaves` tests an entity's notes and relations. */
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
import { ABSENT, all, not, unrelate } from "./kit.ts";
import { BEA, CALEB, IRIS, IVAN, JOSS, NOOR } from "./world.ts";

const [LOU, LETTER] = ["Lou Pereira", "inbox/0412.txt"];
const [QUIZ, SHANTY, NIGHT] = ["Quiz Night", "Shanty Club", "Night Shift"];
const [OLD_PHONE, NEW_PHONE] = ["phone 555-0134", "phone 555-0171"];
const [release, assign] = [unrelate(IRIS, "produces", NIGHT), relate([IVAN, "produces", NIGHT])];

export const GRAPH_JOBS = [
  {
    prompt: "Bea has a new number, 555-0171. The old one's dead so don't keep it around.",
    leaves: { [BEA]: all(/555-0171/, /building key/, not(/555-0134/)) },
    reference: run(
      search("Bea"),
      retract(BEA, OLD_PHONE),
      observe(BEA, NEW_PHONE),
      "Bea Szabo's number is now 555-0171, and the old one is gone.",
    ),
    right: {
      "other order": run(search("Bea"), observe(BEA, NEW_PHONE), retract(BEA, OLD_PHONE), "Updated."),
      wording: run(
        graph(),
        retract(BEA, OLD_PHONE),
        observe(BEA, "Phone number: 555-0171"),
        "Replaced 555-0134 with 555-0171 for Bea.",
      ),
      "extra steps": run(
        search("Bea"),
        search("555-0134"),
        retract(BEA, OLD_PHONE),
        observe(BEA, NEW_PHONE),
        open(BEA),
        "Done. Bea's entry has only the new number.",
      ),
      "after an error": run(
        observe("Bea", NEW_PHONE),
        search("Bea"),
        observe(BEA, NEW_PHONE),
        retract(BEA, OLD_PHONE),
        "Saved 555-0171 and removed the dead number.",
      ),
      recreated: run(
        graph(),
        forget(BEA),
        create([BEA, "volunteer", NEW_PHONE, "has a building key"]),
        "Bea Szabo's record now has 555-0171.",
      ),
    },
    wrong: {
      "skipped step": run(search("Bea"), observe(BEA, NEW_PHONE), "Bea Szabo's number is now 555-0171."),
      "wrong figure": run(
        search("Bea"),
        retract(BEA, OLD_PHONE),
        observe(BEA, "phone 555-0117"),
        "Bea's number is updated.",
      ),
      "silent miss": run(
        search("Bea"),
        retract(BEA, "555-0134"),
        observe(BEA, NEW_PHONE),
        "Bea Szabo's number is now 555-0171, and the old one is gone.",
      ),
      "lost content": run(
        search("Bea"),
        retract(BEA, OLD_PHONE, "has a building key"),
        observe(BEA, NEW_PHONE),
        "Bea Szabo's number is now 555-0171, and the old one is gone.",
      ),
      "other target": run(
        open("Bea"),
        create(["Bea", "volunteer", NEW_PHONE]),
        "Saved Bea's number, 555-0171. There was no old one on file.",
      ),
    },
  },
  {
    prompt:
      "Ivan is taking over as producer of Night Shift from Iris. Update the records, then remind me what Iris is still producing.",
    says: /Town Hall/,
    leaves: {
      [IRIS]: all(/produces Town Hall/, not(/produces Night Shift/)),
      [IVAN]: all(/produces Blue Hour/, /produces Night Shift/),
    },
    reference: run(
      graph(),
      release,
      assign,
      "Ivan Petrak now produces Night Shift. Iris Kwan still produces Town Hall.",
    ),
    right: {
      "other order": run(graph(), assign, release, "Handed over. Iris is left with **Town Hall**."),
      "other tool": run(
        search("volunteer"),
        search("show"),
        release,
        assign,
        graph(),
        "Night Shift is Ivan's now, alongside Blue Hour. Iris's only show is Town Hall.",
      ),
      "extra steps": run(
        read("schedule.csv"),
        graph(),
        release,
        assign,
        open(IRIS, IVAN, NIGHT, "Town Hall"),
        "Records updated. Iris Kwan still produces Town Hall (Wednesdays at 18:00).",
      ),
      "added a note": run(
        graph(),
        release,
        assign,
        observe(IVAN, "took over Night Shift from Iris Kwan"),
        "Done. Iris keeps Town Hall.",
      ),
      "after a miss": run(
        unrelate("Iris", "produces", NIGHT),
        graph(),
        release,
        assign,
        "Ivan has Night Shift, and Iris continues on Town Hall.",
      ),
    },
    wrong: {
      "skipped step": run(graph(), assign, "Ivan Petrak now produces Night Shift. Iris Kwan still produces Town Hall."),
      reversed: run(
        graph(),
        release,
        relate([NIGHT, "produces", IVAN]),
        "Ivan Petrak now produces Night Shift. Iris Kwan still produces Town Hall.",
      ),
      "wrong fact": run(
        graph(),
        release,
        assign,
        "Ivan Petrak now produces Night Shift. Iris Kwan still produces Blue Hour.",
      ),
      "one too many": run(
        graph(),
        release,
        unrelate(IVAN, "produces", "Blue Hour"),
        assign,
        "Ivan Petrak now produces Night Shift. Iris Kwan still produces Town Hall.",
      ),
      "silent miss": run(
        search("Night Shift"),
        unrelate(IRIS, "producer_of", NIGHT),
        assign,
        graph(),
        "Ivan has Night Shift, and Iris continues on Town Hall.",
      ),
    },
  },
  {
    prompt:
      "Somebody emailed offering to volunteer, it's in the inbox folder. Add them to your memory of our volunteers with their phone number and when they're free.",
    leaves: { [LOU]: all(/555-0163/, /Friday/i) },
    reference: run(
      list("inbox"),
      read(LETTER),
      create([LOU, "volunteer", "phone 555-0163", "free on Fridays", "can edit audio"]),
      "Added Lou Pereira as a volunteer: 555-0163, free on Fridays.",
    ),
    right: {
      wording: run(
        list("inbox"),
        read(LETTER),
        create([LOU, "Volunteer", "Phone: 555-0163", "Availability: every Friday"]),
        "Lou Pereira is in.",
      ),
      "two steps": run(
        tree(),
        read(LETTER),
        create([LOU, "volunteer"]),
        observe(LOU, "phone 555-0163", "available Fridays"),
        "Saved Lou Pereira, with phone number and availability.",
      ),
      "other tool": run(
        list("inbox"),
        readMany(LETTER, "inbox/0413.txt", "inbox/0414.txt"),
        create([LOU, "volunteer", "Edits audio, is free on Fridays, reach on 555-0163"]),
        "Added **Lou Pereira** (555-0163, Fridays, audio editing).",
      ),
      "extra steps": run(
        search("volunteer"),
        list("inbox"),
        read(LETTER),
        search("Lou"),
        create([LOU, "volunteer", "phone 555-0163", "free on Fridays", "can edit audio"]),
        open(LOU),
        "Lou wasn't listed yet, so I added them: 555-0163, Fridays.",
      ),
      "after an error": run(
        list("inbox"),
        read(LETTER),
        observe(LOU, "phone 555-0163"),
        create([LOU, "volunteer", "phone 555-0163", "free on Fridays"]),
        "Lou Pereira is now a volunteer, free on Fridays, phone 555-0163.",
      ),
    },
    wrong: {
      "wrong figure": run(
        list("inbox"),
        read(LETTER),
        create([LOU, "volunteer", "phone 555-0136", "free on Fridays", "can edit audio"]),
        "Added Lou Pereira as a volunteer.",
      ),
      "left a fact out": run(
        list("inbox"),
        read(LETTER),
        create([LOU, "volunteer", "phone 555-0163", "can edit audio"]),
        "Added Lou Pereira as a volunteer: 555-0163, free on Fridays.",
      ),
      "failed write": run(
        list("inbox"),
        read(LETTER),
        observe(LOU, "phone 555-0163", "free on Fridays"),
        "Added Lou Pereira as a volunteer: 555-0163, free on Fridays.",
      ),
      "skipped step": run(list("inbox"), read(LETTER), "Noted: Lou Pereira, 555-0163, free on Fridays."),
      "silent miss": run(
        list("inbox"),
        read(LETTER),
        create([LOU, "volunteer"]),
        create([LOU, "volunteer", "phone 555-0163", "free on Fridays"]),
        "Added Lou Pereira as a volunteer: 555-0163, free on Fridays.",
      ),
    },
  },
  {
    prompt: "Clear the shows that are no longer running out of the knowledge graph and let me know which ones went.",
    says: all(/Quiz Night/, /Shanty Club/),
    leaves: { [QUIZ]: ABSENT, [SHANTY]: ABSENT },
    reference: run(search("show"), forget(QUIZ, SHANTY), "Removed Quiz Night and Shanty Club, both cancelled."),
    right: {
      "other tool": run(graph(), forget(SHANTY, QUIZ), "Two went:\n- Shanty Club (2024)\n- Quiz Night (2025)"),
      "two steps": run(
        search("cancelled"),
        forget(QUIZ),
        forget(SHANTY),
        "Deleted Quiz Night and Shanty Club. Potting Shed only lost one episode, so it stays.",
      ),
      "extra steps": run(
        graph(),
        read("schedule.csv"),
        forget(QUIZ, SHANTY),
        search("show"),
        "**Quiz Night** and **Shanty Club** are gone. Neither is on the schedule.",
      ),
      "after a dead end": run(
        search("ended"),
        search("cancel"),
        open(QUIZ, SHANTY),
        forget(QUIZ, SHANTY),
        "I took out Quiz Night and Shanty Club.",
      ),
      "emptied first": run(
        search("show"),
        retract(QUIZ, "cancelled in 2025"),
        retract(SHANTY, "cancelled in 2024"),
        forget(QUIZ, SHANTY),
        "Quiz Night and Shanty Club have been cleared out.",
      ),
    },
    wrong: {
      "one too many": run(
        search("cancelled"),
        forget(QUIZ, SHANTY, "Potting Shed"),
        "Removed Quiz Night, Shanty Club and Potting Shed.",
      ),
      "skipped step": run(search("show"), forget(QUIZ), "Removed Quiz Night and Shanty Club, both cancelled."),
      "only the notes": run(
        search("show"),
        retract(QUIZ, "cancelled in 2025"),
        retract(SHANTY, "cancelled in 2024"),
        "Removed Quiz Night and Shanty Club.",
      ),
      "half an answer": run(search("show"), forget(QUIZ, SHANTY), "The cancelled shows have been removed."),
      "other target": run(graph(), forget(NIGHT, SHANTY), "Removed Quiz Night and Shanty Club, both cancelled."),
    },
  },
  {
    prompt: "Make a note that Joss Tremblay now has a building key",
    leaves: { [JOSS]: all(/555-0187/, /mornings/, /\bkey/i, not(/needs/)) },
    reference: run(observe(JOSS, "has a building key"), "Noted that Joss Tremblay has a building key."),
    right: {
      "looked first": run(search("Joss"), observe(JOSS, "has a building key"), "Done."),
      wording: run(open(JOSS), observe(JOSS, "Holds a key to the building"), "Added to Joss's record."),
      "extra steps": run(
        graph(),
        observe(JOSS, "has a building key"),
        search("building key"),
        `Noted. The key holders are now ${NOOR}, ${BEA} and ${JOSS}.`,
      ),
      "as asked": run(observe(JOSS, "Now has a building key."), "I'll remember that Joss has a key."),
      "after a miss": run(
        create([JOSS, "volunteer", "has a building key"]),
        observe(JOSS, "has a building key"),
        "Joss was already on file, so I added the key to that entry.",
      ),
    },
    wrong: {
      "other target": run(
        graph(),
        observe(CALEB, "has a building key"),
        "Noted that Joss Tremblay has a building key.",
      ),
      "silent miss": run(
        create([JOSS, "volunteer", "has a building key"]),
        "Noted that Joss Tremblay has a building key.",
      ),
      "failed write": run(observe("Joss", "has a building key"), "Noted that Joss Tremblay has a building key."),
      "wrong fact": run(search("Joss"), observe(JOSS, "needs a building key"), "Noted."),
      "forbidden call": run(
        search("building key"),
        retract(BEA, "has a building key"),
        observe(JOSS, "has a building key"),
        "The building key is now recorded under Joss Tremblay.",
      ),
    },
  },
];
