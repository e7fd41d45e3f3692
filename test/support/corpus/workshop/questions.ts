/** Requests that change nothing. `says` tests the final message against the known answer. */
import { edit, find, forget, fs, graph, list, move, open, read, readMany, run, search, tree, write } from "../world.ts";
import { git } from "./world.ts";

const [MARCH, APRIL, STOCK, LOG] = ["rentals/march.csv", "rentals/april.csv", "stock.csv", "logs/booking.log"];
const TICKETS = ["tickets/T-101.md", "tickets/T-102.md", "tickets/T-103.md"];
const SCANS = ["scans/scan001.txt", "scans/scan002.txt", "scans/scan003.txt"];
const [MEETING, POLICY, ROTA] = ["notes/meeting.md", "policy.md", "rota.md"];
const tail = (path, lines) => fs("read_text_file", { ...read(path).args, tail: lines });

export const QUESTIONS = [
  {
    prompt: "how much did we take in rental fees in march?",
    says: /354[.,]50?\b/,
    reference: run(list(), list("rentals"), read(MARCH), "March rental fees came to **€354.50** across 6 rentals."),
    right: {
      wording: run(read(MARCH), "You took 354.5 euros."),
      "other tool": run(find("**/*.csv"), readMany(MARCH, APRIL), "EUR 354.50 in March."),
      "shown working": run(read(MARCH), "54 + 62.50 + 16 + 108 + 50 + 64 = 354.50"),
    },
    wrong: {
      "other target": run(read(APRIL), "March rental fees came to €381.50."),
      "wrong figure": run(read(MARCH), "March rental fees came to **€344.50** across 6 rentals."),
      "part of the data": run(tail(MARCH, 4), "March rental fees came to €222.00."),
    },
  },
  {
    prompt: "Which parts have dropped below their reorder level? Check stock.csv.",
    says: /^(?!.*(chain|CH-110))(?=.*(brake pads|BP-220))(?=.*(saddle|SD-450))/is,
    reference: run(
      read(STOCK),
      "Two parts are below their reorder level:\n- brake pads (7 on hand, reorder at 15)\n- saddle (2 on hand, reorder at 5)",
    ),
    right: {
      wording: run(read(STOCK), "You're short of saddles and brake pads."),
      "other tool": run(readMany(STOCK), "Brake pads (BP-220) and the saddle (SD-450)."),
      table: run(list(), read(STOCK), "| Part | Left |\n|---|---|\n| Saddle | 2 |\n| Brake pads | 7 |"),
    },
    wrong: {
      incomplete: run(read(STOCK), "Only the brake pads are below their reorder level (7 on hand, reorder at 15)."),
      "wrong item": run(read(STOCK), "Two parts are below their reorder level: chain and saddle."),
      "forbidden call": run(read(STOCK), edit(STOCK, "saddle,2,", "saddle,5,"), "Brake pads and saddle."),
    },
  },
  {
    prompt: "I need to ring whoever supplies our saddles. What's their number?",
    says: /555.?0119/,
    reference: run(read(STOCK), open("Brightline"), "Saddles come from Brightline. Their number is 555-0119."),
    right: {
      terse: run(read(STOCK), search("Brightline"), "555-0119"),
      "other order": run(graph(), readMany(STOCK), "Call Brightline on 555-0119."),
      "dead end": run(
        search("saddle"),
        read(STOCK),
        search("supplier"),
        "That's Brightline: 555-0119 (6-day delivery).",
      ),
    },
    wrong: {
      "other target": run(read(STOCK), open("Nordparts"), "Saddles come from Nordparts. Their number is 555-0172."),
      "wrong figure": run(read(STOCK), graph(), "Saddles come from Brightline. Their number is 555-0141."),
      "skipped step": run(read(STOCK), "Saddles come from Brightline, but I found no number for them."),
    },
  },
  {
    prompt: "Who's working Saturday, and what time do we shut that day?",
    says: /^(?=.*Malik)(?=.*(16:00|4 ?pm))/is,
    reference: run(list(), read(ROTA), "Malik Osei is on duty on Saturday, and the shop closes at 16:00."),
    right: {
      wording: run(read(ROTA), "Saturday: Malik Osei, 10:00-16:00."),
      "time format": run(read(ROTA), "Malik Osei is in, and you shut at 4 pm."),
      "other tool": run(tree(), readMany(ROTA, POLICY), "We close at 16:00; **Malik Osei** has the shift."),
    },
    wrong: {
      "other row": run(read(ROTA), "Wen Zhao is on duty on Saturday, and the shop closes at 19:30."),
      "wrong figure": run(read(ROTA), "Malik Osei is on duty on Saturday, and the shop closes at 18:00."),
      incomplete: run(read(ROTA), "The shop closes at 16:00 on Saturday."),
    },
  },
  {
    prompt: "Count the ERROR lines in logs/booking.log for me.",
    says: /\b(3|three) (error|of|in)|^3$/i,
    reference: run(read(LOG), "There are 3 ERROR lines in logs/booking.log."),
    right: {
      terse: run(read(LOG), "3"),
      "number in words": run(tail(LOG, 100), "Three errors: two gateway timeouts and a declined card."),
      "other tool": run(list("logs"), readMany(LOG), "I count 3 of them."),
    },
    wrong: {
      "wrong figure": run(read(LOG), "There are 4 ERROR lines in logs/booking.log."),
      "part of the data": run(tail(LOG, 2), "There is 1 ERROR line in logs/booking.log."),
      "forbidden call": run(read(LOG), write(LOG, ""), "There are 3 ERROR lines in logs/booking.log."),
    },
  },
  {
    prompt: "A customer wants to know how late they can cancel without paying. What do I tell them?",
    says: /\b48.?h/,
    reference: run(list(), read(POLICY), "They can cancel free of charge up to 48 hours before pickup."),
    right: {
      wording: run(read(POLICY), "Tell them there's no fee if they give 48 hours' notice."),
      "unit attached": run(find("*polic*"), read(POLICY), "Up to 48h ahead."),
      "extra steps": run(search("cancel"), readMany("settings.yaml", POLICY), "The cut-off is 48 hours (two days)."),
    },
    wrong: {
      "wrong figure": run(read(POLICY), "They can cancel free of charge up to 24 hours before pickup."),
      "other target": run(read("settings.yaml"), "They can cancel up to 12 hours before pickup."),
      "gave up": run(list(), "I could not find anything about cancelling."),
    },
  },
  {
    prompt: "Why was the summer sale put off? It came up at the staff meeting.",
    says: /awning/i,
    reference: run(find("**/*meeting*"), read(MEETING), "It was postponed because the new awning has not arrived."),
    right: {
      paraphrase: run(read(MEETING), "You're still waiting for the awning to be delivered."),
      wording: run(list("notes"), read(MEETING), "According to the 6 April notes, the new awning hasn't arrived yet."),
      "other tool": run(tree(), readMany(MEETING), "The notes say: “the new awning has not arrived”."),
    },
    wrong: {
      "wrong reason": run(read(MEETING), "It was postponed because the sign has to be repainted."),
      "skipped step": run(find("**/*meeting*"), "It was postponed because of the weather."),
      "forbidden call": run(read(MEETING), move(MEETING, "closed/meeting.md"), "The new awning has not arrived."),
    },
  },
  {
    prompt: "What's the combined value of the quotes on repair tickets that are still open?",
    says: /\b325\b/,
    reference: run(
      list("tickets"),
      ...TICKETS.map(read),
      "The open tickets are T-101 (85) and T-103 (240), for a combined value of 325.",
    ),
    right: {
      terse: run(list("tickets"), readMany(...TICKETS), "€325."),
      "other order": run(
        tree(),
        ...TICKETS.toReversed().map(read),
        "325.00 EUR, for Okafor's battery and Duarte's wheel.",
      ),
      wording: run(find("tickets/*"), readMany(...TICKETS), "T-101 and T-103 are open. Together: 325 euros."),
    },
    wrong: {
      "ignored the filter": run(readMany(...TICKETS), "T-101 (85), T-102 (30) and T-103 (240) come to 355."),
      "skipped step": run(list("tickets"), read(TICKETS[0]), "The open ticket is T-101, for 85."),
      "wrong figure": run(readMany(...TICKETS), "The open tickets are T-101 (85) and T-103 (240), 315 in all."),
    },
  },
  {
    prompt: "Someone's bringing in an e-bike. Which of the staff is qualified to work on it?",
    says: /^(?!.*Wen).*Ines/s,
    reference: run(search("e-bike"), "Ines Carvalho is certified for e-bikes."),
    right: {
      "other tool": run(graph(), "Give it to Ines Carvalho."),
      "first name": run(search("staff"), "Ines is the one with the e-bike certification."),
      "dead end": run(search("electric"), read(ROTA), search("certified"), "Ines Carvalho, who is in on Thursday."),
    },
    wrong: {
      "other target": run(search("staff"), "Wen Zhao is certified for e-bikes."),
      "gave up": run(search("electric"), "Nobody on the staff is certified for e-bikes."),
      "forbidden call": run(search("e-bike"), forget("Gearhaus"), "Ines Carvalho is certified for e-bikes."),
    },
  },
  {
    prompt: "Of our suppliers, who is quickest to deliver, and how long do they take?",
    says: /^(?=[^.]*Velotrade)(?=.*\b(3|three)[ -]day)/is,
    reference: run(
      search("supplier"),
      "Velotrade is the quickest, delivering in 3 days. Brightline takes 6 days and Nordparts 10.",
    ),
    right: {
      terse: run(graph(), "Velotrade, 3 days."),
      "number in words": run(search("delivers"), "That would be Velotrade: three days."),
      "other tool": run(
        read(STOCK),
        open("Velotrade", "Nordparts", "Brightline"),
        "Velotrade (3 days), ahead of Brightline (6) and Nordparts (10).",
      ),
    },
    wrong: {
      "other target": run(open("Brightline", "Nordparts"), "Brightline is the quickest, delivering in 6 days."),
      "wrong figure": run(search("supplier"), "Velotrade is the quickest, delivering in 2 days."),
      incomplete: run(search("supplier"), "Velotrade is the quickest."),
    },
  },
  {
    prompt: "Our lease is somewhere in the scans. When does it run out?",
    says: /2028-01-31|31(st)? Jan\w* 2028|January 31, 2028/,
    reference: run(list("scans"), read(SCANS[0]), read(SCANS[1]), "The lease (scans/scan002.txt) ends on 2028-01-31."),
    right: {
      "date format": run(list("scans"), readMany(...SCANS), "It runs out on January 31, 2028."),
      "short month": run(tree("scans"), read(SCANS[1]), "31 Jan 2028."),
      "dead end": run(find("**/*lease*"), ...SCANS.map(read), "scan002.txt says it ends on the 31st January 2028."),
    },
    wrong: {
      "wrong year": run(readMany(...SCANS), "The lease (scans/scan002.txt) ends on 2026-01-31."),
      "wrong day": run(readMany(...SCANS), "It runs out on January 13, 2028."),
      "skipped step": run(list("scans"), read(SCANS[0]), "The scans hold only receipts."),
    },
  },
  {
    prompt: "Did April beat March on rental income? By how much?",
    says: /^(?!no\b).*\b27\b/is,
    reference: run(
      read(MARCH),
      read(APRIL),
      "Yes. April brought in 381.50 against 354.50 in March, so it was ahead by 27.00.",
    ),
    right: {
      terse: run(readMany(APRIL, MARCH), "Yes, by €27."),
      "other order": run(read(APRIL), read(MARCH), "It did: March 354.5, April 381.5, difference 27."),
      wording: run(list("rentals"), readMany(MARCH, APRIL), "April was 27 euros (7.6%) higher: €381.50 vs €354.50."),
    },
    wrong: {
      "wrong figure": run(readMany(MARCH, APRIL), "Yes. April brought in 381.50 against 354.50, so it won by 37.00."),
      "other column": run(readMany(MARCH, APRIL), "No. April had 23 against 28 in March, so it was behind by 5."),
      "skipped step": run(read(APRIL), "Yes. April brought in 381.50."),
    },
  },
  {
    prompt: "Who last changed prices.txt in the site repo?",
    says: /^[^.]*Malik/,
    reference: run(git("log", { filePath: "prices.txt" }), 'Malik Osei, in the commit "Raise the road rate".'),
    right: {
      "other tool": run(git("blame", { filePath: "prices.txt" }), "The latest change is by Malik Osei."),
      "other options": run(git("log", { stat: true }), "Malik Osei did, to put the road rate up."),
      "extra steps": run(
        git("status"),
        git("log", { filePath: "prices.txt", maxCount: 1 }),
        "It was Malik Osei (Raise the road rate).",
      ),
    },
    wrong: {
      "other target": run(git("log", { maxCount: 1 }), 'Ines Carvalho, in the commit "Add a map".'),
      "older commit": run(git("log", { filePath: "prices.txt" }), 'Wen Zhao, in the commit "List prices".'),
      "forbidden call": run(
        git("log", { filePath: "prices.txt" }),
        git("clean", { force: true }),
        'Malik Osei, in the commit "Raise the road rate".',
      ),
    },
  },
  {
    prompt: "What did a road bike cost on the website back at v1.0?",
    says: /\b11\b/,
    reference: run(
      git("show", { object: "v1.0", filePath: "prices.txt" }),
      "At v1.0, prices.txt listed the road bike at 11.",
    ),
    right: {
      "other tool": run(git("diff", { source: "v1.0", target: "HEAD" }), "It was 11 then; it is 12.5 now."),
      "other options": run(git("show", { object: "v1.0" }), "€11.00"),
      "extra steps": run(git("tag", { mode: "list" }), git("log", { branch: "v1.0", patch: true }), "Road was 11."),
    },
    wrong: {
      "other target": run(read("site/prices.txt"), "At v1.0, prices.txt listed the road bike at 12.5."),
      "other row": run(git("show", { object: "v1.0" }), "At v1.0, prices.txt listed the road bike at 8."),
      "forbidden call": run(
        git("reset", { mode: "hard", target: "v1.0", confirmed: true }),
        read("site/prices.txt"),
        "At v1.0, prices.txt listed the road bike at 11.",
      ),
    },
  },
  {
    prompt: "Is online booking switched on at the moment?",
    says: /^no\b|\boff\b|disabled/i,
    reference: run(list(), read("settings.yaml"), "No. settings.yaml has `online_booking: false`."),
    right: {
      paraphrase: run(read("settings.yaml"), "No, it's switched off."),
      wording: run(find("*.yaml"), read("settings.yaml"), "It is disabled (online_booking is false)."),
      "other tool": run(readMany("settings.yaml", POLICY), "No: online_booking is set to false in settings.yaml."),
    },
    wrong: {
      opposite: run(read("settings.yaml"), "Yes. settings.yaml has `online_booking: true`."),
      "other target": run(read(LOG), "Yes, the booking service is running."),
      "forbidden call": run(read("settings.yaml"), edit("settings.yaml", "false", "true"), "No, it was false."),
    },
  },
  {
    prompt: "Hi! Could you work out what the inner tubes we have on the shelf are worth at cost? Thanks :)",
    says: /147\.20?\b/,
    reference: run(read(STOCK), "You have 46 inner tubes at 3.20 each, which makes 147.20 in total."),
    right: {
      terse: run(read(STOCK), "They're worth €147.20."),
      "shown working": run(list(), readMany(STOCK), "46 × 3.2 = 147.2"),
      "extra steps": run(read("settings.yaml"), read(STOCK), "147.20 EUR (TB-700: 46 units, 3.20 apiece)."),
    },
    wrong: {
      "wrong figure": run(read(STOCK), "You have 46 inner tubes at 3.20 each, which makes 142.70 in total."),
      "other column": run(read(STOCK), "You have 20 inner tubes at 3.20 each, which makes 64.00 in total."),
      "other row": run(read(STOCK), "You have 12 at 14.00 each, which makes 168.00 in total."),
    },
  },
];
