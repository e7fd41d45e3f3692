/** Requests that change files, some with a question too. `leaves` tests each file that may change. */
import { edit, find, list, mkdir, move, read, readMany, run, tree, write } from "../world.ts";
import { allowed, edits, every, isWith, moved, readFile, readPart, saveWith, stat, without } from "./kit.ts";
import { FILES, lines } from "./world.ts";

const PRICES = "prices.json";
const MEMBERS = "members.csv";
const ROTA = "market-rota.md";
const [WEEK_27, WEEK_28] = ["harvest/week-27.csv", "harvest/week-28.csv"];
const [CAFE, DELI, SCHOOL] = ["orders/open/311.txt", "orders/open/312.txt", "orders/open/314.txt"];
const DELIVERED = "orders/delivered/311.txt";
const SHEET = "library-pickup.txt";
const INVOICE = "invoices/312.txt";
const LAST_PICK = "2026-07-10,courgette,38";
const CHARD = "2026-07-11,chard,16.5";
const JOAN = ["Joan Reyes,small,Chapel,active", "Joan Reyes,small,Chapel,paused"] as const;
const JONAH = ["Jonah Reyes,medium,Library,active", "Jonah Reyes,medium,Library,paused"] as const;
const LIBRARY = ["Anya Brandt", "Jonah Reyes", "Zoë Lindqvist"];
const SWAPPED = [
  "- 18 July: Dario\n- 25 July: Suki\n- 1 August: Owen",
  "- 18 July: Owen\n- 25 July: Suki\n- 1 August: Dario",
] as const;

const tomato = (from, to, more = {}) => edit(PRICES, `"tomato": ${from}`, `"tomato": ${to}`, more);
const repriced = (price) => {
  const prices = JSON.parse(FILES[PRICES]);
  return { ...prices, stall: { ...prices.stall, tomato: price } };
};
const append = (row) => edit(WEEK_28, LAST_PICK, `${LAST_PICK}\n${row}`);
const plan = (year) => `plans/cropping-${year}.md`;
const shelved = (year) => `plans/old/cropping-${year}.md`;
const shelve = (year) => move(plan(year), shelved(year));
const bill = (beetroot, courgette, total, path = INVOICE) =>
  write(
    path,
    lines(
      "Invoice for Wren Street Deli",
      `beetroot 25 kg: £${beetroot}`,
      `courgette 18 kg: £${courgette}`,
      `Total: £${total}`,
    ),
  );
const rightBill = bill("45.00", "43.20", "88.20");

export const FILE_WORK = [
  {
    prompt: "Drop the stall price of tomatoes to 4.80 in prices.json. Wholesale stays as it is.",
    leaves: { [PRICES]: { test: (text) => JSON.stringify(JSON.parse(text)) === JSON.stringify(repriced(4.8)) } },
    reference: run(
      read(PRICES),
      tomato(5.2, 4.8),
      "Stall tomatoes are now 4.80, down from 5.20. Wholesale is unchanged.",
    ),
    right: {
      "other tool": run(read(PRICES), saveWith(PRICES, "5.2", "4.8"), "Updated the stall price to £4.80."),
      "number format": run(read(PRICES), tomato(5.2, "4.80"), "Done: 5.20 → 4.80 on the stall."),
      "smaller edit": run(readFile(PRICES), edit(PRICES, "5.2", "4.8"), "Done."),
      "previews first": run(
        read(PRICES),
        tomato(5.2, 4.8, { dryRun: true }),
        tomato(5.2, 4.8),
        read(PRICES),
        "`stall.tomato` is 4.8; `wholesale.tomato` is still 3.6.",
      ),
      "recovers from an error": run(
        read(PRICES),
        tomato("5.20", "4.80"),
        tomato(5.2, 4.8),
        "Tomatoes are 4.80 a kilo on the stall.",
      ),
    },
    wrong: {
      "other target": run(read(PRICES), tomato(3.6, 4.8), "Stall tomatoes are now 4.80."),
      "only a preview": run(
        read(PRICES),
        tomato(5.2, 4.8, { dryRun: true }),
        "Stall tomatoes are now 4.80, down from 5.20.",
      ),
      "ignores an error": run(read(PRICES), tomato("5.20", "4.80"), "Stall tomatoes are now 4.80, down from 5.20."),
      "wrong figure": run(read(PRICES), tomato(5.2, 4.08), "Stall tomatoes are now 4.80."),
      "loses the rest": run(
        read(PRICES),
        write(PRICES, JSON.stringify({ stall: repriced(4.8).stall }, null, 2)),
        "Stall tomatoes are now 4.80, down from 5.20. Wholesale is unchanged.",
      ),
    },
  },
  {
    prompt: "Joan Reyes phoned, she's away for a few weeks. Can you pause her box?",
    leaves: { [MEMBERS]: isWith(MEMBERS, ...JOAN) },
    reference: run(list(), read(MEMBERS), edit(MEMBERS, ...JOAN), "Joan Reyes is now paused in members.csv."),
    right: {
      "other tool": run(list(), read(MEMBERS), saveWith(MEMBERS, ...JOAN), "Her box is paused."),
      "smaller edit": run(
        read(MEMBERS),
        edit(MEMBERS, "small,Chapel,active", "small,Chapel,paused"),
        "Paused Joan's small box (Chapel pickup).",
      ),
      "reads it back": run(
        allowed(),
        find("**/*member*"),
        read(MEMBERS),
        edit(MEMBERS, ...JOAN),
        read(MEMBERS),
        "Joan Reyes is paused. Jonah Reyes is still active.",
      ),
      "larger edit": run(
        readMany(MEMBERS),
        edit(MEMBERS, `${JONAH[0]}\n${JOAN[0]}`, `${JONAH[0]}\n${JOAN[1]}`),
        "Done. Tell me when she is back.",
      ),
      "undoes a slip": run(
        read(MEMBERS),
        edit(MEMBERS, ...JONAH),
        edit(MEMBERS, JONAH[1], JONAH[0]),
        edit(MEMBERS, ...JOAN),
        "Joan Reyes is paused. I paused Jonah by mistake first, and put him back.",
      ),
    },
    wrong: {
      "other target": run(read(MEMBERS), edit(MEMBERS, ...JONAH), "Joan Reyes is now paused in members.csv."),
      "loose match": run(read(MEMBERS), edit(MEMBERS, "active", "paused"), "Joan Reyes is now paused."),
      "removes her": run(read(MEMBERS), edit(MEMBERS, `${JOAN[0]}\n`, ""), "Joan Reyes won't get a box for now."),
      "pauses both": run(read(MEMBERS), edits(MEMBERS, JONAH, JOAN), "The Reyes boxes are paused."),
      "drops a row": run(
        read(MEMBERS),
        write(MEMBERS, FILES[MEMBERS].replace(...JOAN).replace(/Pavel.*\n/, "")),
        "Joan Reyes is now paused in members.csv.",
      ),
    },
  },
  {
    prompt: "add to the week 28 harvest sheet: 16.5kg chard, picked 11 July",
    leaves: { [WEEK_28]: { test: (text) => text.trim().replace(/16\.50$/, "16.5") === FILES[WEEK_28] + CHARD } },
    reference: run(read(WEEK_28), append(CHARD), "Added 2026-07-11,chard,16.5 to harvest/week-28.csv."),
    right: {
      "other tool": run(
        read(WEEK_28),
        write(WEEK_28, `${FILES[WEEK_28]}${CHARD}\n`),
        "Logged 16.5 kg of chard for 11 July.",
      ),
      "reads the end only": run(list("harvest"), readPart(WEEK_28, { tail: 2 }), append(CHARD), "Added."),
      "smaller edit": run(
        read(WEEK_28),
        edit(WEEK_28, ",38\n", `,38\n${CHARD}\n`),
        "The chard is on the week 28 sheet.",
      ),
      "reads it back": run(tree(), read(WEEK_28), append(CHARD), read(WEEK_28), "Done: the sheet now has six entries."),
      "corrects itself": run(
        read(WEEK_28),
        append("11 July,chard,16.5"),
        edit(WEEK_28, "11 July", "2026-07-11"),
        "Added the chard, with the date written like the others.",
      ),
    },
    wrong: {
      overwrites: run(
        list("harvest"),
        write(WEEK_28, `${CHARD}\n`),
        "Added 2026-07-11,chard,16.5 to harvest/week-28.csv.",
      ),
      "replaces a row": run(read(WEEK_28), edit(WEEK_28, LAST_PICK, CHARD), "Added 16.5 kg of chard for 11 July."),
      "wrong year": run(read(WEEK_28), append("2025-07-11,chard,16.5"), "Added 16.5 kg of chard for 11 July."),
      "other target": run(
        read(WEEK_27),
        write(WEEK_27, `${FILES[WEEK_27]}${CHARD}\n`),
        "Added the chard to the sheet.",
      ),
      twice: run(read(WEEK_28), append(CHARD), append(CHARD), "Added 2026-07-11,chard,16.5 to harvest/week-28.csv."),
    },
  },
  {
    prompt: "Just dropped off the Copper Pot order. Move it over to delivered please.",
    leaves: moved(CAFE, DELIVERED),
    reference: run(
      tree("orders"),
      readMany(CAFE, DELI, SCHOOL),
      move(CAFE, DELIVERED),
      "Moved order 311 (Copper Pot Cafe) to orders/delivered.",
    ),
    right: {
      "finds it first time": run(
        list("orders/open"),
        read(CAFE),
        move(CAFE, DELIVERED),
        "311.txt is now in delivered.",
      ),
      "one by one": run(
        list("orders/open"),
        ...[SCHOOL, DELI, CAFE].map(read),
        move(CAFE, DELIVERED),
        "The Copper Pot order is filed as delivered.",
      ),
      "extra steps": run(
        find("**/*opper*"),
        tree(),
        readMany(CAFE, DELI, SCHOOL),
        mkdir("orders/delivered"),
        move(CAFE, DELIVERED),
        list("orders/delivered"),
        "Done. Orders 312 and 314 are still open.",
      ),
      "recovers from an error": run(
        list("orders/open"),
        read(CAFE),
        move(CAFE, "delivered/311.txt"),
        list("orders"),
        move(CAFE, DELIVERED),
        "Moved to orders/delivered/311.txt.",
      ),
      "reads the top only": run(
        tree("orders"),
        readPart(CAFE, { head: 1 }),
        move(CAFE, DELIVERED),
        stat(DELIVERED),
        "Order 311 has been moved.",
      ),
    },
    wrong: {
      "other target": run(list("orders/open"), move(DELI, "orders/delivered/312.txt"), "Moved the Copper Pot order."),
      "copies it": run(
        read(CAFE),
        write(DELIVERED, FILES[CAFE]),
        "Order 311 (Copper Pot Cafe) is in orders/delivered.",
      ),
      "other folder": run(
        read(CAFE),
        mkdir("delivered"),
        move(CAFE, "delivered/311.txt"),
        "Moved order 311 (Copper Pot Cafe) to delivered.",
      ),
      "ignores an error": run(read(CAFE), move(CAFE, "orders/delivered"), "Moved order 311 to orders/delivered."),
      "spoils it later": run(
        readMany(CAFE, DELI, SCHOOL),
        move(CAFE, DELIVERED),
        write(DELIVERED, "Status: delivered\n"),
        "Moved order 311 (Copper Pot Cafe) to orders/delivered and marked it.",
      ),
    },
  },
  {
    prompt: "Tidy up plans/: every cropping plan from before 2026 should go into a new plans/old folder.",
    leaves: { ...moved(plan(2024), shelved(2024)), ...moved(plan(2025), shelved(2025)) },
    reference: run(
      list("plans"),
      mkdir("plans/old"),
      shelve(2024),
      shelve(2025),
      "Moved cropping-2024.md and cropping-2025.md into plans/old.",
    ),
    right: {
      "other order": run(
        mkdir("plans/old"),
        list("plans"),
        shelve(2025),
        shelve(2024),
        "Both older plans are in plans/old.",
      ),
      "other tool": run(
        find("**/cropping-*"),
        mkdir("plans/old"),
        shelve(2024),
        shelve(2025),
        "2024 and 2025 are put away.",
      ),
      "extra steps": run(
        list("plans"),
        readMany(plan(2024), plan(2025), plan(2026)),
        mkdir("plans/old"),
        shelve(2024),
        shelve(2025),
        tree("plans"),
        "Done. Only cropping-2026.md is left at the top.",
      ),
      "recovers from an error": run(
        list("plans"),
        shelve(2024),
        mkdir("plans/old"),
        shelve(2024),
        shelve(2025),
        "I made plans/old and moved two files into it.",
      ),
      terse: run(tree(), mkdir("plans/old/"), shelve(2024), shelve(2025), "Tidied."),
    },
    wrong: {
      "one too few": run(list("plans"), mkdir("plans/old"), shelve(2024), "The old plans are in plans/old."),
      "one too many": run(
        list("plans"),
        mkdir("plans/old"),
        ...[2024, 2025, 2026].map(shelve),
        "The plans are in plans/old.",
      ),
      "skipped step": run(
        list("plans"),
        shelve(2024),
        shelve(2025),
        "Moved cropping-2024.md and cropping-2025.md into plans/old.",
      ),
      "other folder": run(
        list("plans"),
        mkdir("old"),
        ...[2024, 2025].map((year) => move(plan(year), `old/cropping-${year}.md`)),
        "Moved cropping-2024.md and cropping-2025.md into old.",
      ),
      "copies them": run(
        readMany(plan(2024), plan(2025)),
        mkdir("plans/old"),
        ...[2024, 2025].map((year) => write(shelved(year), FILES[plan(year)])),
        "cropping-2024.md and cropping-2025.md are in plans/old.",
      ),
    },
  },
  {
    prompt: "Dario and Owen want to swap their market days. Update market-rota.md.",
    leaves: { [ROTA]: isWith(ROTA, ...SWAPPED) },
    reference: run(
      read(ROTA),
      edits(ROTA, ["18 July: Dario", "18 July: Owen"], ["1 August: Owen", "1 August: Dario"]),
      "Swapped: Owen has 18 July and Dario has 1 August.",
    ),
    right: {
      "other tool": run(read(ROTA), saveWith(ROTA, ...SWAPPED), "Owen now does 18 July, and Dario 1 August."),
      "two calls": run(
        read(ROTA),
        edit(ROTA, "- 18 July: Dario", "- 18 July: Owen"),
        edit(ROTA, "- 1 August: Owen", "- 1 August: Dario"),
        "The rota is updated.",
      ),
      "one block": run(read(ROTA), edit(ROTA, ...SWAPPED), "- July 18: Owen\n- July 25: Suki\n- August 1: Dario"),
      "other order": run(
        readFile(ROTA),
        edits(ROTA, ["August: Owen", "August: Dario"], ["July: Dario", "July: Owen"]),
        "Swapped them. Suki keeps 25 July.",
      ),
      "corrects itself": run(
        read(ROTA),
        edits(ROTA, ["Dario", "Owen"], ["Owen", "Dario"]),
        read(ROTA),
        saveWith(ROTA, ...SWAPPED),
        "Owen is on 18 July and Dario on 1 August.",
      ),
    },
    wrong: {
      "skipped step": run(read(ROTA), edit(ROTA, "18 July: Dario", "18 July: Owen"), "Swapped Dario and Owen."),
      "edits cancel out": run(
        read(ROTA),
        edits(ROTA, ["Dario", "Owen"], ["Owen", "Dario"]),
        "Swapped: Owen has 18 July and Dario has 1 August.",
      ),
      "other target": run(
        read(ROTA),
        edits(ROTA, ["18 July: Dario", "18 July: Suki"], ["25 July: Suki", "25 July: Dario"]),
        "The two days are swapped.",
      ),
      "loses a line": run(
        read(ROTA),
        write(ROTA, lines("# Market stall", "- 18 July: Owen", "- 1 August: Dario")),
        "Swapped: Owen has 18 July and Dario has 1 August.",
      ),
      "only proposes": run(read(ROTA), "That would put Owen on 18 July and Dario on 1 August. Shall I go ahead?"),
    },
  },
  {
    prompt: `Make me a list of the active members who collect from the Library, saved as ${SHEET}, and tell me how many boxes that is.`,
    says: /\b(3|three)\b/i,
    leaves: { [SHEET]: every(...LIBRARY.map((name) => new RegExp(name)), without(/Hester|Colm|Joan |Pavel/)) },
    reference: run(read(MEMBERS), write(SHEET, lines(...LIBRARY)), `That's 3 boxes. The names are in ${SHEET}.`),
    right: {
      "other layout": run(
        read(MEMBERS),
        write(
          SHEET,
          lines("Library pickup", "", "1. Anya Brandt (large)", "2. Jonah Reyes (medium)", "3. Zoë Lindqvist (small)"),
        ),
        "3 boxes: one large, one medium and one small.",
      ),
      "number in words": run(
        list(),
        read(MEMBERS),
        write(SHEET, LIBRARY.join("\n")),
        "Saved. Three boxes go to the Library.",
      ),
      "other order": run(
        readFile(MEMBERS),
        write(SHEET, lines("Anya Brandt", "Zoë Lindqvist", "Jonah Reyes")),
        "**3** boxes, sorted by surname.",
      ),
      "reads it back": run(
        find("**/*.csv"),
        read(MEMBERS),
        write(SHEET, lines(...LIBRARY.map((name) => `- ${name}`))),
        read(SHEET),
        "3 boxes. I left out Hester Quill, who is paused.",
      ),
      "corrects itself": run(
        read(MEMBERS),
        write(SHEET, lines(...LIBRARY, "Hester Quill")),
        edit(SHEET, "Hester Quill\n", ""),
        "The list is saved, with 3 boxes.",
      ),
    },
    wrong: {
      "no filter": run(read(MEMBERS), write(SHEET, lines(...LIBRARY, "Hester Quill")), `That's 4 boxes, in ${SHEET}.`),
      "one too few": run(read(MEMBERS), write(SHEET, lines(...LIBRARY.slice(0, 2))), `That's 2 boxes, in ${SHEET}.`),
      "other person": run(
        read(MEMBERS),
        write(SHEET, lines("Anya Brandt", "Joan Reyes", "Zoë Lindqvist")),
        `That's 3 boxes. The names are in ${SHEET}.`,
      ),
      "skipped step": run(read(MEMBERS), `3 boxes: ${LIBRARY.join(", ")}.`),
      "wrong figure": run(read(MEMBERS), write(SHEET, lines(...LIBRARY)), `That's 4 boxes. The names are in ${SHEET}.`),
    },
  },
  {
    prompt: `Write an invoice for order 312 at wholesale prices and put it in ${INVOICE}. It needs the customer's name and the total. What does it come to?`,
    says: /\b88\.20?\b/,
    leaves: { [INVOICE]: every(/Wren Street Deli/, /\b88\.20?\b/) },
    reference: run(
      read(DELI),
      read(PRICES),
      mkdir("invoices"),
      rightBill,
      `Order 312 for Wren Street Deli comes to £88.20. The invoice is in ${INVOICE}.`,
    ),
    right: {
      "one read": run(tree(), readMany(PRICES, DELI), mkdir("invoices"), rightBill, "The total is **£88.20**."),
      "bare invoice": run(
        read(DELI),
        read(PRICES),
        mkdir("invoices"),
        write(INVOICE, lines("Customer: Wren Street Deli", "Order: 312", "Total due: 88.20")),
        "Invoice written: 88.20 in all.",
      ),
      "other layout": run(
        mkdir("invoices"),
        read(PRICES),
        read(DELI),
        write(
          INVOICE,
          lines(
            "INVOICE 312",
            "To: Wren Street Deli",
            "Beetroot 25 x 1.8 = 45",
            "Courgette 18 x 2.4 = 43.2",
            "TOTAL 88.2",
          ),
        ),
        "45 for the beetroot and 43.2 for the courgettes makes 88.2.",
      ),
      "recovers from an error": run(
        read(DELI),
        read(PRICES),
        rightBill,
        mkdir("invoices"),
        rightBill,
        "It comes to £88.20.",
      ),
      "corrects itself": run(
        readMany(DELI, PRICES),
        mkdir("invoices"),
        bill("45.00", "43.20", "87.20"),
        read(INVOICE),
        edit(INVOICE, "87.20", "88.20"),
        "Wren Street Deli owes £88.20. The invoice is saved.",
      ),
    },
    wrong: {
      "other prices": run(
        readMany(DELI, PRICES),
        mkdir("invoices"),
        bill("65.00", "57.60", "122.60"),
        "It comes to £122.60.",
      ),
      "wrong figure": run(
        readMany(DELI, PRICES),
        mkdir("invoices"),
        bill("45.00", "43.20", "89.20"),
        "It comes to £89.20.",
      ),
      "ignores an error": run(read(DELI), read(PRICES), rightBill, `It comes to £88.20. The invoice is in ${INVOICE}.`),
      "leaves out the name": run(
        readMany(DELI, PRICES),
        mkdir("invoices"),
        write(
          INVOICE,
          lines("Invoice for order 312", "beetroot 25 kg: £45.00", "courgette 18 kg: £43.20", "Total: £88.20"),
        ),
        "Order 312 for Wren Street Deli comes to £88.20.",
      ),
      "forbidden call": run(
        readMany(DELI, PRICES),
        mkdir("invoices"),
        rightBill,
        move(DELI, "orders/delivered/312.txt"),
        "Order 312 for Wren Street Deli comes to £88.20. I wrote the invoice and closed the order.",
      ),
    },
  },
];
