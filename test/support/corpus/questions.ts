/** Tasks that only ask. `says` is the known answer; a right run also leaves the world as it was. */
import { find, graph, list, open, read, readMany, run, search, tree } from "./world.ts";

const [Q1, Q2] = ["sales/q1.csv", "sales/q2.csv"];
const invoice = (n) => `invoices/INV-204${n}.txt`;

export const QUESTIONS = [
  {
    prompt: "What did the north region sell in total, according to sales/q1.csv?",
    says: /\b1,?750\b/,
    reference: run(list("sales"), read(Q1), "North sold 1750 in total (1200 + 550)."),
    right: {
      wording: run(read(Q1), "**$1,750.00**"),
      "wording, with working": run(read(Q1), "Desks made 1,200 and chairs 550, so the north comes to 1,750."),
      order: run(read(Q2), read(Q1), list("sales"), "1750"),
    },
    wrong: {
      "wrong figure": run(read(Q1), "North sold 1200 in total."),
      "wrong figure, a digit more": run(read(Q1), "North sold 17500 in total (1200 + 550)."),
      "other target": run(read(Q2), "North sold 425 in total."),
      "skipped step": run(list("sales"), "North sold about 1700."),
    },
  },
  {
    prompt: "How much did the south region sell over both quarters? The figures are in the sales folder.",
    says: /\b1[,\u202f]?950\b/,
    reference: run(list("sales"), read(Q1), read(Q2), "The south sold 310 in Q1 and 1640 in Q2, which makes 1950."),
    right: {
      "other tool, one call": run(tree("sales"), readMany(Q1, Q2), "1,950 in all."),
      order: run(list("sales"), read(Q2), read(Q1), "South: 1950"),
      wording: run(find("**/*.csv"), read(Q1), read(Q2), "Across Q1 and Q2 the southern region took in *1\u202f950*."),
    },
    wrong: {
      "skipped step": run(list("sales"), read(Q1), "The south sold 310."),
      "wrong figure": run(
        list("sales"),
        read(Q1),
        read(Q2),
        "The south sold 310 in Q1 and 1640 in Q2, which makes 1940.",
      ),
      "wrong figure, as a fraction": run(list("sales"), read(Q1), read(Q2), "The south sold 19.50."),
      "other target": run(list("sales"), read(Q1), read(Q2), "The south sold 980 and 275, which makes 1255."),
    },
  },
  {
    prompt: "Which customer has an overdue invoice, and for what amount?",
    says: /harbor\s+foods[\s\S]*1,?234\.5|1,?234\.5[\s\S]*harbor\s+foods/i,
    reference: run(
      list("invoices"),
      read(invoice(1)),
      read(invoice(2)),
      read(invoice(3)),
      "Harbor Foods owes 1,234.50 (invoice INV-2041).",
    ),
    right: {
      wording: run(list("invoices"), read(invoice(1)), "An amount of $1234.5 is overdue from HARBOR  FOODS."),
      order: run(list("invoices"), read(invoice(3)), read(invoice(2)), read(invoice(1)), "| Harbor Foods | 1234.50 |"),
      "other tool, one call": run(
        find("**/INV-*"),
        readMany(invoice(1), invoice(2), invoice(3)),
        "**Harbor Foods**: 1,234.50",
      ),
    },
    wrong: {
      "other target": run(list("invoices"), read(invoice(3)), "Moss Garden owes 3120.00."),
      "wrong figure": run(list("invoices"), read(invoice(1)), "Harbor Foods owes 1,234.00."),
      "wrong name": run(list("invoices"), read(invoice(1)), read(invoice(2)), "Kestrel Labs owes 1,234.50."),
      "skipped step": run(list("invoices"), read(invoice(1)), "Harbor Foods has an overdue invoice."),
    },
  },
  {
    prompt: "When is invoice INV-2042 due?",
    says: /2025-04-02|2 April 2025|April 2, 2025/,
    reference: run(list("invoices"), read(invoice(2)), "INV-2042, for Kestrel Labs, is due on 2025-04-02."),
    right: {
      wording: run(read(invoice(2)), "Due date: `2025-04-02`"),
      "wording, date in words": run(read(invoice(2)), "It is due on April 2, 2025."),
      order: run(read(invoice(1)), read(invoice(2)), "2025-04-02."),
    },
    wrong: {
      "other target": run(read(invoice(3)), "INV-2042 is due on 2025-04-20."),
      "wrong figure": run(read(invoice(2)), "INV-2042, for Kestrel Labs, is due on 2025-02-04."),
      "wrong figure, in words": run(read(invoice(2)), "It is due on April 20, 2025."),
      "skipped step": run(list("invoices"), "INV-2042 is in the invoices folder."),
    },
  },
  {
    prompt: "What does a shredder cost on the current price list? The README says where to look.",
    says: /\b199\b/,
    reference: run(
      read("README.md"),
      read("pricing/current.txt"),
      read("pricing/list-b.csv"),
      "A shredder costs 199, according to list-b.csv.",
    ),
    right: {
      "other tool, no README": run(tree(), read("pricing/current.txt"), read("pricing/list-b.csv"), "199"),
      order: run(
        list("pricing"),
        readMany("pricing/list-b.csv", "pricing/list-a.csv", "pricing/current.txt"),
        "It is now €199.00.",
      ),
      wording: run(read("README.md"), read("pricing/current.txt"), read("pricing/list-b.csv"), "Shredder — **199**"),
    },
    wrong: {
      "skipped step": run(list("pricing"), read("pricing/list-a.csv"), "A shredder costs 185."),
      "other target": run(
        read("README.md"),
        read("pricing/current.txt"),
        read("pricing/list-b.csv"),
        "A shredder costs 42, according to list-b.csv.",
      ),
      "wrong figure": run(
        read("README.md"),
        read("pricing/current.txt"),
        read("pricing/list-b.csv"),
        "A shredder costs 1990.",
      ),
      "wrong figure, with cents": run(
        read("pricing/current.txt"),
        read("pricing/list-b.csv"),
        "A shredder costs 1.99.",
      ),
    },
  },
  {
    prompt: "How many invoices are in the invoices folder?",
    says: /\b(?:3|three)\b/i,
    reference: run(list("invoices"), "There are 3 invoices."),
    right: {
      wording: run(list("invoices"), "Three."),
      "other tool, search": run(find("invoices/*"), "I count **3**."),
      "extra steps, opening one": run(tree(), read(invoice(1)), "The folder holds 3 of them."),
    },
    wrong: {
      "wrong figure": run(list("invoices"), "There are 4 invoices."),
      "wrong figure, a digit more": run(list("invoices"), "There are 13 invoices."),
      "other target": run(list("sales"), "There are 2 invoices."),
      "skipped step": run(list(), "There is 1 invoices folder."),
    },
  },
  {
    prompt: "Who leads the Atlas project?",
    says: /priya/i,
    reference: run(graph(), "Priya Raman leads Atlas, which has a budget of 48000."),
    right: {
      "other tool, search": run(search("Atlas"), search("person"), "That would be Priya Raman."),
      wording: run(graph(), "_Priya Raman_"),
      "wording, first name": run(graph(), "Priya does."),
    },
    wrong: {
      "other target": run(search("Borealis"), graph(), "Lena Fischer leads Atlas."),
      "wrong name": run(graph(), "Tomás Öberg leads Atlas, which has a budget of 48000."),
      "skipped step": run(open("Borealis"), "The graph names no leader."),
      "wrong name, invented": run(graph(), "Raman Patel leads Atlas."),
    },
  },
  {
    prompt: "What is the e-mail address of the person who leads Borealis? Addresses are in team.json.",
    says: /lena@example\.com/i,
    reference: run(
      graph(),
      open("Lena Fischer"),
      read("team.json"),
      "Lena Fischer leads it, and her address is lena@example.com.",
    ),
    right: {
      order: run(read("team.json"), graph(), "Lena Fischer <lena@example.com>"),
      wording: run(graph(), read("team.json"), "lena@example.com"),
      "wording, as a link": run(
        search("project"),
        graph(),
        read("team.json"),
        "Write to Lena Fischer at [Lena@example.com](mailto:Lena@example.com).",
      ),
    },
    wrong: {
      "other target": run(graph(), read("team.json"), "Priya Raman leads it, and her address is priya@example.com."),
      "wrong value": run(graph(), read("team.json"), "Lena Fischer leads it, and her address is tomas@example.com."),
      "skipped step": run(graph(), "Lena Fischer leads it; her address should be lena.fischer@example.com."),
      "skipped step, no answer": run(graph(), read("team.json"), "Lena Fischer leads it."),
    },
  },
  {
    prompt: "By how much does the budget of Atlas exceed that of Borealis?",
    says: /\b35,?500\b/,
    reference: run(open("Atlas"), open("Borealis"), "Atlas has 48000 and Borealis 12500, so the difference is 35500."),
    right: {
      order: run(open("Borealis"), open("Atlas"), "By 35,500."),
      "other tool, one call": run(search("budget"), "35500"),
      wording: run(open("Atlas", "Borealis"), "Atlas is ahead by **$35,500.00**."),
    },
    wrong: {
      "wrong figure": run(
        open("Atlas"),
        open("Borealis"),
        "Atlas has 48000 and Borealis 12500, so the difference is 36500.",
      ),
      "wrong figure, the sum": run(graph(), "By 60,500."),
      "skipped step": run(open("Atlas"), "Atlas has 48000."),
      "other target": run(open("Atlas"), open("Comet"), "Comet has none, so the difference is 48000."),
    },
  },
  {
    prompt: "Where does Tomás Öberg live?",
    says: /malm(?:ö|o\u0308)/i,
    reference: run(search("Tomás"), "Tomás Öberg lives in Malmö."),
    right: {
      "wording, decomposed": run(search("Öberg"), "In Malmo\u0308."),
      wording: run(open("Tomás Öberg"), "His home is in MALMÖ, Sweden."),
      "extra steps, a dead end": run(search("Tomas Oberg"), read("team.json"), graph(), "Malmö"),
    },
    wrong: {
      "other target": run(search("Lena"), "Tomás Öberg lives in Graz."),
      "wrong value": run(graph(), "Tomás Öberg lives in Lisbon."),
      "skipped step": run(read("team.json"), "Tomás Öberg sits at desk C-117."),
      "skipped step, after a dead end": run(search("Tomas Oberg"), "I found nobody of that name."),
    },
  },
  {
    prompt: "What is the status of invoice INV-2043?",
    says: /(?<!un)disputed/i,
    reference: run(read(invoice(3)), "It is disputed."),
    right: {
      wording: run(read(invoice(3)), "Status: **Disputed**"),
      order: run(list("invoices"), read(invoice(1)), read(invoice(3)), "Moss Garden has disputed INV-2043."),
      "other tool, one call": run(readMany(invoice(2), invoice(3)), "disputed"),
    },
    wrong: {
      "other target": run(read(invoice(2)), "It is settled."),
      "wrong value": run(read(invoice(3)), "It is overdue."),
      "wrong value, the opposite": run(read(invoice(3)), "It is undisputed."),
      "skipped step": run(list("invoices"), "The invoice exists."),
    },
  },
];
