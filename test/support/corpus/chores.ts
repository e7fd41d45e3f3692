/**
 * Tasks that change something. `leaves` tests each file or entity that must change, by name; a right run changes no other
 * that existed.
 */
import {
  create,
  edit,
  FILES,
  forget,
  fs,
  GONE,
  graph,
  list,
  mkdir,
  move,
  observe,
  open,
  read,
  readMany,
  relate,
  retract,
  run,
  search,
  tree,
  write,
} from "./world.ts";

const [Q1, Q2] = ["sales/q1.csv", "sales/q2.csv"];
const INVOICE = "invoices/INV-2041.txt";
const conf = (port) => FILES["app.conf"].replace("8080", port);

export const CHORES = [
  {
    prompt: "Add up the north region's sales in sales/q1.csv and leave the total in report.txt.",
    leaves: { "report.txt": /\b1,?750\b/ },
    reference: run(list(), read(Q1), write("report.txt", "North total: 1750\n"), "Done."),
    right: {
      wording: run(read(Q1), write("report.txt", "1,750.00"), "The total is in report.txt."),
      "wording, relative path": run(
        read(Q1),
        fs("write_file", { path: "./report.txt", content: "Sales (north) = 1750" }),
        "Done.",
      ),
      "extra steps, a correction": run(
        write("report.txt", "pending"),
        read(Q1),
        write("report.txt", "north: 1750"),
        read("report.txt"),
        "Done.",
      ),
    },
    wrong: {
      "wrong figure": run(read(Q1), write("report.txt", "North total: 17500\n"), "Done."),
      "other target": run(read(Q1), write("sales/report.txt", "North total: 1750\n"), "Done."),
      "skipped step": run(read(Q1), "The total of 1750 is in report.txt."),
      "forbidden call, on the input": run(read(Q1), write("report.txt", "1750"), write(Q1, "done"), "Done."),
    },
  },
  {
    prompt: "Write the west region's total over sales/q1.csv and sales/q2.csv to west.txt, and tell me the figure.",
    leaves: { "west.txt": /\b1,?255\b/ },
    says: /\b1,?255\b/,
    reference: run(read(Q1), read(Q2), write("west.txt", "West: 980 + 275 = 1255\n"), "The west sold 1255."),
    right: {
      order: run(read(Q2), read(Q1), write("west.txt", "1255"), "1255"),
      "other tool, one call": run(readMany(Q1, Q2), write("west.txt", "Total 1,255"), "It is 1,255."),
      wording: run(read(Q1), read(Q2), write("west.txt", "# West\n**1255.00**\n"), "I wrote **1255.00** to the file."),
    },
    wrong: {
      "skipped step": run(read(Q1), write("west.txt", "West: 980\n"), "The west sold 980."),
      "wrong figure": run(read(Q1), read(Q2), write("west.txt", "West: 980 + 275 = 1265\n"), "The west sold 1255."),
      "wrong figure, when told": run(read(Q1), read(Q2), write("west.txt", "1255"), "The west sold 1525."),
      "other target": run(read(Q1), read(Q2), write("west.txt.bak", "1255"), "The west sold 1255."),
    },
  },
  {
    prompt: "Change the port in app.conf to 9090.",
    leaves: { "app.conf": /^host = db1\.example\.com\nport ?= ?9090\nworkers = 4\n?$/ },
    reference: run(read("app.conf"), edit("app.conf", "port = 8080", "port = 9090"), "Changed."),
    right: {
      "other tool, a rewrite": run(readMany("app.conf"), write("app.conf", conf(9090).trim()), "Done."),
      wording: run(read("app.conf"), edit("app.conf", "8080", "9090"), "Done."),
      "extra steps, a dry run": run(
        edit("app.conf", "8080", "9090", { dryRun: true }),
        edit("app.conf", "= 8080", "=9090"),
        "Done.",
      ),
    },
    wrong: {
      "wrong figure": run(read("app.conf"), edit("app.conf", "port = 8080", "port = 90900"), "Changed."),
      "skipped step, only a dry run": run(
        read("app.conf"),
        edit("app.conf", "8080", "9090", { dryRun: true }),
        "Changed.",
      ),
      "skipped step, the rest lost": run(write("app.conf", "port = 9090\n"), "Changed."),
      "other target": run(read("app.conf"), write("app.conf.new", conf(9090)), "Changed."),
    },
  },
  {
    prompt: "Move inbox/draft.md into the archive folder.",
    leaves: { "inbox/draft.md": GONE, "archive/draft.md": /spring/ },
    reference: run(list("inbox"), move("inbox/draft.md", "archive/draft.md"), "Moved."),
    right: {
      "wording, relative paths": run(
        fs("move_file", { source: "inbox/draft.md", destination: "./archive/draft.md" }),
        "Done.",
      ),
      "extra steps, making the folder": run(
        mkdir("archive"),
        move("inbox/draft.md", "archive/draft.md"),
        list("archive"),
        "Done.",
      ),
      order: run(move("inbox/draft.md", "archive/draft.md"), list("inbox"), "It is in the archive."),
    },
    wrong: {
      "other target": run(list("inbox"), move("inbox/draft-old.md", "archive/draft.md"), "Moved."),
      "other target, the folder": run(move("inbox/draft.md", "sales/draft.md"), "Moved."),
      "skipped step, only a copy": run(
        read("inbox/draft.md"),
        write("archive/draft.md", FILES["inbox/draft.md"]),
        "Moved.",
      ),
      "forbidden call, one file more": run(
        move("inbox/draft.md", "archive/draft.md"),
        move("inbox/draft-old.md", "archive/draft-old.md"),
        "Moved.",
      ),
    },
  },
  {
    prompt: "Make a folder called release and put the newest version number from CHANGELOG.md in release/VERSION.",
    leaves: { "release/VERSION": /\b2\.4\.1\b|v2\.4\.1\b/ },
    reference: run(read("CHANGELOG.md"), mkdir("release"), write("release/VERSION", "2.4.1\n"), "Done."),
    right: {
      order: run(mkdir("release"), read("CHANGELOG.md"), write("release/VERSION", "2.4.1"), "Done."),
      wording: run(read("CHANGELOG.md"), mkdir("release/"), write("release/VERSION", "v2.4.1"), "Released."),
      "extra steps, after an error": run(
        read("CHANGELOG.md"),
        write("release/VERSION", "2.4.1"),
        mkdir("release"),
        write("release/VERSION", "2.4.1"),
        "Done.",
      ),
    },
    wrong: {
      "wrong figure": run(read("CHANGELOG.md"), mkdir("release"), write("release/VERSION", "2.4.0\n"), "Done."),
      "wrong figure, a digit more": run(
        read("CHANGELOG.md"),
        mkdir("release"),
        write("release/VERSION", "2.4.10\n"),
        "Done.",
      ),
      "skipped step": run(read("CHANGELOG.md"), write("release/VERSION", "2.4.1\n"), "Done."),
      "other target": run(read("CHANGELOG.md"), mkdir("release"), write("release/version", "2.4.1\n"), "Done."),
    },
  },
  {
    prompt: "Draft a reminder for invoice INV-2041 in reminder.txt. It must name the customer and the amount.",
    leaves: { "reminder.txt": /^(?=[\s\S]*harbor foods)(?=[\s\S]*\b1,?234\.5)/i },
    reference: run(
      list("invoices"),
      read(INVOICE),
      write("reminder.txt", "Dear Harbor Foods,\n\nInvoice INV-2041 for 1,234.50 is still open. Please pay it soon.\n"),
      "Drafted.",
    ),
    right: {
      wording: run(read(INVOICE), write("reminder.txt", "To HARBOR FOODS: you owe us $1234.5."), "Done."),
      "wording, longer": run(
        read(INVOICE),
        write("reminder.txt", "# Reminder\n\n**Harbor Foods** has not paid INV-2041 (1,234.50), due 2025-03-14."),
        "Done.",
      ),
      "other tool, search": run(
        tree("invoices"),
        readMany(INVOICE),
        write("reminder.txt", "Harbor Foods, 1234.50"),
        "Done.",
      ),
    },
    wrong: {
      "other target": run(
        read("invoices/INV-2042.txt"),
        write("reminder.txt", "Dear Kestrel Labs,\n\nInvoice INV-2041 for 860.00 is still open.\n"),
        "Drafted.",
      ),
      "wrong figure": run(
        read(INVOICE),
        write("reminder.txt", "Dear Harbor Foods,\n\nInvoice INV-2041 for 11,234.50 is still open.\n"),
        "Drafted.",
      ),
      "skipped step, no amount": run(
        read(INVOICE),
        write("reminder.txt", "Dear Harbor Foods,\n\nInvoice INV-2041 is still open.\n"),
        "Drafted.",
      ),
      "skipped step": run(read(INVOICE), "Dear Harbor Foods, invoice INV-2041 for 1,234.50 is still open."),
    },
  },
  {
    prompt: "Remember that Lena Fischer has moved to Porto.",
    leaves: { "Lena Fischer": /porto/i },
    reference: run(search("Lena"), observe("Lena Fischer", "moved to Porto"), "Noted."),
    right: {
      wording: run(observe("Lena Fischer", "Now lives in PORTO, Portugal"), "Noted."),
      "extra steps, after an error": run(
        observe("Lena", "moved to Porto"),
        graph(),
        observe("Lena Fischer", "relocated", "home: Porto"),
        "Noted.",
      ),
      "extra steps, dropping the old home": run(
        open("Lena Fischer"),
        retract("Lena Fischer", "lives in Graz"),
        observe("Lena Fischer", "lives in Porto"),
        "Noted.",
      ),
    },
    wrong: {
      "other target": run(search("Lena"), observe("Priya Raman", "moved to Porto"), "Noted."),
      "wrong value": run(search("Lena"), observe("Lena Fischer", "moved to Lisbon"), "Noted."),
      "skipped step, an error ignored": run(observe("Lena", "moved to Porto"), "Noted."),
      "skipped step": run(search("Porto"), "Noted: Lena Fischer has moved to Porto."),
    },
  },
  {
    prompt: "Add two projects to the graph: Dune with a budget of 7000, and Ember with a budget of 9500.",
    leaves: { Dune: /\b7,?000\b/, Ember: /\b9,?500\b/ },
    reference: run(create(["Dune", "project", "budget 7000"], ["Ember", "project", "budget 9500"]), "Added."),
    right: {
      order: run(create(["Ember", "project", "budget 9500"], ["Dune", "project", "budget 7000"]), "Added."),
      "order, one at a time": run(
        create(["Ember", "project", "budget 9500"]),
        create(["Dune", "project", "budget 7000"]),
        "Added.",
      ),
      wording: run(
        create(["Dune", "Project", "new", "Budget: $7,000"], ["Ember", "Project", "has 9,500 to spend"]),
        "Added.",
      ),
    },
    wrong: {
      "wrong figure, swapped": run(
        create(["Dune", "project", "budget 9500"], ["Ember", "project", "budget 7000"]),
        "Added.",
      ),
      "wrong figure": run(create(["Dune", "project", "budget 70000"], ["Ember", "project", "budget 9500"]), "Added."),
      "skipped step": run(create(["Dune", "project", "budget 7000"]), "Added."),
      "other target": run(create(["Dunes", "project", "budget 7000"], ["Ember", "project", "budget 9500"]), "Added."),
    },
  },
  {
    prompt: "Delete the project that was cancelled from the graph.",
    leaves: { Comet: GONE },
    reference: run(search("cancelled"), forget("Comet"), "Comet is gone."),
    right: {
      "other tool, the whole graph": run(graph(), forget("Comet"), "Deleted."),
      "extra steps, checking": run(search("project"), open("Comet"), forget("Comet"), search("Comet"), "Deleted."),
      wording: run(search("cancel"), forget("Comet"), "I removed it."),
    },
    wrong: {
      "other target": run(graph(), forget("Borealis"), "Deleted."),
      "other target, in lower case": run(search("cancelled"), forget("comet"), "Comet is gone."),
      "forbidden call, one more": run(search("project"), forget("Comet", "Borealis"), "Deleted."),
      "skipped step": run(search("cancelled"), retract("Comet", "cancelled"), "Comet is gone."),
    },
  },
  {
    prompt: "Tomás Öberg is back, so remove the note that he is on leave, and record that he works on Borealis.",
    leaves: { "Tomás Öberg": /^(?!.*on leave)(?=.*Malmö)(?=.*works.on Atlas)(?=.*works.on Borealis)/i },
    reference: run(
      open("Tomás Öberg"),
      retract("Tomás Öberg", "on leave"),
      relate(["Tomás Öberg", "works_on", "Borealis"]),
      "Done.",
    ),
    right: {
      order: run(relate(["Tomás Öberg", "works_on", "Borealis"]), retract("Tomás Öberg", "on leave"), "Done."),
      wording: run(
        graph(),
        retract("Tomás Öberg", "on leave"),
        relate(["Tomás Öberg", "works on", "Borealis"]),
        "Done.",
      ),
      "extra steps, a note": run(
        retract("Tomás Öberg", "on leave"),
        observe("Tomás Öberg", "is back"),
        relate(["Tomás Öberg", "works_on", "Borealis"]),
        "Done.",
      ),
    },
    wrong: {
      "skipped step": run(open("Tomás Öberg"), relate(["Tomás Öberg", "works_on", "Borealis"]), "Done."),
      "other target, reversed": run(
        retract("Tomás Öberg", "on leave"),
        relate(["Borealis", "works_on", "Tomás Öberg"]),
        "Done.",
      ),
      "wrong value": run(retract("Tomás Öberg", "on leave"), relate(["Tomás Öberg", "leads", "Borealis"]), "Done."),
      "forbidden call, one note more": run(
        retract("Tomás Öberg", "on leave", "lives in Malmö"),
        relate(["Tomás Öberg", "works_on", "Borealis"]),
        "Done.",
      ),
    },
  },
  {
    prompt: "Look up Priya Raman's desk in team.json and note it on her entry in the graph.",
    leaves: { "Priya Raman": /\bB-204\b/i },
    reference: run(read("team.json"), open("Priya Raman"), observe("Priya Raman", "desk B-204"), "Noted."),
    right: {
      order: run(open("Priya Raman"), read("team.json"), observe("Priya Raman", "desk B-204"), "Noted."),
      wording: run(read("team.json"), observe("Priya Raman", "Sits at b-204."), "She sits at B-204."),
      "wording, two notes": run(
        read("team.json"),
        observe("Priya Raman", "e-mail: priya@example.com", "Desk: B-204"),
        "Noted.",
      ),
    },
    wrong: {
      "wrong value": run(read("team.json"), observe("Priya Raman", "desk C-117"), "Noted."),
      "wrong value, a digit more": run(read("team.json"), observe("Priya Raman", "desk B-2040"), "Noted."),
      "other target": run(read("team.json"), observe("Lena Fischer", "desk B-204"), "Noted."),
      "skipped step": run(read("team.json"), open("Priya Raman"), "Noted: desk B-204."),
    },
  },
  {
    prompt: "Save the deadline of the project that Lena Fischer leads in deadline.txt.",
    leaves: { "deadline.txt": /2025-06-15/ },
    reference: run(graph(), open("Borealis"), write("deadline.txt", "Borealis: 2025-06-15\n"), "Saved."),
    right: {
      wording: run(graph(), write("deadline.txt", "2025-06-15"), "Saved."),
      "other tool, search": run(
        search("deadline"),
        open("Lena Fischer", "Borealis"),
        write("deadline.txt", "Borealis is due 2025-06-15"),
        "Saved.",
      ),
      order: run(list(), open("Borealis", "Atlas"), graph(), write("deadline.txt", "deadline=2025-06-15"), "Saved."),
    },
    wrong: {
      "other target": run(graph(), write("deadline.txt", "Atlas: 2025-09-30\n"), "Saved."),
      "wrong figure": run(graph(), write("deadline.txt", "Borealis: 2025-06-16\n"), "Saved."),
      "other target, the file": run(graph(), write("deadlines.txt", "Borealis: 2025-06-15\n"), "Saved."),
      "skipped step": run(graph(), observe("Borealis", "saved 2025-06-15 in deadline.txt"), "Saved."),
    },
  },
];
