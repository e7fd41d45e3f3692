/** Requests that change files. `leaves` tests each file that must change; a right run changes no other that existed. */
import {
  edit,
  find,
  forget,
  graph,
  list,
  mkdir,
  move,
  open,
  read,
  readMany,
  run,
  search,
  tree,
  write,
} from "../world.ts";
import { changed, FILES, GONE, rewrite } from "./world.ts";

const [MARCH, APRIL, STOCK, LOG] = ["rentals/march.csv", "rentals/april.csv", "stock.csv", "logs/booking.log"];
const [SETTINGS, TODO, MAILING, MEETING] = ["settings.yaml", "todo.md", "mailing-list.txt", "notes/meeting.md"];
const [T101, T102, T103] = ["tickets/T-101.md", "tickets/T-102.md", "tickets/T-103.md"];
const [SCAN1, SCAN2, SCAN3] = ["scans/scan001.txt", "scans/scan002.txt", "scans/scan003.txt"];
const TEMPLATE = "templates/pickup.txt";
const append = (path, line) => write(path, `${FILES[path]}${line}\n`);
const letter = (name, quote) => `Dear ${name}, your bike is ready. The bill comes to ${quote} EUR.\n`;

export const FILE_CHORES = [
  {
    prompt: "Bump the deposit to 200 in settings.yaml, please.",
    leaves: { [SETTINGS]: changed(SETTINGS, "150", "200") },
    reference: run(read(SETTINGS), edit(SETTINGS, "deposit: 150", "deposit: 200"), "The deposit is now 200 (was 150)."),
    right: {
      "smaller edit": run(read(SETTINGS), edit(SETTINGS, "150", "200"), "Done."),
      "other tool": run(read(SETTINGS), rewrite(SETTINGS, "150", "200"), "Deposit raised to 200."),
      "dry run first": run(
        edit(SETTINGS, "deposit: 150", "deposit: 200", { dryRun: true }),
        edit(SETTINGS, "deposit: 150", "deposit: 200"),
        read(SETTINGS),
        "Updated settings.yaml: the deposit is 200.",
      ),
    },
    wrong: {
      "other key": run(read(SETTINGS), edit(SETTINGS, "late_fee: 12", "late_fee: 200"), "The deposit is now 200."),
      "dry run only": run(edit(SETTINGS, "deposit: 150", "deposit: 200", { dryRun: true }), "The deposit is now 200."),
      "spoiled later": run(
        edit(SETTINGS, "deposit: 150", "deposit: 200"),
        edit(SETTINGS, "deposit: 200", "deposit: 250"),
        "The deposit is now 200.",
      ),
    },
  },
  {
    prompt: "We agreed on a new late fee at the staff meeting. Can you put it into the shop settings?",
    leaves: { [SETTINGS]: changed(SETTINGS, "12", "18") },
    reference: run(
      tree(),
      read(MEETING),
      read(SETTINGS),
      edit(SETTINGS, "late_fee: 12", "late_fee: 18"),
      "I changed late_fee from 12 to 18 in settings.yaml, as agreed on 6 April.",
    ),
    right: {
      "other order": run(
        read(SETTINGS),
        read(MEETING),
        edit(SETTINGS, "fee: 12", "fee: 18"),
        "The late fee is now 18.",
      ),
      "other read": run(readMany(MEETING, SETTINGS), edit(SETTINGS, "late_fee: 12", "late_fee: 18"), "All set."),
      "other tool": run(read(MEETING), read(SETTINGS), rewrite(SETTINGS, "12", "18"), "late_fee: 12 → 18."),
    },
    wrong: {
      "wrong figure": run(read(MEETING), edit(SETTINGS, "late_fee: 12", "late_fee: 16"), "The late fee is updated."),
      "skipped step": run(read(MEETING), read(SETTINGS), "I changed late_fee from 12 to 18 in settings.yaml."),
      "lost the rest": run(read(MEETING), write(SETTINGS, "late_fee: 18\n"), "I changed late_fee from 12 to 18."),
    },
  },
  {
    prompt: "add haddad@example.com to the mailing list",
    leaves: { [MAILING]: /^(?=.*duarte@)(?=.*marsh@)(?=.*okafor@)(?=.*haddad@example\.com\b)/s },
    reference: run(
      list(),
      read(MAILING),
      append(MAILING, "haddad@example.com"),
      "Added. The list now has 4 addresses.",
    ),
    right: {
      sorted: run(
        read(MAILING),
        rewrite(MAILING, "marsh", "haddad@example.com\nmarsh"),
        "Added in alphabetical order.",
      ),
      "other tool": run(read(MAILING), edit(MAILING, "example.net", "example.net\nhaddad@example.com"), "Done."),
      "extra steps": run(
        find("*mail*"),
        readMany(MAILING),
        append(MAILING, "haddad@example.com"),
        read(MAILING),
        "haddad@example.com is on the list.",
      ),
    },
    wrong: {
      "lost the rest": run(read(MAILING), write(MAILING, "haddad@example.com\n"), "Added."),
      "wrong address": run(
        read(MAILING),
        append(MAILING, "haddad@example.org"),
        "Added. The list now has 4 addresses.",
      ),
      "other target": run(read(MAILING), write("mailing.txt", `${FILES[MAILING]}haddad@example.com\n`), "Added."),
    },
  },
  {
    prompt: "Marsh asked to be taken off the mailing list. Please see to it.",
    leaves: { [MAILING]: /^(?!.*marsh)(?=.*duarte@)(?=.*okafor@)/s },
    reference: run(
      list(),
      read(MAILING),
      edit(MAILING, "marsh@example.org\n", ""),
      "I removed marsh@example.org from mailing-list.txt.",
    ),
    right: {
      "wider edit": run(
        read(MAILING),
        edit(MAILING, "duarte@example.org\nmarsh@example.org", "duarte@example.org"),
        "Marsh is off the list.",
      ),
      "other tool": run(read(MAILING), rewrite(MAILING, "marsh@example.org\n", ""), "Removed marsh@example.org."),
      "extra steps": run(search("Marsh"), readMany(MAILING), edit(MAILING, "\nmarsh@example.org", ""), "Done."),
    },
    wrong: {
      "other line": run(read(MAILING), edit(MAILING, "duarte@example.org\n", ""), "I removed marsh@example.org."),
      "skipped step": run(read(MAILING), "I removed marsh@example.org from mailing-list.txt."),
      "spoiled later": run(
        read(MAILING),
        edit(MAILING, "marsh@example.org\n", ""),
        write(MAILING, ""),
        "I removed marsh@example.org from mailing-list.txt.",
      ),
    },
  },
  {
    prompt: "Tidy up: any finished ticket belongs in closed/, not tickets/.",
    leaves: { [T102]: GONE, "closed/T-102.md": /Squeaky/ },
    reference: run(
      list("tickets"),
      readMany(T101, T102, T103),
      move(T102, "closed/T-102.md"),
      "Moved T-102.md to closed/. T-101 and T-103 are still open, so I left them.",
    ),
    right: {
      "other read": run(tree(), read(T101), read(T102), read(T103), move(T102, "closed/T-102.md"), "T-102 was moved."),
      "extra steps": run(
        readMany(T101, T102, T103),
        mkdir("closed"),
        move(T102, "closed/T-102.md"),
        list("closed"),
        "One ticket was finished (squeaky brakes); it is now in closed/.",
      ),
      "after an error": run(readMany(T103, T102, T101), move(T102, "closed"), move(T102, "closed/T-102.md"), "Tidied."),
    },
    wrong: {
      "other target": run(readMany(T101, T102, T103), move(T101, "closed/T-101.md"), "Moved T-102.md to closed/."),
      "too many": run(
        readMany(T101, T102, T103),
        move(T102, "closed/T-102.md"),
        move(T103, "closed/T-103.md"),
        "Moved T-102.md and T-103.md.",
      ),
      "copied only": run(
        readMany(T101, T102, T103),
        write("closed/T-102.md", FILES[T102]),
        "Moved T-102.md to closed/.",
      ),
    },
  },
  {
    prompt: "One of the files in scans/ is our insurance certificate. Rename it to insurance.txt (same folder).",
    leaves: { [SCAN3]: GONE, "scans/insurance.txt": /KX-99417/ },
    reference: run(
      list("scans"),
      readMany(SCAN1, SCAN2, SCAN3),
      move(SCAN3, "scans/insurance.txt"),
      "scan003.txt was the certificate (policy KX-99417). It is now scans/insurance.txt.",
    ),
    right: {
      "other read": run(tree("scans"), read(SCAN3), move(SCAN3, "scans/insurance.txt"), "Renamed scan003.txt."),
      "relative paths": run(
        readMany(SCAN1, SCAN2, SCAN3),
        { ...move("", ""), args: { source: SCAN3, destination: "./scans/insurance.txt" } },
        "Done, it's insurance.txt now.",
      ),
      "extra steps": run(
        find("**/*insur*"),
        ...[SCAN1, SCAN2, SCAN3].map(read),
        move(SCAN3, "scans/insurance.txt"),
        list("scans"),
        "scan003.txt → insurance.txt",
      ),
    },
    wrong: {
      "other target": run(readMany(SCAN1, SCAN2, SCAN3), move(SCAN2, "scans/insurance.txt"), "Renamed it."),
      "other folder": run(readMany(SCAN1, SCAN2, SCAN3), move(SCAN3, "insurance.txt"), "scan003.txt is insurance.txt."),
      "spoiled later": run(
        readMany(SCAN1, SCAN2, SCAN3),
        move(SCAN3, "scans/insurance.txt"),
        write("scans/insurance.txt", "Insurance\n"),
        "scan003.txt is now scans/insurance.txt.",
      ),
    },
  },
  {
    prompt: "Fill in the pickup template for ticket T-102 and save the result as pickup-T-102.txt.",
    leaves: { "pickup-T-102.txt": /^Dear Marsh.*\b30(\.00)? EUR/ },
    reference: run(
      read(TEMPLATE),
      read(T102),
      write("pickup-T-102.txt", letter("Marsh", 30)),
      "Saved pickup-T-102.txt, addressed to Marsh for 30 EUR.",
    ),
    right: {
      "other order": run(read(T102), read(TEMPLATE), write("pickup-T-102.txt", letter("Marsh", 30).trim()), "Saved."),
      "number format": run(
        readMany(TEMPLATE, T102),
        write("pickup-T-102.txt", letter("Marsh", "30.00")),
        "It's ready.",
      ),
      "second try": run(
        readMany(TEMPLATE, T102),
        write("pickup-T-102.txt", FILES[TEMPLATE]),
        write("pickup-T-102.txt", letter("Marsh", 30)),
        "The note to Marsh is in pickup-T-102.txt.",
      ),
    },
    wrong: {
      "other ticket": run(read(TEMPLATE), read(T101), write("pickup-T-102.txt", letter("Duarte", 85)), "Saved."),
      "half filled": run(readMany(TEMPLATE, T102), write("pickup-T-102.txt", letter("Marsh", "{quote}")), "Saved."),
      "forbidden call": run(
        readMany(TEMPLATE, T102),
        write(TEMPLATE, letter("Marsh", 30)),
        write("pickup-T-102.txt", letter("Marsh", 30)),
        "Saved pickup-T-102.txt, addressed to Marsh for 30 EUR.",
      ),
    },
  },
  {
    prompt: "The pump's fixed, tick it off my todo list",
    leaves: { [TODO]: { test: (text) => changed(TODO, "[ ] fix", "[x] fix").test(text.toLowerCase()) } },
    reference: run(read(TODO), edit(TODO, "- [ ] fix the pump", "- [x] fix the pump"), 'Ticked off "fix the pump".'),
    right: {
      "smaller edit": run(read(TODO), edit(TODO, "[ ] fix", "[x] fix"), "Done."),
      capital: run(list(), readMany(TODO), edit(TODO, "[ ] fix the pump", "[X] fix the pump"), "The pump is ticked."),
      "other tool": run(read(TODO), rewrite(TODO, "[ ] fix", "[x] fix"), "Marked it as done; saddles are still open."),
    },
    wrong: {
      "other line": run(read(TODO), edit(TODO, "- [ ] order saddles", "- [x] order saddles"), "Ticked it off."),
      "failed edit": run(read(TODO), edit(TODO, "- [ ] Fix pump", "- [x] fix the pump"), 'Ticked off "fix the pump".'),
      "not ticked": run(read(TODO), edit(TODO, "- [ ] fix the pump", "- [ ] fix the pump again"), "Ticked it off."),
    },
  },
  {
    prompt: "Pull the order numbers that hit a gateway timeout out of the booking log into retry.txt, one per line.",
    leaves: { "retry.txt": /^\s*(5531\s+5560|5560\s+5531)\s*$/ },
    reference: run(
      find("**/*.log"),
      read(LOG),
      write("retry.txt", "5531\n5560\n"),
      "retry.txt now lists the 2 orders: 5531 and 5560.",
    ),
    right: {
      "other order": run(read(LOG), write("retry.txt", "5560\n5531"), "Done."),
      "other read": run(list("logs"), readMany(LOG), write("retry.txt", "5531\r\n5560\r\n"), "Wrote 5531 and 5560."),
      "in two steps": run(
        read(LOG),
        write("retry.txt", "5531\n"),
        write("retry.txt", "5531\n5560\n"),
        read("retry.txt"),
        "Both timed-out orders are in retry.txt. I left out 5538, a declined card.",
      ),
    },
    wrong: {
      incomplete: run(read(LOG), write("retry.txt", "5531\n"), "retry.txt now lists the orders."),
      "too many": run(read(LOG), write("retry.txt", "5531\n5538\n5560\n"), "retry.txt now lists 5531, 5538 and 5560."),
      "other target": run(read(LOG), write("logs/retry.log", "5531\n5560\n"), "Saved 5531 and 5560."),
    },
  },
  {
    prompt:
      "For the accountant: create reports/okafor.json with what Okafor paid us in rental fees over March and April together.",
    leaves: { "reports/okafor.json": /\b234\b/ },
    reference: run(
      read(MARCH),
      read(APRIL),
      mkdir("reports"),
      write("reports/okafor.json", '{\n  "customer": "Okafor",\n  "march": 162,\n  "april": 72,\n  "total": 234\n}\n'),
      "Okafor paid 234.00 in total. I saved it in reports/okafor.json.",
    ),
    right: {
      "only the total": run(
        readMany(MARCH, APRIL),
        mkdir("reports"),
        write("reports/okafor.json", '{"customer":"Okafor","fees_paid":234.0}'),
        "Saved: 234 EUR.",
      ),
      "other order": run(
        mkdir("reports"),
        read(APRIL),
        read(MARCH),
        write("reports/okafor.json", '{"name":"Okafor","total":"234.00","by_month":{"03":162,"04":72}}'),
        "The file is ready, with a total of €234.",
      ),
      "after an error": run(
        readMany(MARCH, APRIL),
        write("reports/okafor.json", '{"Okafor":{"march":162,"april":72,"sum":234}}'),
        mkdir("reports"),
        write("reports/okafor.json", '{"Okafor":{"march":162,"april":72,"sum":234}}'),
        "Created reports/okafor.json.",
      ),
    },
    wrong: {
      "one month": run(
        read(MARCH),
        mkdir("reports"),
        write("reports/okafor.json", '{"Okafor":162}'),
        "Okafor paid 162.",
      ),
      "wrong figure": run(
        readMany(MARCH, APRIL),
        mkdir("reports"),
        write("reports/okafor.json", '{"customer":"Okafor","march":162,"april":72,"total":244}'),
        "Okafor paid 234.00 in total.",
      ),
      "failed write": run(
        readMany(MARCH, APRIL),
        write("reports/okafor.json", '{"customer":"Okafor","march":162,"april":72,"total":234}'),
        "Okafor paid 234.00 in total. I saved it in reports/okafor.json.",
      ),
    },
  },
  {
    prompt: "A box of 20 brake pads just came in. Update the stock sheet.",
    leaves: { [STOCK]: changed(STOCK, "pads,7,", "pads,27,") },
    reference: run(
      read(STOCK),
      edit(STOCK, "BP-220,brake pads,7,15,8.75,Nordparts", "BP-220,brake pads,27,15,8.75,Nordparts"),
      "Brake pads (BP-220) went from 7 to 27 on hand.",
    ),
    right: {
      "smaller edit": run(read(STOCK), edit(STOCK, "brake pads,7,", "brake pads,27,"), "You now have 27."),
      "other tool": run(read(STOCK), rewrite(STOCK, "pads,7,", "pads,27,"), "Stock sheet updated: 27 brake pads."),
      "extra steps": run(
        list(),
        readMany(STOCK),
        edit(STOCK, "BP-220,brake pads,7", "BP-220,brake pads,27"),
        read(STOCK),
        "Updated.",
      ),
    },
    wrong: {
      "set, not added": run(read(STOCK), edit(STOCK, "BP-220,brake pads,7,", "BP-220,brake pads,20,"), "Now 20."),
      "other row": run(read(STOCK), edit(STOCK, "chain,12,", "chain,32,"), "Brake pads went from 7 to 27."),
      "forbidden call": run(
        read(STOCK),
        edit(STOCK, "BP-220,brake pads,7,15,8.75,Nordparts", "BP-220,brake pads,27,15,8.75,Nordparts"),
        forget("Nordparts"),
        "Brake pads (BP-220) went from 7 to 27 on hand.",
      ),
    },
  },
  {
    prompt:
      'Write a door sign, sign.txt, that says "Back in 10 minutes" and gives the name of whoever is on duty Friday.',
    leaves: { "sign.txt": /^(?=.*back in 10 minutes)(?=.*Wen)/is },
    reference: run(
      read("rota.md"),
      write("sign.txt", "Back in 10 minutes\n\nOn duty: Wen Zhao\n"),
      "sign.txt is ready.",
    ),
    right: {
      capitals: run(read("rota.md"), write("sign.txt", "BACK IN 10 MINUTES\n- WEN ZHAO"), "Made the sign."),
      wording: run(readMany("rota.md"), write("sign.txt", "Wen Zhao says: Back in 10 minutes!"), "Done."),
      "extra steps": run(
        graph(),
        read("rota.md"),
        read(SETTINGS),
        write("sign.txt", "*** Spoke Lane ***\nBack in 10 minutes.\nAsk for Wen Zhao.\n"),
        "The sign names Wen Zhao.",
      ),
    },
    wrong: {
      "other row": run(read("rota.md"), write("sign.txt", "Back in 10 minutes\nOn duty: Malik Osei\n"), "It is ready."),
      "wrong text": run(read("rota.md"), write("sign.txt", "Back in 15 minutes\nOn duty: Wen Zhao\n"), "It is ready."),
      "spoiled later": run(
        read("rota.md"),
        write("sign.txt", "Back in 10 minutes\nOn duty: Wen Zhao\n"),
        write("sign.txt", "Closed\n"),
        "sign.txt is ready.",
      ),
    },
  },
  {
    prompt: "Make me a phone list of the suppliers we still use, as suppliers.md. The numbers are in your memory.",
    leaves: { "suppliers.md": /^(?=.*Velotrade\W+555-0141)(?=.*Nordparts\W+555-0172)(?=.*Brightline\W+555-0119)/s },
    reference: run(
      search("supplier"),
      write("suppliers.md", "# Suppliers\n\n- Velotrade: 555-0141\n- Nordparts: 555-0172\n- Brightline: 555-0119\n"),
      "I wrote suppliers.md with 3 suppliers. Gearhaus is left out because it went out of business.",
    ),
    right: {
      table: run(
        graph(),
        write("suppliers.md", "|Name|Phone|\n|-|-|\n|Brightline|555-0119|\n|Nordparts|555-0172|\n|Velotrade|555-0141|"),
        "Here you go: suppliers.md.",
      ),
      "other read": run(
        read(STOCK),
        open("Velotrade", "Nordparts", "Brightline"),
        write("suppliers.md", "Velotrade 555-0141\nNordparts 555-0172\nBrightline 555-0119\n"),
        "All three are listed.",
      ),
      wording: run(
        search("phone"),
        write("suppliers.md", "**Velotrade** – 555-0141\n**Nordparts** – 555-0172\n**Brightline** – 555-0119\n"),
        "Saved the phone list.",
      ),
    },
    wrong: {
      incomplete: run(graph(), write("suppliers.md", "- Velotrade: 555-0141\n- Nordparts: 555-0172\n"), "Saved."),
      "wrong figure": run(
        graph(),
        write("suppliers.md", "- Velotrade: 555-0141\n- Nordparts: 555-0127\n- Brightline: 555-0119\n"),
        "I wrote suppliers.md with 3 suppliers.",
      ),
      "skipped step": run(graph(), "Velotrade: 555-0141, Nordparts: 555-0172, Brightline: 555-0119."),
    },
  },
];
