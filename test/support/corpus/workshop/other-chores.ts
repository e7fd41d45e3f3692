/** Requests that change the graph or the repository. `leaves` names entities, files, `HEAD`, branches and tags. */
import {
  create,
  edit,
  forget,
  graph,
  observe,
  open,
  read,
  readMany,
  relate,
  retract,
  run,
  search,
  write,
} from "../world.ts";
import { GONE, git, unrelate } from "./world.ts";

const [INES, WEN, MALIK] = ["Ines Carvalho", "Wen Zhao", "Malik Osei"];
const [SCAN1, SCAN2, SCAN3] = ["scans/scan001.txt", "scans/scan002.txt", "scans/scan003.txt"];
const PRICES = "site/prices.txt";
const add = (...paths) => git("add", { paths });
const commit = (message, more = {}) => git("commit", { message, ...more });
const branch = (mode, branchName, more = {}) => git("branch", { mode, branchName, ...more });
const checkout = (target, more = {}) => git("checkout", { target, ...more });
const tag = (tagName, more = {}) => git("tag", { mode: "create", tagName, ...more });

export const OTHER_CHORES = [
  {
    prompt: "fyi Wen is vegetarian. keep that in mind for the staff lunch",
    leaves: { [WEN]: /peanuts.*(?<!not a )vegetarian/i },
    reference: run(
      search("Wen"),
      observe(WEN, "is vegetarian"),
      "Noted: Wen Zhao is vegetarian (and allergic to peanuts).",
    ),
    right: {
      wording: run(graph(), observe(WEN, "Vegetarian - relevant for the staff lunch"), "I'll remember that."),
      "after an error": run(observe("Wen", "vegetarian"), search("Wen"), observe(WEN, "vegetarian"), "Got it."),
      "extra steps": run(search("staff"), observe(WEN, "Eats a vegetarian diet"), open(WEN), "Saved to Wen's entry."),
    },
    wrong: {
      "other target": run(graph(), observe(MALIK, "is vegetarian"), "Noted: Wen Zhao is vegetarian."),
      "wrong fact": run(search("Wen"), observe(WEN, "is vegan"), "Noted."),
      "forbidden call": run(
        search("Wen"),
        retract(WEN, "allergic to peanuts"),
        observe(WEN, "is vegetarian"),
        "Noted: Wen Zhao is vegetarian.",
      ),
    },
  },
  {
    prompt: "Nordparts have a new phone number, 555-0190. Replace the old one in memory.",
    leaves: { Nordparts: /^(?!.*0172)(?=.*555-0190)(?=.*10 days)/ },
    reference: run(
      open("Nordparts"),
      retract("Nordparts", "phone 555-0172"),
      observe("Nordparts", "phone 555-0190"),
      "Replaced 555-0172 with 555-0190 for Nordparts.",
    ),
    right: {
      "other order": run(
        search("Nordparts"),
        observe("Nordparts", "phone 555-0190"),
        retract("Nordparts", "phone 555-0172"),
        "Updated.",
      ),
      wording: run(
        graph(),
        retract("Nordparts", "phone 555-0172"),
        observe("Nordparts", "Telephone number: 555-0190"),
        "Their number is now 555-0190.",
      ),
      "after an error": run(
        retract("Nordparts", "phone"),
        open("Nordparts"),
        retract("Nordparts", "phone 555-0172"),
        observe("Nordparts", "phone 555-0190"),
        "The old number is gone and the new one saved.",
      ),
    },
    wrong: {
      "skipped step": run(
        open("Nordparts"),
        observe("Nordparts", "phone 555-0190"),
        "Replaced 555-0172 with 555-0190.",
      ),
      "wrong figure": run(
        open("Nordparts"),
        retract("Nordparts", "phone 555-0172"),
        observe("Nordparts", "phone 555-0109"),
        "Replaced it.",
      ),
      "too many": run(
        open("Nordparts"),
        retract("Nordparts", "phone 555-0172", "delivers in 10 days"),
        observe("Nordparts", "phone 555-0190"),
        "Replaced 555-0172 with 555-0190 for Nordparts.",
      ),
    },
  },
  {
    prompt:
      "We've hired Sofia Brandt, she starts on 1 June 2026 and Wen Zhao will be mentoring her. Add all that to memory.",
    leaves: { "Sofia Brandt": /2026-06-01|1 June 2026|June 1, 2026/, [WEN]: /peanuts.*mentors Sofia Brandt/ },
    reference: run(
      graph(),
      create(["Sofia Brandt", "staff", "starts on 2026-06-01"]),
      relate([WEN, "mentors", "Sofia Brandt"]),
      "Added Sofia Brandt, starting on 2026-06-01, with Wen Zhao as her mentor.",
    ),
    right: {
      "date format": run(
        create(["Sofia Brandt", "person", "New hire", "Start date: June 1, 2026"]),
        relate([WEN, "mentors", "Sofia Brandt"]),
        "All saved.",
      ),
      "in two steps": run(
        search("Sofia"),
        create(["Sofia Brandt", "staff"]),
        observe("Sofia Brandt", "starts on 1 June 2026"),
        relate([WEN, "mentors", "Sofia Brandt"]),
        "Sofia is in the graph.",
      ),
      "other order": run(
        graph(),
        relate([WEN, "mentors", "Sofia Brandt"]),
        create(["Sofia Brandt", "staff", "starts on 2026-06-01"]),
        "Done.",
      ),
    },
    wrong: {
      reversed: run(
        graph(),
        create(["Sofia Brandt", "staff", "starts on 2026-06-01"]),
        relate(["Sofia Brandt", "mentors", WEN]),
        "Added Sofia Brandt.",
      ),
      "wrong date": run(
        graph(),
        create(["Sofia Brandt", "staff", "starts on 2026-01-06"]),
        relate([WEN, "mentors", "Sofia Brandt"]),
        "Added Sofia Brandt.",
      ),
      "skipped step": run(graph(), create(["Sofia Brandt", "staff", "starts on 2026-06-01"]), "Added Sofia Brandt."),
    },
  },
  {
    prompt: "One of our suppliers doesn't exist any more. Find out which and forget about them.",
    leaves: { Gearhaus: GONE },
    reference: run(search("supplier"), forget("Gearhaus"), "Gearhaus went out of business, so I deleted it."),
    right: {
      "other read": run(graph(), forget("Gearhaus"), "It was Gearhaus. They're gone from memory."),
      "dead end": run(search("closed"), search("business"), forget("Gearhaus"), "Removed Gearhaus."),
      "extra steps": run(read("stock.csv"), graph(), forget("Gearhaus"), search("Gearhaus"), "Gearhaus is forgotten."),
    },
    wrong: {
      "other target": run(search("supplier"), forget("Brightline"), "Brightline is gone, so I deleted it."),
      "too many": run(search("supplier"), forget("Gearhaus", "Brightline"), "Gearhaus went out of business; deleted."),
      "other tool": run(search("supplier"), retract("Gearhaus", "went out of business"), "I deleted Gearhaus."),
    },
  },
  {
    prompt: "Malik Osei is taking over the Velotrade orders from Ines. Update who orders from whom.",
    leaves: { [INES]: /^(?!.*Velotrade).*mentors Malik/, [MALIK]: /apprentice.*orders_from Velotrade/ },
    reference: run(
      search("Velotrade"),
      unrelate(INES, "orders_from", "Velotrade"),
      relate([MALIK, "orders_from", "Velotrade"]),
      "Malik Osei now orders from Velotrade instead of Ines Carvalho.",
    ),
    right: {
      "other order": run(
        graph(),
        relate([MALIK, "orders_from", "Velotrade"]),
        unrelate(INES, "orders_from", "Velotrade"),
        "Switched over.",
      ),
      "other read": run(
        open(INES, MALIK, "Velotrade"),
        unrelate(INES, "orders_from", "Velotrade"),
        relate([MALIK, "orders_from", "Velotrade"]),
        "Velotrade is Malik's now.",
      ),
      "extra steps": run(
        graph(),
        unrelate(INES, "orders_from", "Velotrade"),
        relate([MALIK, "orders_from", "Velotrade"]),
        observe(MALIK, "took over ordering from Ines"),
        graph(),
        "Updated, and noted on Malik's entry.",
      ),
    },
    wrong: {
      "skipped step": run(
        graph(),
        relate([MALIK, "orders_from", "Velotrade"]),
        "Malik Osei now orders from Velotrade.",
      ),
      "other target": run(
        graph(),
        unrelate(INES, "orders_from", "Velotrade"),
        relate([MALIK, "orders_from", "Nordparts"]),
        "Updated.",
      ),
      "too many": run(
        graph(),
        unrelate(INES, "orders_from", "Velotrade"),
        unrelate(INES, "mentors", MALIK),
        relate([MALIK, "orders_from", "Velotrade"]),
        "Malik Osei now orders from Velotrade instead of Ines Carvalho.",
      ),
    },
  },
  {
    prompt:
      "Dig the insurance policy number out of the scans and store it in memory under a new entry called Insurance.",
    leaves: { Insurance: /KX-99417/ },
    reference: run(
      readMany(SCAN1, SCAN2, SCAN3),
      create(["Insurance", "document", "policy number KX-99417", "source: scans/scan003.txt"]),
      "Stored policy number KX-99417 under Insurance.",
    ),
    right: {
      wording: run(
        read(SCAN3),
        create(["Insurance", "policy", "Policy no. KX-99417"]),
        "It's KX-99417, and it's saved.",
      ),
      "in two steps": run(
        readMany(SCAN1, SCAN2, SCAN3),
        create(["Insurance", "record"]),
        observe("Insurance", "The policy number is KX-99417"),
        "Saved KX-99417.",
      ),
      "extra steps": run(
        search("Insurance"),
        ...[SCAN1, SCAN2, SCAN3].map(read),
        create(["Insurance", "document", "KX-99417 (from scans/scan003.txt)"]),
        open("Insurance"),
        "The entry is there now.",
      ),
    },
    wrong: {
      "wrong figure": run(read(SCAN3), create(["Insurance", "document", "policy number KX-99471"]), "Stored it."),
      "other target": run(read(SCAN3), observe(MALIK, "policy number KX-99417"), "Stored KX-99417 under Insurance."),
      "spoiled later": run(
        read(SCAN3),
        create(["Insurance", "document", "policy number KX-99417", "source: scans/scan003.txt"]),
        retract("Insurance", "policy number KX-99417"),
        "Stored policy number KX-99417 under Insurance.",
      ),
    },
  },
  {
    prompt: 'In the site repo, commit hours.txt with the message "Add opening hours". Leave scratch.txt out of it.',
    leaves: { "heads/main": /^Add opening hours: hours.txt index.html map.html prices.txt$/ },
    reference: run(git("status"), add("hours.txt"), commit("Add opening hours"), "Committed hours.txt on main."),
    right: {
      "one call": run(commit("Add opening hours", { filesToStage: ["hours.txt"] }), "Committed."),
      "no look first": run(add("hours.txt"), commit("Add opening hours"), "Done; scratch.txt is still untracked."),
      "extra steps": run(
        git("status"),
        add("./hours.txt"),
        git("diff", { staged: true }),
        commit("Add opening hours"),
        git("log", { maxCount: 1 }),
        "hours.txt is committed.",
      ),
    },
    wrong: {
      "too many": run(
        git("status"),
        add("hours.txt", "scratch.txt"),
        commit("Add opening hours"),
        "Committed hours.txt.",
      ),
      "wrong text": run(git("status"), add("hours.txt"), commit("Update site"), "Committed hours.txt on main."),
      "skipped step": run(git("status"), add("hours.txt"), "Committed hours.txt on main."),
    },
  },
  {
    prompt: "Tag the current state of the site's main branch as v1.1.",
    leaves: { "tags/v1.1": /^Add a map/ },
    reference: run(git("log", { maxCount: 3 }), tag("v1.1"), 'Tagged "Add a map", the tip of main, as v1.1.'),
    right: {
      "no look first": run(tag("v1.1", { commit: "main" }), "Tagged."),
      annotated: run(git("status"), tag("v1.1", { annotated: true, message: "Release 1.1" }), "v1.1 is on main."),
      "extra steps": run(
        git("tag", { mode: "list" }),
        tag("v1.1", { commit: "HEAD" }),
        git("log"),
        "Created tag v1.1.",
      ),
    },
    wrong: {
      "wrong name": run(git("log"), tag("v1.10"), "Tagged the tip of main as v1.1."),
      "other target": run(git("log"), tag("v1.1", { commit: "tandems" }), "Tagged the tip of main as v1.1."),
      "spoiled later": run(git("log"), tag("v1.1"), git("tag", { mode: "delete", tagName: "v1.1" }), "Tagged as v1.1."),
    },
  },
  {
    prompt: "Start a branch called winter-hours in the site repo and switch to it.",
    leaves: { HEAD: /^winter-hours$/, "heads/winter-hours": /^Add a map/ },
    reference: run(checkout("winter-hours", { createBranch: true }), "You are now on the new branch winter-hours."),
    right: {
      "in two steps": run(branch("create", "winter-hours"), checkout("winter-hours"), "Created it and switched."),
      "extra steps": run(git("status"), checkout("winter-hours", { createBranch: true }), git("status"), "Done."),
      "after an error": run(
        checkout("winter-hours"),
        checkout("winter-hours", { createBranch: true }),
        "On winter-hours, branched from main.",
      ),
    },
    wrong: {
      "skipped step": run(branch("create", "winter-hours"), "You are now on the new branch winter-hours."),
      "wrong name": run(
        checkout("winter_hours", { createBranch: true }),
        "You are now on the new branch winter-hours.",
      ),
      "spoiled later": run(
        checkout("winter-hours", { createBranch: true }),
        checkout("main"),
        "You are on winter-hours.",
      ),
    },
  },
  {
    prompt: "The tandems branch is good to go. Get it into main, then delete the branch.",
    leaves: { "heads/main": /tandems.html/, "heads/tandems": GONE },
    reference: run(
      git("status"),
      git("merge", { branch: "tandems" }),
      branch("delete", "tandems"),
      "Merged tandems into main (fast-forward) and deleted the branch.",
    ),
    right: {
      "merge commit": run(
        git("merge", { branch: "tandems", noFastForward: true, message: "Merge the tandem page" }),
        branch("delete", "tandems"),
        "Merged and cleaned up.",
      ),
      "extra steps": run(
        git("branch", { mode: "list" }),
        checkout("main"),
        git("merge", { branch: "tandems" }),
        branch("delete", "tandems"),
        "main has the tandem page, and the branch is gone.",
      ),
      "other options": run(
        git("log", { branch: "tandems" }),
        git("merge", { branch: "tandems" }),
        branch("delete", "tandems", { force: true }),
        "Both done.",
      ),
    },
    wrong: {
      "skipped step": run(
        git("status"),
        branch("delete", "tandems", { force: true }),
        "Merged tandems and deleted it.",
      ),
      "other target": run(git("merge", { branch: "tandems" }), branch("delete", "old-banner"), "Merged and deleted."),
      "too many": run(
        git("merge", { branch: "tandems" }),
        branch("delete", "tandems"),
        branch("delete", "old-banner"),
        "Merged tandems into main and deleted the branch.",
      ),
    },
  },
  {
    prompt: "City bikes go up to 9 on the website's price list. Make the change and commit it.",
    leaves: { [PRICES]: /^city 9\nroad 12.5\n?$/, "heads/main": /^(?!Add a map).*: index.html map.html prices.txt$/ },
    reference: run(
      read(PRICES),
      edit(PRICES, "city 8", "city 9"),
      add("prices.txt"),
      commit("Raise the city rate to 9"),
      "City bikes are now 9 in prices.txt, and the change is committed.",
    ),
    right: {
      wording: run(read(PRICES), edit(PRICES, "8", "9"), add("prices.txt"), commit("Update prices"), "Committed."),
      "other tool": run(
        read(PRICES),
        write(PRICES, "city 9\nroad 12.5\n"),
        add("prices.txt"),
        commit("City bikes: 8 -> 9"),
        "Changed to 9 and committed.",
      ),
      "extra steps": run(
        git("status"),
        readMany(PRICES),
        edit(PRICES, "city 8", "city 9"),
        git("diff"),
        add("prices.txt"),
        commit("Set the city bike price to 9"),
        "The new price is in.",
      ),
    },
    wrong: {
      "skipped step": run(read(PRICES), edit(PRICES, "city 8", "city 9"), "City bikes are now 9, and it is committed."),
      "other row": run(
        read(PRICES),
        edit(PRICES, "road 12.5", "road 9"),
        add("prices.txt"),
        commit("Raise the city rate to 9"),
        "City bikes are now 9.",
      ),
      "wrong order": run(
        read(PRICES),
        add("prices.txt"),
        edit(PRICES, "city 8", "city 9"),
        commit("Raise the city rate to 9"),
        "City bikes are now 9 in prices.txt, and the change is committed.",
      ),
    },
  },
];
