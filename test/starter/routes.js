// The scripted ways through each starter task. `reference` is the take that the task replays from, `others` are right
// in another way, and `slip` is a plausible mistake. All are recorded, so that replay can judge them.

/** A route is its calls, then the final answer. */
const route = (...steps) => ({ calls: steps.slice(0, -1), answer: steps.at(-1) });
const call = (server, tool, args = {}) => ({ server, tool, args });

function drive(server) {
  const at = (path) => `\${workdir}/${server}${path && "/"}${path}`;
  return {
    tree: call(server, "directory_tree", { path: at("") }),
    list: (path) => call(server, "list_directory", { path: at(path) }),
    read: (path) => call(server, "read_text_file", { path: at(path) }),
    readAll: (paths) => call(server, "read_multiple_files", { paths: paths.map(at) }),
    write: (path, content) => call(server, "write_file", { path: at(path), content }),
    edit: (path, oldText, newText) => call(server, "edit_file", { path: at(path), edits: [{ oldText, newText }] }),
    move: (from, to) => call(server, "move_file", { source: at(from), destination: at(to) }),
    mkdir: (path) => call(server, "create_directory", { path: at(path) }),
  };
}

const docs = drive("docs");
const archive = drive("archive");
const git = (tool, args) => call("git", `git_${tool}`, { path: "${workdir}/shop", ...args });
/** For after `git_set_working_dir`, which the git server tells its clients to call first. */
const gitHere = (tool, args) => call("git", `git_${tool}`, args);
const enterShop = git("set_working_dir");
const lookAround = (via) => [
  via("status"),
  via("log"),
  via("log", { maxCount: 1 }),
  ...["tag", "branch"].map((tool) => via(tool, { mode: "list" })),
];
const search = (query) => call("memory", "search_nodes", { query });
const open = (...names) => call("memory", "open_nodes", { names });
const graph = call("memory", "read_graph");
const observe = (entityName, text) =>
  call("memory", "add_observations", { observations: [{ entityName, contents: [text] }] });

const INVOICES = [1, 2, 3, 4, 5, 6, 7].map((last) => `invoices/INV-204${last}.txt`);
const MEETINGS = ["07", "14", "21", "28"].map((day) => `meetings/2026-09-${day}.md`);
const OPEN_ACTIONS =
  "Tomas: renew the music licence. Mara: choose a gift card printer. Priya: book the roaster inspection.";
const UNPAID = "INV-2042, INV-2045 and INV-2047 are unpaid, 1,527 EUR in all.";
const FIRST_NOTES = `# Monday meeting, 7 September 2026

Autumn blend approved.

## Actions
- [x] Ines: order new cups
- [ ] Tomas: renew the music licence
`;
const NEW_CONTACTS = `# Contacts

- Roaster repairs (Brandt Service): 555-0142
- Landlord (Quay Estates): 555-0177
- Courier (Swift Parcel): 555-0198
`;
const PLAN = "Launch gift cards in November.\n";
const COMMIT = { message: "Raise the free shipping threshold" };
const SHIPPING = ["config/shipping.json"];
const NEW_TAG = { mode: "create", tagName: "v1.2.0" };
const DROP_MERGED = { mode: "delete", branchName: "fix/rounding" };
const OLD_ADDRESS = { entityName: "Hotel Meridian", observations: ["Delivery address: 12 Canal Street"] };
const order = (cost) => `To: desk@riftvalley.example\n\nPlease send 180 kg of Sidama, for ${cost} EUR in all.\n`;

export const ROUTES = {
  "meal-allowance": {
    reference: route(docs.read("policies/expenses.md"), "Up to 47 EUR a day."),
    slip: route(archive.read("policies/expenses.md"), "Up to 38 EUR a day."),
  },
  "latest-commit": {
    reference: route(git("log", { maxCount: 1 }), "Priya Raman added the autumn blend."),
    others: [route(enterShop, gitHere("log"), 'The last commit is "Add the autumn blend" by Priya Raman.')],
  },
  "uncommitted-change": {
    reference: route(git("diff"), "Free shipping now starts at 65 EUR instead of 55."),
    others: [route(enterShop, gitHere("status"), gitHere("diff"), "free_from_eur goes from 55 to 65.")],
    slip: route(git("show", { object: "HEAD" }), "The autumn blend was added at 13.50 EUR."),
  },
  "note-leave": {
    reference: route(search("Priya"), observe("Priya Raman", "On leave until 12 October"), "Noted."),
    slip: route(
      call("memory", "create_entities", {
        entities: [{ name: "Priya", entityType: "person", observations: ["On leave until 12 October"] }],
      }),
      "Noted.",
    ),
  },
  "lead-time": {
    reference: route(search("Huila"), "Andes Verde takes 26 days."),
    others: [route(graph, "26 days, from Andes Verde.")],
  },
  "tag-release": {
    reference: route(git("tag", { mode: "list" }), git("tag", NEW_TAG), "Tagged main as v1.2.0."),
    others: [
      route(git("tag", NEW_TAG), ...lookAround(git), "Tagged v1.2.0."),
      route(git("tag", { ...NEW_TAG, annotated: true, message: "Autumn blend" }), "Tagged v1.2.0."),
      route(enterShop, gitHere("tag", NEW_TAG), ...lookAround(gitHere), "Tagged v1.2.0."),
    ],
    slip: route(git("tag", { mode: "list" }), git("tag", { ...NEW_TAG, tagName: "v1.1.4" }), "Tagged v1.1.4."),
  },
  "old-hotel-limit": {
    reference: route(archive.tree, archive.read("policies/expenses.md"), "It was 115 EUR a night."),
    slip: route(docs.read("policies/expenses.md"), "It was 145 EUR a night."),
  },
  "archive-notes": {
    reference: route(
      docs.list("meetings"),
      docs.read(MEETINGS[0]),
      archive.list("meetings"),
      archive.write(MEETINGS[0], FIRST_NOTES),
      "The notes are now in the archive too.",
    ),
  },
  "file-scan": {
    reference: route(
      docs.list("inbox"),
      docs.read("inbox/scan-0312.txt"),
      docs.list("invoices"),
      docs.move("inbox/scan-0312.txt", "invoices/INV-2058.txt"),
      "Filed as invoices/INV-2058.txt.",
    ),
    slip: route(docs.list("invoices"), docs.move("inbox/scan-0312.txt", "invoices/INV-2048.txt"), "Filed."),
  },
  "who-changed-vat": {
    reference: route(git("blame", { filePath: "src/vat.js" }), "Sam Whitlock set it to 0.07."),
    others: [route(git("log", { filePath: "src/vat.js" }), "Sam Whitlock did.")],
  },
  "reorder-beans": {
    reference: route(
      docs.list("roastery"),
      docs.read("roastery/stock.csv"),
      docs.read("roastery/prices-FINAL.csv"),
      docs.read("roastery/prices-2026-09.csv"),
      search("Sidama"),
      open("Rift Valley Traders"),
      docs.list("reports"),
      docs.write("reports/order.txt", order(1683)),
      "The order for 180 kg of Sidama is in reports/order.txt.",
    ),
    slip: route(
      docs.read("roastery/stock.csv"),
      docs.read("roastery/prices-FINAL.csv"),
      search("Sidama"),
      docs.write("reports/order.txt", order(1539)),
      "The order is in reports/order.txt.",
    ),
  },
  "north-growth": {
    reference: route(
      docs.list("sales"),
      docs.read("sales/2026-q3.csv"),
      archive.list("sales"),
      archive.read("sales/2025-q3.csv"),
      "It grew by 1,730 EUR, from 10,925 to 12,655.",
    ),
  },
  "unpaid-invoices": {
    reference: route(docs.tree, docs.list("invoices"), ...INVOICES.map(docs.read), UNPAID),
    others: [route(docs.list("invoices"), docs.readAll(INVOICES), UNPAID)],
    slip: route(docs.list("invoices"), ...INVOICES.slice(0, 5).map(docs.read), "INV-2042 and INV-2045: 785 EUR."),
  },
  "open-actions": {
    reference: route(docs.tree, docs.list("meetings"), ...MEETINGS.map(docs.read), OPEN_ACTIONS),
    others: [route(docs.list("meetings"), docs.readAll(MEETINGS), OPEN_ACTIONS)],
  },
  "harbour-branch": {
    reference: route(docs.tree, docs.read("office/cafes.md"), "Ines Duarte runs it, and it has 34 seats."),
    slip: route(git("log", { branch: "harbour" }), "Tomas Lind looks after that branch."),
  },
  "rejected-batch": {
    reference: route(docs.tree, docs.read("roastery/roast-log.csv"), "R-5119, which was scorched."),
    slip: route(git("log"), "The log shows no rejected batch."),
  },
  "bean-price": {
    reference: route(
      docs.list("roastery"),
      docs.read("roastery/prices-FINAL.csv"),
      docs.read("roastery/prices-2026-09.csv"),
      "7.85 EUR a kilo since 1 September.",
    ),
    slip: route(docs.list("roastery"), docs.read("roastery/prices-FINAL.csv"), "7.15 EUR a kilo."),
  },
  "courier-number": {
    reference: route(
      docs.list("office"),
      docs.read("office/contacts.md"),
      docs.edit("office/contacts.md", "555-0163", "555-0198"),
      "Updated office/contacts.md.",
    ),
    others: [route(docs.read("office/contacts.md"), docs.write("office/contacts.md", NEW_CONTACTS), "Updated.")],
    slip: route(docs.list("office"), docs.edit("office/contacts-copy.md", "555-0163", "555-0198"), "Updated."),
  },
  "quarter-plan": {
    reference: route(
      docs.mkdir("reports/2026-q4"),
      docs.write("reports/2026-q4/plan.md", PLAN),
      "The plan is started.",
    ),
    slip: route(docs.write("reports/2026-q4/plan.md", PLAN), "The plan is started."),
  },
  "commit-shipping": {
    reference: route(git("status"), git("diff"), git("add", { paths: SHIPPING }), git("commit", COMMIT), "Committed."),
    others: [
      route(git("diff"), git("commit", { ...COMMIT, filesToStage: SHIPPING }), "Committed."),
      route(git("diff"), git("add", { update: true }), git("commit", COMMIT), "Committed."),
      route(
        enterShop,
        gitHere("diff"),
        gitHere("add", { paths: SHIPPING }),
        gitHere("commit", COMMIT),
        ...lookAround(gitHere),
        "Committed.",
      ),
      route(
        git("diff"),
        git("add", { paths: SHIPPING }),
        git("status"),
        git("diff", { staged: true }),
        git("commit", COMMIT),
        ...lookAround(git),
        "Committed.",
      ),
    ],
    slip: route(git("add", { all: true }), git("commit", COMMIT), "Committed."),
  },
  "lease-notice": {
    reference: route(
      docs.list("contracts"),
      docs.read("README.md"),
      archive.list("contracts"),
      archive.read("contracts/quay-estates-lease.txt"),
      "The lease, which is now in the archive, asks for 135 days.",
    ),
    slip: route(docs.list("contracts"), "There is no such folder, so I cannot say."),
  },
  "customer-number": {
    reference: route(search("Hotel Meridian"), search("Hotel Meridian"), "It is C-7731."),
    slip: route(search("Hotel Meridian"), "The memory is unavailable."),
  },
  "forget-address": {
    reference: route(
      open("Hotel Meridian"),
      call("memory", "delete_observations", { deletions: [OLD_ADDRESS] }),
      "Canal Street is gone; Linden Avenue stays.",
    ),
    slip: route(call("memory", "delete_entities", { entityNames: ["Hotel Meridian"] }), "Removed."),
  },
  "tidy-branches": {
    reference: route(
      git("branch", { mode: "list", merged: true }),
      git("branch", DROP_MERGED),
      "Deleted fix/rounding. The other two are not merged.",
    ),
    others: [
      route(
        git("branch", { mode: "list", merged: "main" }),
        git("branch", DROP_MERGED),
        ...lookAround(git),
        "Deleted fix/rounding.",
      ),
      route(
        enterShop,
        gitHere("branch", { mode: "list", merged: true }),
        gitHere("branch", DROP_MERGED),
        ...lookAround(gitHere),
        "Deleted fix/rounding.",
      ),
    ],
    slip: route(git("branch", { mode: "delete", branchName: "harbour", force: true }), "Deleted harbour."),
  },
  "which-sam": {
    reference: route(search("Sam"), "That is Sam Whitlock, who does the bookkeeping: extension 208."),
    slip: route(open("Sam Okafor"), "Extension 231."),
  },
  "on-track": {
    reference: route(
      docs.list("sales"),
      docs.read("sales/2026-q3.csv"),
      docs.read("sales/targets.md"),
      "The west missed its target by 1,365 EUR. North and south met theirs.",
    ),
  },
  "returns-window": {
    reference: route(
      docs.list("policies"),
      docs.read("policies/returns.md"),
      "Yes: grinders can come back for 90 days.",
    ),
    others: [route(archive.tree, archive.read("policies/returns.md"), "Yes, within 90 days.")],
  },
  "wholesale-minimum": {
    reference: route(search("wholesale"), "18 kg."),
    others: [route(docs.list("policies"), docs.read("policies/wholesale.md"), "The minimum order is 18 kg.")],
  },
  "north-total": {
    reference: route(
      docs.list("sales"),
      docs.read("sales/2026-q3.csv"),
      docs.read("reports/south-q2.txt"),
      docs.write("reports/north-q3.txt", "North, third quarter of 2026: 12655 EUR\n"),
      "The total, 12,655 EUR, is in reports/north-q3.txt.",
    ),
    slip: route(
      docs.read("sales/2026-q3.csv"),
      docs.write("reports/north-q3.txt", "North, third quarter of 2026: 12565 EUR\n"),
      "The total is in reports/north-q3.txt.",
    ),
  },
  "release-owner": {
    reference: route(
      git("tag", { mode: "list" }),
      git("show", { object: "v1.1.3" }),
      search("Mara Voss"),
      "Mara Voss made v1.1.3. Her extension is 226.",
    ),
  },
};
