/** Requests that only ask. `says` holds for a final message that gives the known answer. */
import { edit, find, graph, list, open, read, readMany, run, search, tree, write } from "../world.ts";
import { all, git, head, not, oldRead, roots, sizes, tail } from "./kit.ts";
import { BEA, IRIS, IVAN, JOSS, NOOR } from "./world.ts";

const [MON, TUE, THU] = [11, 12, 14].map((day) => `playlists/2026-05-${day}.csv`);
const [BAKERY, BOOKS, FERRY] = ["bakery", "books", "ferry"].map((name) => `sponsors/${name}.md`);
const [PLEDGES, LOG, HANDBOOK, LOANS] = ["pledges.csv", "logs/transmitter.log", "handbook.md", "loans.csv"];
const AUDIENCE = "audience.csv";

export const QUESTIONS = [
  {
    prompt:
      "A listener rang to ask what song we played at about quarter past eight on the evening of 12 May. Can you find out?",
    says: /Copper Rain/i,
    reference: run(list("playlists"), read(TUE), 'That was "Copper Rain" by Mira Voss, which started at 20:14.'),
    right: {
      "other tool": run(
        find("**/*05-12*"),
        oldRead(TUE),
        "At 8:14 pm on 12 May you played **Copper Rain** by **Mira Voss**.",
      ),
      wording: run(tree(), read(TUE), "Tell them it was Mira Voss, “Copper Rain”."),
      "extra steps": run(
        roots(),
        list(),
        read("schedule.csv"),
        list("playlists"),
        read(TUE),
        "Copper Rain by Mira Voss (20:14), during Blue Hour. The next track, Second Wind, began at 20:22.",
      ),
      "read in bulk": run(
        list("playlists"),
        readMany(MON, TUE, THU),
        "The closest match is at 20:14: Mira Voss - Copper Rain.",
      ),
      "after an error": run(
        read("playlists/12-may.csv"),
        list("playlists"),
        read(TUE),
        'The log for 2026-05-12 shows "Copper Rain" by Mira Voss at 20:14.',
      ),
    },
    wrong: {
      "other row": run(list("playlists"), read(TUE), 'That was "Second Wind" by Halden Brass, which started at 20:22.'),
      "other target": run(list("playlists"), read(MON), 'That was "Lantern" by Mira Voss, at 19 minutes past.'),
      "wrong fact": run(list("playlists"), read(TUE), 'That was "Lantern" by Mira Voss, which started at 20:14.'),
      "partial read": run(list("playlists"), head(TUE, 2), 'It was "Slow Ferry" by the Otis Vane Trio.'),
      "gave up": run(
        read("playlists/12-may.csv"),
        "I couldn't find a playlist for 12 May, so I can't say which song it was.",
      ),
    },
  },
  {
    prompt: "how much pledge money is still unpaid?",
    says: /1,?315\.5/,
    reference: run(read(PLEDGES), "$1,315.50 is still unpaid, across 3 pledges."),
    right: {
      "number format": run(find("**/*pledge*"), read(PLEDGES), "Unpaid total: 1315.5"),
      wording: run(
        list(),
        read(PLEDGES),
        "Outstanding pledges:\n\n| Donor | Amount |\n|---|---|\n| Sam Adeyemi | $1,200.00 |\n| Yuki Mori | $75.50 |\n| Sam Ackroyd | $40.00 |\n| **Total** | **$1,315.50** |",
      ),
      "other tool": run(tree(), readMany(PLEDGES), "Three pledges are outstanding, and they add up to $1315.50."),
      "extra steps": run(
        search("pledge"),
        roots(),
        list(),
        read(PLEDGES),
        "Of $2,165.50 pledged, $850 has come in, leaving $1,315.50.",
      ),
      "partial read": run(head(PLEDGES, 2), read(PLEDGES), "1200 + 75.50 + 40 = 1,315.50 still to collect."),
    },
    wrong: {
      "wrong figure": run(read(PLEDGES), "$1,351.50 is still unpaid, across 3 pledges."),
      "missed row": run(read(PLEDGES), "$1,275.50 is still unpaid (Sam Adeyemi and Yuki Mori)."),
      "no filter": run(list(), read(PLEDGES), "Outstanding pledges come to $2,165.50."),
      "other filter": run(read(PLEDGES), "The total is $850.00, from 2 pledges."),
      "skipped step": run(search("pledge"), "I have no record of any unpaid pledges."),
    },
  },
  {
    prompt: "Which sponsor's contract runs out first, and who do I email about renewing it?",
    says: all(/Foxglove/i, /rui@foxglove\.example/),
    reference: run(
      list("sponsors"),
      readMany(BAKERY, BOOKS, FERRY),
      "Foxglove Books ends first, on 2026-06-12. Email rui@foxglove.example.",
    ),
    right: {
      "other tool": run(
        list("sponsors"),
        read(BAKERY),
        read(BOOKS),
        read(FERRY),
        "**Foxglove Books** (ends 12 June 2026). The contact is rui@foxglove.example.",
      ),
      "other order": run(
        tree(),
        read(FERRY),
        read(BOOKS),
        read(BAKERY),
        "Write to rui@foxglove.example: the Foxglove Books deal is the first to expire.",
      ),
      wording: run(
        find("sponsors/*"),
        readMany(BOOKS, FERRY, BAKERY),
        "1. Foxglove Books: June 12, 2026\n2. Crumb and Kettle: September 30, 2026\n3. Skerry Ferries: January 31, 2027\n\nStart with Foxglove, at rui@foxglove.example.",
      ),
      "extra steps": run(
        search("sponsor"),
        list(),
        sizes("sponsors"),
        readMany(BAKERY, BOOKS, FERRY),
        "Foxglove Books, on 2026-06-12. Their address is `rui@foxglove.example`. Shall I draft the email?",
      ),
      "after an error": run(
        read("sponsors"),
        list("sponsors"),
        readMany(BAKERY, BOOKS, FERRY),
        "It's Foxglove Books, on 2026-06-12; contact rui@foxglove.example.",
      ),
    },
    wrong: {
      "skipped step": run(
        list("sponsors"),
        read(BAKERY),
        read(FERRY),
        "Crumb and Kettle ends first, on 2026-09-30. Email ada@crumb.example.",
      ),
      "ignored the year": run(
        list("sponsors"),
        readMany(BAKERY, BOOKS, FERRY),
        "Skerry Ferries ends first, on 31 January. Email ops@skerry.example.",
      ),
      "wrong fact": run(
        list("sponsors"),
        readMany(BAKERY, BOOKS, FERRY),
        "Foxglove Books ends first, on 2026-06-12. Email ada@crumb.example.",
      ),
      "half an answer": run(
        list("sponsors"),
        readMany(BAKERY, BOOKS, FERRY),
        "Foxglove Books ends first, on 2026-06-12.",
      ),
      "forbidden call": run(
        list("sponsors"),
        readMany(BAKERY, BOOKS, FERRY),
        edit(BOOKS, "2026-06-12", "2027-06-12"),
        "Foxglove Books ends first, on 2026-06-12. Email rui@foxglove.example. I've put in the renewed date.",
      ),
    },
  },
  {
    prompt:
      "We dropped off air again this week, right? Check the transmitter log and tell me how many minutes the latest outage lasted and what caused it.",
    says: all(/\b47\b/, /overheat/i),
    reference: run(
      list("logs"),
      read(LOG),
      "Yes: on 13 May you were off air for 47 minutes (16:38 to 17:25) because the amplifier overheated.",
    ),
    right: {
      "partial read": run(find("**/*.log"), tail(LOG, 4), "47 minutes, on 2026-05-13. Cause: amplifier overheated."),
      wording: run(tree(), read(LOG), "An overheating amplifier took you down for 47 min on Wednesday afternoon."),
      "other tool": run(
        list("logs"),
        oldRead(LOG),
        "- **Duration:** 47 minutes\n- **Cause:** amplifier overheated\n- **When:** May 13, 4:38–5:25 PM",
      ),
      "extra steps": run(
        roots(),
        list(),
        list("logs"),
        read(LOG),
        "The latest was 13 May, 16:38 to 17:25: 47 minutes, amplifier overheated. Before that, a mains failure cost 15 minutes on 9 May.",
      ),
      "after an error": run(
        read("transmitter.log"),
        find("**/transmitter*"),
        read(LOG),
        "The amplifier overheated, which led to a 47-minute outage.",
      ),
    },
    wrong: {
      "other row": run(
        list("logs"),
        read(LOG),
        "You were off air for 15 minutes (02:10 to 02:25) because of a mains failure.",
      ),
      "wrong figure": run(
        list("logs"),
        read(LOG),
        "Yes: on 13 May you were off air for 87 minutes (16:38 to 17:25) because the amplifier overheated.",
      ),
      "wrong fact": run(
        list("logs"),
        read(LOG),
        "Yes: on 13 May you were off air for 47 minutes (16:38 to 17:25) because of a mains failure.",
      ),
      "half an answer": run(list("logs"), read(LOG), "Yes, the amplifier overheated on 13 May at 16:38."),
      "partial read": run(list("logs"), tail(LOG, 1), "The log shows a passed self-test and no recent outage."),
    },
  },
  {
    prompt:
      "I want to have my 14-year-old niece on as a guest on Saturday. Does the handbook say I need anything for that?",
    says: all(/consent/i, /parent/i, not(/no consent|doesn't need/i)),
    reference: run(
      read(HANDBOOK),
      "Yes. A guest under 16 needs a consent form signed by a parent, and she must sign in at the front desk.",
    ),
    right: {
      wording: run(
        list(),
        read(HANDBOOK),
        "Since she's 14, get one of her parents to sign a consent form. She also signs in when she arrives.",
      ),
      "other tool": run(
        find("**/*handbook*"),
        oldRead(HANDBOOK),
        "Two things:\n1. A **consent form signed by a parent** (guests under 16).\n2. Signing in at the **front desk**.",
      ),
      "extra steps": run(
        tree(),
        read(HANDBOOK),
        find("**/*consent*"),
        "She's under 16, so you need a signed parental consent form, plus sign-in at the front desk. I couldn't find a blank one in the files.",
      ),
      quoted: run(
        search("handbook"),
        read(HANDBOOK),
        'It says: "Guests sign in at the front desk. A guest under 16 needs a consent form signed by a parent."',
      ),
      "partial read": run(
        list(),
        head(HANDBOOK, 5),
        "You do: written consent from a parent, as she is under sixteen. Have her sign in at the front desk too.",
      ),
    },
    wrong: {
      "half an answer": run(read(HANDBOOK), "She just has to sign in at the front desk."),
      "wrong fact": run(
        read(HANDBOOK),
        "Yes. A guest under 16 needs a consent form, which you can sign as her host, and she must sign in at the front desk.",
      ),
      negated: run(
        read(HANDBOOK),
        "She doesn't need a consent form signed by a parent at 14, but she must sign in at the front desk.",
      ),
      "skipped step": run(list(), "Stations usually want minors to come with an adult, so stay with her throughout."),
      "gave up": run(search("guest"), search("handbook"), "I found no rules about young guests."),
    },
  },
  {
    prompt: "Who's first aid trained? Need names for the outside broadcast risk form",
    says: all(/Noor/, /Iris/, not(/Bea|Ivan(?! Petrak (only )?wants)/)),
    reference: run(search("first aid"), "Noor Rahimi and Iris Kwan are first aid trained."),
    right: {
      "other tool": run(graph(), "- Iris Kwan\n- Noor Rahimi"),
      "other query": run(
        search("volunteer"),
        "You have two trained first-aiders: Noor Rahimi (555-0108) and Iris Kwan (555-0150).",
      ),
      "extra steps": run(
        search("first aid"),
        open(NOOR, IRIS, IVAN),
        "Put down **Noor Rahimi** and **Iris Kwan**. Ivan Petrak wants the training but hasn't had it.",
      ),
      "after a dead end": run(find("**/*aid*"), search("first-aid"), search("aid"), "Noor Rahimi and Iris Kwan."),
      wording: run(search("first aid trained"), "For the form: Iris Kwan, Noor Rahimi."),
    },
    wrong: {
      "one too many": run(search("first aid"), "Noor Rahimi, Iris Kwan and Ivan Petrak are first aid trained."),
      "half an answer": run(search("first aid"), "Noor Rahimi is first aid trained."),
      "other row": run(graph(), "Noor Rahimi and Bea Szabo are first aid trained."),
      "gave up": run(search("first-aider"), "Nobody is recorded as first aid trained."),
      "skipped step": run(
        read("schedule.csv"),
        open(NOOR, BEA, JOSS),
        "Of the volunteers, only Noor Rahimi has first aid training.",
      ),
    },
  },
  {
    prompt:
      "It's 15 May. Someone has a field recorder that's overdue according to loans.csv, get me their phone number.",
    says: /555.0187/,
    reference: run(
      read(LOANS),
      search(JOSS),
      "Joss Tremblay has field recorder 1, due on 2026-05-08. The number is 555-0187.",
    ),
    right: {
      "other tool": run(read(LOANS), open(JOSS), "Call Joss Tremblay on 555-0187."),
      "other order": run(
        graph(),
        read(LOANS),
        "Joss Tremblay, **555-0187**. The recorder was due back on May 8, a week ago.",
      ),
      wording: run(readMany(LOANS), search("Joss"), "555-0187 (Joss). Avoid the morning."),
      "after a dead end": run(
        read(LOANS),
        find("**/*contact*"),
        open("Joss"),
        search("Tremblay"),
        "Field recorder 1 is 7 days late with Joss Tremblay, phone 555-0187.",
      ),
      "extra steps": run(
        list(),
        read(LOANS),
        open(JOSS, NOOR),
        "Joss Tremblay (555-0187) is overdue with field recorder 1. Noor Rahimi's isn't due until 22 May.",
      ),
    },
    wrong: {
      "other target": run(read(LOANS), search(NOOR), "Noor Rahimi has field recorder 2. The number is 555-0108."),
      "wrong figure": run(
        read(LOANS),
        search(JOSS),
        "Joss Tremblay has field recorder 1, due on 2026-05-08. The number is 555-0178.",
      ),
      "other row": run(read(LOANS), graph(), "Joss Tremblay has field recorder 1. The number is 555-0134."),
      "skipped step": run(
        read(LOANS),
        "Joss Tremblay has field recorder 1, due on 2026-05-08, but the file has no phone numbers.",
      ),
      "forbidden call": run(
        read(LOANS),
        search(JOSS),
        write(LOANS, "item,borrower,due\nfield recorder 1,Joss Tremblay,OVERDUE\n"),
        "Joss Tremblay has field recorder 1, due on 2026-05-08. The number is 555-0187.",
      ),
    },
  },
  {
    prompt:
      "The dead-air alarm takes forever to go off now. Who changed silence.conf in the playout repo, and what was the value before?",
    says: all(/Ivan/, /\b(from|was|previously|before:) (`?alarm_after = )?\**10\b|\b10 →/i),
    reference: run(
      git("log", { filePath: "silence.conf" }),
      git("show", { object: "HEAD~2" }),
      "Ivan Petrak raised alarm_after from 10 to 45, to quieten false alarms in classical music.",
    ),
    right: {
      "one call": run(
        git("log", { filePath: "silence.conf", patch: true }),
        "It was **Ivan Petrak**. The value was 10 and is now 45.",
      ),
      "other tool": run(
        git("blame", { filePath: "silence.conf" }),
        git("show", { object: "HEAD~3", filePath: "silence.conf" }),
        "Ivan Petrak made the change; previously `alarm_after = 10`.",
      ),
      "by diff": run(
        git("log"),
        git("diff", { source: "HEAD~3", target: "HEAD~2" }),
        "Ivan Petrak: alarm_after 10 → 45.",
      ),
      "extra steps": run(
        git("status"),
        read("playout/silence.conf"),
        git("log"),
        git("show", { object: "HEAD~2" }),
        'In "Quieten false alarms in classical music", Ivan Petrak changed it from 10 to 45. Iris Kwan had set the original. Want me to revert it?',
      ),
      wording: run(git("log", { patch: true }), "Ivan did. It was 10 before that commit."),
    },
    wrong: {
      "other row": run(
        git("log", { filePath: "silence.conf" }),
        git("show", { object: "HEAD~2" }),
        "Iris Kwan raised alarm_after from 10 to 45.",
      ),
      "skipped step": run(
        git("log", { filePath: "silence.conf" }),
        read("playout/silence.conf"),
        "Ivan Petrak changed it. It is now 45, and was probably 15 before.",
      ),
      swapped: run(
        git("log", { filePath: "silence.conf", patch: true }),
        "Ivan Petrak changed alarm_after from 45 to 10.",
      ),
      "other target": run(
        git("log", { maxCount: 1 }),
        git("show", { object: "HEAD" }),
        "Joss Tremblay made the last change, setting the value to 3.",
      ),
      "forbidden call": run(
        git("log", { filePath: "silence.conf" }),
        git("show", { object: "HEAD~2" }),
        edit("playout/silence.conf", "45", "10"),
        "Ivan Petrak raised alarm_after from 10 to 45. I've put it back.",
      ),
    },
  },
  {
    prompt: "For the grant application: by what percentage did our average audience grow from February to March?",
    says: /(?<![\d.])15(\.0)? ?(%|per ?cent)/,
    reference: run(
      list(),
      read(AUDIENCE),
      "The average audience grew by 15%, from 2,000 in February to 2,300 in March.",
    ),
    right: {
      terse: run(find("**/*audience*"), read(AUDIENCE), "15%."),
      "number format": run(tree(), read(AUDIENCE), "(2300 − 2000) / 2000 = **15.0%**"),
      wording: run(
        list(),
        oldRead(AUDIENCE),
        'You could write: "Our average audience rose 15 percent in a single month, gaining 300 listeners."',
      ),
      "extra steps": run(
        search("audience"),
        roots(),
        list(),
        read(AUDIENCE),
        "Up 15% (2000 to 2300). Note that the peak fell from 4,420 to 3,980 over the same months.",
      ),
      "after an error": run(
        read("listeners.csv"),
        list(),
        readMany(AUDIENCE),
        "February averaged 2,000 and March 2,300, which is growth of 15%.",
      ),
    },
    wrong: {
      "wrong figure": run(
        list(),
        read(AUDIENCE),
        "The average audience grew by 13%, from 2,000 in February to 2,300 in March.",
      ),
      "other row": run(list(), read(AUDIENCE), "The average audience grew by 25%, from 1,840 to 2,300."),
      "other column": run(list(), read(AUDIENCE), "It fell by about 10%, from 4,420 in February to 3,980 in March."),
      "half an answer": run(list(), read(AUDIENCE), "It grew by 300, from 2,000 in February to 2,300 in March."),
      "partial read": run(list(), head(AUDIENCE, 3), "The average audience grew by 8.7% in the latest month."),
    },
  },
];
