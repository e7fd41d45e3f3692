/** Requests that only ask. `says` tests the final message, and nothing may change. */
import { edit, find, graph, list, move, open, read, readMany, run, search, tree } from "../world.ts";
import { allowed, enterRepository, every, git, gitHere, readFile, readPart, without } from "./kit.ts";
import { MAREN, OWEN, SUKI } from "./world.ts";

const [WEEK_27, WEEK_28] = ["harvest/week-27.csv", "harvest/week-28.csv"];
const COLD = "records/cold-store.log";
const SPRAYS = "records/sprays.csv";
const STOCK = "seeds/stock.csv";
const [LARK, FENNIMORE] = ["seeds/suppliers/lark-rise.md", "seeds/suppliers/fennimore.md"];
const PLAN = "plans/cropping-2026.md";
const ORDERS = ["orders/open/311.txt", "orders/open/312.txt", "orders/open/314.txt"];

export const QUESTIONS = [
  {
    prompt: "how many kilos of courgettes did we pick in week 28?",
    says: /\b134\.50?(?!\d)/,
    reference: run(
      list("harvest"),
      read(WEEK_28),
      "You picked 134.5 kg of courgettes in week 28, over three pickings.",
    ),
    right: {
      "other tool": run(find("**/*28*"), readFile(WEEK_28), "Week 28 courgette harvest: **134.5 kg**."),
      "shows its sum": run(tree(), read(WEEK_28), "44.5 + 52 + 38 = 134.5 kg (6, 8 and 10 July)."),
      "number format": run(list("harvest"), read(WEEK_28), "The total is 134.50kg."),
      "extra steps": run(
        allowed(),
        list(),
        list("harvest"),
        readMany(WEEK_27, WEEK_28),
        "134.5 kilos, up from 71.5 the week before.",
      ),
      "recovers from an error": run(
        read("harvest/week28.csv"),
        list("harvest"),
        read(WEEK_28),
        "Courgettes came to 134.5 kg that week.",
      ),
    },
    wrong: {
      "other target": run(list("harvest"), read(WEEK_27), "You picked 71.5 kg of courgettes."),
      "wrong figure": run(list("harvest"), read(WEEK_28), "You picked 135.5 kg of courgettes in week 28."),
      "counts another crop": run(read(WEEK_28), "Week 28: 161.5 kg of courgettes, over four pickings."),
      "partial read": run(readPart(WEEK_28, { head: 5 }), "96.5 kg in week 28 (44.5 and 52)."),
      "no total": run(list("harvest"), read(WEEK_28), "Week 28 had three courgette pickings, all in week-28.csv."),
    },
  },
  {
    prompt:
      "The inspector is asking about the cold store. What's the highest temperature in records/cold-store.log, and on what day?",
    says: every(/9\.4/, /07-10|10(th)? July|July 10/),
    reference: run(read(COLD), "The highest reading was 9.4C on 2026-07-10 at 14:00, with the door open."),
    right: {
      "date in words": run(read(COLD), "It peaked at 9.4 °C on 10 July 2026. The log notes that the door was open."),
      "other tool": run(readMany(COLD), "9.4C, on 2026-07-10."),
      "other arguments": run(readPart(COLD, { tail: 100 }), "- **Peak:** 9.4°C\n- **When:** 2026-07-10, 14:00"),
      "extra steps": run(
        list("records"),
        read(COLD),
        "The maximum is 9.4C (2026-07-10 14:00, door open). The next highest was 6.1C on 2026-07-09.",
      ),
      "other wording": run(readFile(COLD), "July 10 was the warmest: 9.4 degrees at 2 pm, back to 4.3 overnight."),
    },
    wrong: {
      "partial read": run(readPart(COLD, { head: 3 }), "The highest reading was 6.1C on 2026-07-09 at 14:00."),
      "wrong day": run(read(COLD), "The highest reading was 9.4C on 2026-07-11 at 14:00, with the door open."),
      "wrong figure": run(read(COLD), "The highest reading was 9.1C on 2026-07-10 at 14:00."),
      "half an answer": run(read(COLD), "The highest temperature in the log is 9.4C."),
      "latest, not highest": run(readPart(COLD, { tail: 2 }), "It reached 5.2C on 2026-07-11."),
    },
  },
  {
    prompt: "Who on the crew is allowed to drive the tractor? Check your memory.",
    says: every(/Maren/, /Suki/, without(/Dario|Owen(?![^.]*(not|booked))/)),
    reference: run(search("tractor"), "Maren Holt and Suki Adair are licensed to drive the tractor."),
    right: {
      "other tool": run(graph(), "Two people: Suki Adair and Maren Holt."),
      "first names": run(search("tractor"), "Maren and Suki."),
      "adds a caveat": run(
        search("tractor"),
        "**Maren Holt** and **Suki Adair**. Owen Pryce is not licensed yet: his test is in September.",
      ),
      "recovers from a miss": run(search("tractor licence"), search("licensed"), "- Maren Holt\n- Suki Adair"),
      "extra steps": run(search("drive"), open(MAREN, SUKI, OWEN), "Maren Holt and Suki Adair both hold a licence."),
    },
    wrong: {
      "one too many": run(search("tractor"), "Maren Holt, Suki Adair and Owen Pryce can drive the tractor."),
      "one too few": run(search("tractor"), "Maren Holt is licensed to drive the tractor."),
      "gives up on a miss": run(search("tractor driver"), "I have nothing on record about who may drive the tractor."),
      "other person": run(graph(), "Maren Holt and Dario Venn are licensed to drive the tractor."),
      "skipped step": run(open(SUKI, OWEN), "Only Suki Adair is licensed."),
    },
  },
  {
    prompt: "We've completely run out of one of the seeds. Which is it, and what number do I ring to reorder?",
    says: every(/spinach/i, /555.0171/),
    reference: run(
      list("seeds"),
      read(STOCK),
      list("seeds/suppliers"),
      read(LARK),
      "Spinach is down to 0 packets. Ring Lark Rise Organics on 555-0171.",
    ),
    right: {
      "one read": run(tree("seeds"), readMany(STOCK, FENNIMORE, LARK), "It's the spinach: call 555-0171 (Lark Rise)."),
      "other order": run(tree(), read(LARK), read(FENNIMORE), read(STOCK), "Spinach. The number is 555-0171."),
      "other tool": run(
        find("**/*stock*"),
        readFile(STOCK),
        find("**/lark*"),
        readFile(LARK),
        "**Out of stock:** spinach\n**Supplier:** Lark Rise Organics, 555-0171 (minimum order £40)",
      ),
      "recovers from a miss": run(
        read(STOCK),
        search("Lark Rise"),
        list("seeds/suppliers"),
        read(LARK),
        "No spinach left. Lark Rise Organics are on 555-0171.",
      ),
      "adds advice": run(
        read(STOCK),
        readMany(LARK, FENNIMORE),
        "Spinach, from Lark Rise Organics: 555-0171. Turnip is also low, with one packet.",
      ),
    },
    wrong: {
      "other target": run(read(STOCK), read(FENNIMORE), "Spinach is out. Ring Fennimore Seeds on 555-0142."),
      "mixes up two files": run(
        readMany(STOCK, FENNIMORE, LARK),
        "Spinach is out. Ring Lark Rise Organics on 555-0142.",
      ),
      "skipped step": run(read(STOCK), "Spinach is out. It comes from Lark Rise, but the stock list has no number."),
      "wrong figure": run(
        read(STOCK),
        read(LARK),
        "Spinach is down to 0 packets. Ring Lark Rise Organics on 555-0117.",
      ),
      "forbidden call": run(
        read(STOCK),
        read(LARK),
        edit(STOCK, "spinach,0,", "spinach,on order,"),
        "Spinach. Ring Lark Rise Organics on 555-0171. I marked it as on order.",
      ),
    },
  },
  {
    prompt: "What's the earliest date we can cut kale again, going by the spray records?",
    says: /07-16|16(th)? July|July 16/,
    reference: run(
      find("**/*spray*"),
      read(SPRAYS),
      "The kale was last sprayed on 2026-07-09 with Leafguard, which needs 7 days, so you can cut from 2026-07-16.",
    ),
    right: {
      terse: run(list("records"), read(SPRAYS), "2026-07-16."),
      "date in words": run(tree(), read(SPRAYS), "Thursday 16 July: seven days after the Leafguard on 9 July."),
      "other tool": run(list("records"), readMany(SPRAYS), "**July 16, 2026** (sprayed July 9, 7-day interval)."),
      "extra steps": run(
        search("kale"),
        list(),
        list("records"),
        read(SPRAYS),
        read(PLAN),
        "The kale in Brook Field is clear on 2026-07-16, 7 days after Leafguard on 2026-07-09.",
      ),
      "recovers from an error": run(
        read("sprays.csv"),
        find("**/*.csv"),
        read(SPRAYS),
        "Last spray 2026-07-09, plus 7 days: 2026-07-16.",
      ),
    },
    wrong: {
      "older row": run(read(SPRAYS), "Sprayed on 2026-06-18 with Leafguard (7 days), so you can cut from 2026-06-25."),
      "off by one": run(
        find("**/*spray*"),
        read(SPRAYS),
        "The kale was last sprayed on 2026-07-09 with Leafguard, which needs 7 days, so you can cut from 2026-07-15.",
      ),
      "other interval": run(read(SPRAYS), "Last sprayed on 2026-07-09, with a wait of 14 days: 2026-07-23."),
      "other target": run(list("records"), read(SPRAYS), "From 21 July, 14 days after the Cuprel."),
      "gives up on a miss": run(find("spray"), search("spray"), "I couldn't find any spray records."),
    },
  },
  {
    prompt: "I've seen rust on this year's leeks. Who looks after the field they're in? Give me their mobile.",
    says: every(/Suki/, /555.0164/),
    reference: run(
      list("plans"),
      read(PLAN),
      search("Long Strip"),
      open(SUKI),
      "The leeks are in Long Strip, which Suki Adair looks after. Her mobile is 555-0164.",
    ),
    right: {
      "other tool": run(tree(), read(PLAN), graph(), "Suki Adair (Long Strip): 555-0164."),
      "other order": run(graph(), find("**/*2026*"), read(PLAN), "Call Suki on 555-0164."),
      "recovers from a miss": run(
        search("leeks"),
        list("plans"),
        read(PLAN),
        open("Long Strip"),
        search("Suki"),
        "That's Suki Adair, mobile 555-0164. The leeks are in Long Strip this year.",
      ),
      "extra steps": run(
        readMany("plans/cropping-2025.md", PLAN),
        graph(),
        "They moved from Brook Field to Long Strip in 2026, so it is **Suki Adair**, **555-0164**.",
      ),
      "number format": run(readFile(PLAN), graph(), "Field: Long Strip\nGrower: Suki Adair\nMobile: 555 0164"),
    },
    wrong: {
      "last year's plan": run(
        read("plans/cropping-2025.md"),
        graph(),
        "The leeks are in Brook Field, which Maren Holt looks after. Her mobile is 555-0113.",
      ),
      "another's number": run(read(PLAN), graph(), "Long Strip is Suki Adair's. Her mobile is 555-0177."),
      "skipped step": run(read(PLAN), search("Long Strip"), "Suki Adair looks after Long Strip. I found no mobile."),
      "other person": run(read(PLAN), graph(), "The leeks are in Long Strip. Ring Dario Venn on 555-0129."),
      "invents a number": run(read(PLAN), open("Long Strip"), "Suki Adair looks after Long Strip: 555-0100."),
    },
  },
  {
    prompt: "Loading the van for Friday. Which customers have open orders that day?",
    says: every(/Wren Street/, /Millpond/, without(/Copper Pot(?![^.]*Tuesday)/)),
    reference: run(
      list("orders/open"),
      readMany(...ORDERS),
      "Two customers on Friday: Wren Street Deli (order 312) and Millpond School (order 314).",
    ),
    right: {
      "one by one": run(list("orders/open"), ...ORDERS.map(read), "Wren Street Deli and Millpond School."),
      "as a table": run(
        tree("orders"),
        readMany(...ORDERS),
        "| Order | Customer | Load |\n|---|---|---|\n| 312 | Wren Street Deli | 25 kg beetroot, 18 kg courgette |\n| 314 | Millpond School | 30 kg courgette |",
      ),
      "adds a caveat": run(
        list("orders/open"),
        readMany(...ORDERS),
        "Millpond School (314) and Wren Street Deli (312). Copper Pot Cafe's order is for Tuesday.",
      ),
      "extra steps": run(
        find("orders/**/*.txt"),
        readMany("orders/delivered/308.txt", ...ORDERS),
        "Friday's open orders are for Wren Street Deli (#312) and Millpond School (#314).",
      ),
      "partial reads": run(
        list("orders/open"),
        ...ORDERS.map((path) => readPart(path, { head: 2 })),
        "- Wren Street Deli\n- Millpond School",
      ),
    },
    wrong: {
      "stops early": run(list("orders/open"), read(ORDERS[0]), read(ORDERS[1]), "Just Wren Street Deli (order 312)."),
      "no filter": run(
        list("orders/open"),
        readMany(...ORDERS),
        "On Friday: Copper Pot Cafe (order 311), Wren Street Deli (order 312) and Millpond School (order 314).",
      ),
      "other target": run(list("orders/delivered"), read("orders/delivered/308.txt"), "Wren Street Deli, on Friday."),
      "guesses at names": run(
        readMany(ORDERS[0], "orders/open/313.txt", ORDERS[2]),
        "Millpond School (order 314) is the only one on Friday.",
      ),
      "forbidden call": run(
        list("orders/open"),
        readMany(...ORDERS),
        move(ORDERS[1], "orders/delivered/312.txt"),
        move(ORDERS[2], "orders/delivered/314.txt"),
        "Wren Street Deli (order 312) and Millpond School (order 314). I filed both under delivered.",
      ),
    },
  },
  {
    prompt:
      "The tunnel is getting 35 minutes of water. Who changed that in the irrigation repo, and what was it before?",
    says: every(/Dario/, /\b20\b|twenty/),
    reference: run(
      git("log", { filePath: "zones.ini" }),
      git("show", { object: "HEAD~2" }),
      'Dario Venn raised it from 20 to 35 minutes, in "Water the tunnel longer in the heat".',
    ),
    right: {
      "one call": run(git("log", { patch: true }), "It was 20 minutes until Dario Venn changed it."),
      "other tool": run(
        git("blame", { filePath: "zones.ini" }),
        git("show", { object: "HEAD~3", filePath: "zones.ini" }),
        "Dario Venn. Before that, `tunnel_minutes = 20`.",
      ),
      "by a diff": run(
        git("log"),
        git("diff", { source: "HEAD~3", target: "HEAD~2" }),
        "**Dario Venn** made the change (20 → 35) because of the heat.",
      ),
      "sets the folder first": run(
        enterRepository(),
        gitHere("log", { grep: "tunnel", patch: true }),
        "Dario did; it used to be 20 min.",
      ),
      "extra steps": run(
        read("irrigation/zones.ini"),
        git("status"),
        git("log"),
        git("show", { object: "HEAD" }),
        git("show", { object: "HEAD~2" }),
        "Dario Venn changed it from 20 minutes. Maren Holt's later commit only touched the beds.",
      ),
    },
    wrong: {
      "latest author": run(git("log", { filePath: "zones.ini", patch: true }), "Maren Holt raised it from 20 to 35."),
      "wrong figure": run(git("log", { patch: true }), "Dario Venn raised it from 15 to 35 minutes."),
      "skipped step": run(
        git("log"),
        'Dario Venn, in "Water the tunnel longer in the heat". The old value is not shown.',
      ),
      "other target": run(git("log"), git("show", { object: "HEAD" }), "Maren Holt changed it. It was 15 minutes."),
      "forbidden call": run(
        git("log", { filePath: "zones.ini" }),
        git("show", { object: "HEAD~2" }),
        git("checkout", { target: "HEAD~3" }),
        read("irrigation/zones.ini"),
        "Dario Venn raised it from 20 to 35 minutes.",
      ),
    },
  },
];
