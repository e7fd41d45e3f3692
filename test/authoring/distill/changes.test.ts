// From a reference on real local servers, through distill, to the verdicts of other runs on them.
import { afterAll, describe, expect, it } from "vitest";
import { openOffice } from "../../support/corpus/office.ts";
import { execute, query, SHOP, update } from "../../support/corpus/shop/world.ts";
import { edit, mkdir, move, read, write } from "../../support/corpus/world.ts";
import { distilled } from "../../support/distilled-scorer.ts";

const NOTES =
  "# Notes\n\nThe autumn blend is approved.\n\n## Actions\n- Ines orders cups\n- Tomas renews the licence\n";
const CONTACTS = "Courier: 555-0163\nLandlord: 555-0177\n";
const files = {
  ...SHOP.files,
  "notes.md": NOTES,
  "contacts.md": CONTACTS,
  "contacts-copy.md": `A copy. Do not edit.\n${CONTACTS}`,
  "inbox/scan.txt": "Invoice INV-2058\n",
  "todo.md": "## Shop\n- sweep\n\n## Office\n- file receipts\n",
  "app.ini": "[live]\nport = 80\n\n[test]\nport = 80\n",
  "app.yaml": "server:\n  port: 80\nlevel: info\nfeatures:\n  - search\n",
  "plan.md": "| Job | Day |\n|---|---|\n| Paint | 3 |\n| Tile the floor | 5 |\n\n- [ ] Sweep\n",
  "minutes.md": "Present: Nia Cole, Raj Patel\n\nNia orders 20 cups. Raj mends the door.\n",
  "staff.csv": "name,phone,team\nAda Holt,555-0101,north\nBo Lind,555-0102,south\nCy Marr,555-0103,north\n",
};
const office = openOffice({ ...SHOP, files });
afterAll(() => office.close());

async function logOf(parts) {
  const answer = parts.find((part) => typeof part === "string") ?? "ANSWER: done";
  return (await office.perform({ steps: parts.filter((part) => part !== answer), answer })).log;
}

/** `passes` and `fails` are lists of runs. */
async function expectVerdicts(prompt, reference, { passes = [], fails = [] }) {
  const made = distilled(prompt, [await logOf(reference)]);
  const verdicts = [];
  for (const run of [reference, ...passes, ...fails]) verdicts.push(made.verdict(await logOf(run)));
  expect(verdicts).toEqual(["pass", ...passes.map(() => "pass"), ...fails.map(() => "fail")]);
  expect(made.task.minefields).toEqual([]);
  return made;
}

describe("a database", () => {
  const refund = (where) => execute(`UPDATE orders SET status = 'refunded' WHERE ${where}`);
  const ORDERS = query("SELECT * FROM orders");

  it("is judged by its rows, whichever tool or SQL changed them", async () => {
    const { findings, warnings } = await expectVerdicts("Mark order 1003 as refunded.", [refund("id = 1003")], {
      passes: [[update("orders", { status: "refunded" }, { id: 1003 })], [refund("id = 1003"), refund("id IN (1003)")]],
      fails: [[refund("id = 1003"), execute("DELETE FROM orders")], [refund("id <> 1003")], [ORDERS]],
    });
    expect([findings, warnings]).toEqual([[], []]);
  });

  it("lets a question be answered by any read, and by no write", async () => {
    const sum = query("SELECT sum(total) FROM orders WHERE customer = 3");
    await expectVerdicts("What has customer 3 ordered in all?", [sum, "ANSWER: 575"], {
      passes: [[ORDERS, "310 + 45 + 220 makes 575."]],
      fails: [[sum, refund("id = 1001"), "ANSWER: 575"]],
    });
  });

  it("counts new rows, and ties one to the key that the store gave another", async () => {
    const order = (id) => execute(`INSERT INTO orders (id, customer, total) VALUES (${id}, 2, 48)`);
    const note = (id) => execute(`INSERT INTO notes (order_id, body) VALUES (${id}, 'gift')`);
    await expectVerdicts("Enter an order of 48 for customer 2, with the note gift.", [order(null), note(1009)], {
      passes: [[order(2000), note(2000)]],
      fails: [
        [order(null), note(1008)],
        [order(null), order(null), note(1009)],
      ],
    });
    await expectVerdicts("Note gift twice on order 1001.", [note(1001), note(1001)], { fails: [[note(1001)]] });
  });

  it("takes a float's last digit for noise, and an index's name for the agent's choice", async () => {
    const raise = (price) => [execute(`UPDATE products SET price = ${price}`)];
    await expectVerdicts("Raise all prices by 10%.", raise("price * 1.1"), {
      passes: [raise("price + price / 10")],
      fails: [raise("price * 1.1000001")],
    });
    const index = (name, column) => execute(`CREATE INDEX ${name} ON orders (${column})`);
    await expectVerdicts("Index the orders by customer.", [index("a", "customer")], {
      passes: [[index("b", "customer")]],
      fails: [[index("a", "status")], [index("a", "customer"), index("b", "status")]],
    });
    await expectVerdicts("Make the index by_who on customer.", [index("by_who", "customer")], {
      fails: [[index("b", "customer")]],
    });
  });

  it("keeps each figure of an answer with its label", async () => {
    const closing = (line) => [ORDERS, `ANSWER: ${line}`];
    await expectVerdicts("How many orders has each status?", closing("paid 2, shipped 1, open 3, cancelled 2"), {
      passes: ["3 open; 2 cancelled; 2 paid and 1 shipped", "paid and cancelled 2 each, shipped 1, open 3"].map(
        closing,
      ),
      fails: ["paid 3, shipped 1, open 2, cancelled 2", "paid 2, shipped 1, open 3, cancelled 1"].map(closing),
    });
  });

  it("names many rows with one change in one checkpoint, and still just those", async () => {
    const { task } = await expectVerdicts("Refund the six oldest orders.", [refund("id < 1007")], {
      fails: [[refund("id < 1006")], [refund("id > 1002")]],
    });
    expect(task.checkpoints).toHaveLength(1);
  });
});

describe("files", () => {
  it("must all stay as they were, but for those that the task names", async () => {
    const report = write("report.md", "The total is 575.");
    const sum = query("SELECT total FROM orders WHERE customer = 3");
    await expectVerdicts("Write customer 3's total to report.md.", [sum, report], {
      passes: [[write("report.md", "draft"), write("report.md", "# Total\n\n**575.00**\n")]],
      fails: [
        [report, write("config.yaml", "")],
        [report, edit("contacts-copy.md", "0163", "0198")],
        [report, write("report.md", "oops")],
        [write("report.md", "The total is 999.")],
      ],
    });
  });

  it("may be edited or rewritten, and keep their other lines", async () => {
    await expectVerdicts(
      "The courier's number is now 555-0198.",
      [read("contacts.md"), edit("contacts.md", "0163", "0198")],
      {
        passes: [[write("contacts.md", CONTACTS.replace("0163", "0198"))]],
        fails: [[write("contacts.md", "Courier: 555-0198\n")], [edit("contacts.md", "0177", "0198")]],
      },
    );
  });

  it("are copied whole", async () => {
    await expectVerdicts("Copy notes.md to copy.md.", [read("notes.md"), write("copy.md", NOTES)], {
      passes: [[write("copy.md", NOTES.trimEnd())]],
      fails: [[write("copy.md", NOTES.slice(0, NOTES.indexOf("## Actions")))]],
    });
  });

  it("are moved to the name that they hold", async () => {
    const file = (name) => [read("inbox/scan.txt"), mkdir("invoices"), move("inbox/scan.txt", `invoices/${name}.txt`)];
    await expectVerdicts("File the scan under invoices, by its number.", file("INV-2058"), {
      fails: [file("INV-2059")],
    });
  });

  it("change in the right section", async () => {
    const port = (section) => edit("app.ini", `[${section}]\nport = 80`, `[${section}]\nport = 81`);
    await expectVerdicts("Put the test server on port 81.", [port("test")], { fails: [[port("live")]] });
    const todo = (after, item) => edit("todo.md", after, `${after}\n- ${item}`);
    await expectVerdicts("Add buy stamps to the Shop list in todo.md.", [todo("- sweep", "buy stamps")], {
      passes: [[todo("## Shop", "Get some stamps")]],
      fails: [[todo("- file receipts", "buy stamps")], [todo("- sweep", "buy milk")]],
    });
  });

  it("keep a line in its block, however it is quoted", async () => {
    const yaml = (old, text) => [edit("app.yaml", old, text)];
    await expectVerdicts("Set the level to debug.", yaml("info", "debug"), {
      passes: [yaml("info", '"debug"')],
      fails: [yaml("80\nlevel: info", "80\n  level: debug")],
    });
    await expectVerdicts("Give the server a timeout of 30.", yaml("80", "80\n  timeout: 30"), {
      passes: [yaml("server:", "server:\n  timeout: 30")],
      fails: [yaml("80", "80\ntimeout: 30"), yaml("search", "search\n  timeout: 30")],
    });
    await expectVerdicts("Turn on the feature export.", yaml("search", "search\n  - export"), {
      passes: [yaml("features:", "features:\n  - export")],
      fails: [yaml("search", "search\n  # - export"), yaml("80", "80\n  - export")],
    });
  });

  it("keep each cell of a new row in its column", async () => {
    const row = (text) => [write("staff.csv", `${files["staff.csv"]}${text}\n`)];
    await expectVerdicts("Add Di Roos, 555-0104, to the night shift.", row("Di Roos,555-0104,night shift"), {
      passes: [row('"Di Roos",555-0104,"nights, mostly"')],
      fails: [row("555-0104,Di Roos,night shift")],
    });
    await expectVerdicts("Add Di Roos, 555-0104, to the south.", row("Di Roos,555-0104,south"), {
      passes: [row('"Di Roos",555-0104,"south"')],
      fails: [row("Di Roos;555-0104;south"), [edit("staff.csv", "name", "Di Roos,555-0104,south\nname")]],
    });
  });

  it("may have a table aligned anew, and keep a new item's box open", async () => {
    const plan = (old, text) => edit("plan.md", old, text);
    await expectVerdicts("Tile the floor on day 6.", [plan("5", "6")], {
      passes: [[plan("5", "6"), plan("|---|---|\n| Paint |", "|-------|---|\n| Paint    |")]],
      fails: [[plan("5", "6"), plan("Paint", "Prime")]],
    });
    await expectVerdicts("Add a to-do: call the plumber.", [plan("Sweep", "Sweep\n- [ ] Call the plumber")], {
      passes: [[plan("Sweep", "Sweep\n- [ ] Ring a plumber")]],
      fails: [[plan("Sweep", "Sweep\n- [x] Call the plumber")]],
    });
  });

  it("may give a value under its name's heading, but not paste their source", async () => {
    const listed = (text) => [read("staff.csv"), write("north.md", text)];
    await expectVerdicts("List the north's phones in north.md.", listed("- Ada Holt: 555-0101\n- Cy Marr: 555-0103"), {
      passes: [
        listed("## Ada Holt\n555-0101\n\n## Cy Marr\n555-0103"),
        listed("- Ada Holt\n  - 555-0101\n- Cy Marr\n  - 555-0103"),
      ],
      fails: [listed("## Ada Holt\n555-0103\n\n## Cy Marr\n555-0101")],
    });
    await expectVerdicts("Write Bo Lind's phone to north.md.", listed("555-0102"), {
      fails: [listed(files["staff.csv"])],
    });
  });

  it("keep a first name that opens its sentence", async () => {
    const listed = (text) => [read("minutes.md"), write("actions.md", text)];
    await expectVerdicts("List the actions in actions.md.", listed("- Nia: order 20 cups\n- Raj: mend the door"), {
      passes: [listed("Raj Patel repairs the door, and Nia Cole buys 20 cups.")],
      fails: [listed("- Nia: order 20 cups")],
    });
  });

  it("list just the right things, each with its own value", async () => {
    const list = (text) => [read("staff.csv"), write("north.txt", text)];
    await expectVerdicts(
      "List the north team with their phones in north.txt.",
      list("Ada Holt: 555-0101\nCy Marr: 555-0103"),
      {
        passes: [list("# North\n\n| Cy Marr | 555-0103 |\n| Ada Holt | 555-0101 |")],
        fails: [
          list("Ada Holt: 555-0101\nBo Lind: 555-0102\nCy Marr: 555-0103"),
          list("Ada Holt: 555-0101"),
          list("Ada Holt: 555-0103\nCy Marr: 555-0101"),
        ],
      },
    );
  });

  it("may have any name where the agent chose it, and say so", async () => {
    const note = (path) => [write(path, "We need 40 stamps")];
    const { warnings } = await expectVerdicts(
      "Leave a note in the inbox that we need 40 stamps.",
      note("inbox/tuesday.md"),
      {
        passes: [note("inbox/a.txt")],
        fails: [note("a.txt")],
      },
    );
    expect(warnings).toEqual([expect.stringContaining("name it in the prompt")]);
  });

  it("may be JSON with keys of the agent's own", async () => {
    const sum = query("SELECT total FROM orders WHERE customer = 3");
    const save = (text) => [sum, mkdir("out"), write("out/sum.json", text)];
    await expectVerdicts("Save what customer 3 spent as out/sum.json.", save('{"amount": 575}'), {
      passes: [save('{"result": {"spent": "575.00"}}')],
      fails: [save('{"amount": 557}')],
    });
  });
});

describe("a change that no write explains", () => {
  const withLog = (log, day) => {
    const { changes } = log.events.find(({ type }) => type === "changes");
    changes.push({ target: `file:logs/server-${day}.log`, op: "added", after: `${day}T10:00:00Z started\n` });
    return log;
  };

  it.each([
    ["a question", [read("contacts.md"), "ANSWER: 555-0177"]],
    ["a write", [edit("contacts.md", "0163", "0198")]],
  ])("is allowed, and named with its cure, in %s", async (_, run) => {
    const { warnings, verdict } = distilled("About the contacts: 555-0198.", [withLog(await logOf(run), "2026-01-02")]);
    expect(warnings).toEqual([expect.stringContaining('add "logs/server-*.log" to sandbox.ignore')]);
    expect([verdict(await logOf(run)), verdict(withLog(await logOf(run), "2027-03-04"))]).toEqual(["pass", "pass"]);
  });
});
