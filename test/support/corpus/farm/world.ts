/** A made-up vegetable farm with a box scheme. Its people, firms, products and figures are all invented. */

export const lines = (...rows) => `${rows.join("\n")}\n`;

export const MAREN = "Maren Holt";
export const DARIO = "Dario Venn";
export const SUKI = "Suki Adair";
export const OWEN = "Owen Pryce";
export const OLWEN = "Olwen Marsh";

const order = (customer, day, ...items) => lines(`Customer: ${customer}`, `Deliver: ${day}`, ...items);
const supplier = (name, phone, minimum) => lines(`# ${name}`, `Phone: ${phone}`, `Minimum order: £${minimum}`);
const soil = (field, date, ph, matter) =>
  lines(`Field: ${field}`, `Sampled: ${date}`, `pH: ${ph}`, `Organic matter: ${matter}%`);

export const FILES = {
  "harvest/week-27.csv": lines(
    "date,crop,kg",
    "2026-06-29,courgette,31",
    "2026-07-01,chard,14",
    "2026-07-03,courgette,40.5",
  ),
  "harvest/week-28.csv": lines(
    "date,crop,kg",
    "2026-07-06,courgette,44.5",
    "2026-07-06,beetroot,60",
    "2026-07-08,courgette,52",
    "2026-07-09,cucumber,27",
    "2026-07-10,courgette,38",
  ),
  "members.csv": lines(
    "name,box,pickup,status",
    "Anya Brandt,large,Library,active",
    "Colm Feeney,small,Farm gate,active",
    "Hester Quill,small,Library,paused",
    "Jonah Reyes,medium,Library,active",
    "Joan Reyes,small,Chapel,active",
    "Zoë Lindqvist,small,Library,active",
    "Pavel Dunn,large,Chapel,active",
  ),
  "prices.json": `${JSON.stringify(
    {
      wholesale: { beetroot: 1.8, chard: 4.5, courgette: 2.4, tomato: 3.6 },
      stall: { beetroot: 2.6, chard: 6, courgette: 3.2, tomato: 5.2 },
    },
    null,
    2,
  )}\n`,
  "orders/open/311.txt": order("Copper Pot Cafe", "Tuesday", "chard 6 kg", "tomato 12 kg"),
  "orders/open/312.txt": order("Wren Street Deli", "Friday", "beetroot 25 kg", "courgette 18 kg"),
  "orders/open/314.txt": order("Millpond School", "Friday", "courgette 30 kg"),
  "orders/delivered/308.txt": order("Wren Street Deli", "Friday", "beetroot 10 kg"),
  "seeds/stock.csv": lines(
    "crop,packets,supplier",
    "radish,9,Fennimore",
    "spinach,0,Lark Rise",
    "turnip,1,Fennimore",
    "rocket,6,Lark Rise",
  ),
  "seeds/suppliers/fennimore.md": supplier("Fennimore Seeds", "555-0142", 25),
  "seeds/suppliers/lark-rise.md": supplier("Lark Rise Organics", "555-0171", 40),
  "plans/cropping-2024.md": lines("# 2024", "- Brook Field: onions", "- Top Acre: leeks", "- Long Strip: clover"),
  "plans/cropping-2025.md": lines("# 2025", "- Brook Field: leeks", "- Top Acre: potatoes", "- Long Strip: kale"),
  "plans/cropping-2026.md": lines("# 2026", "- Brook Field: kale", "- Top Acre: squash", "- Long Strip: leeks"),
  "records/cold-store.log": lines(
    "2026-07-09 02:00 3.8C",
    "2026-07-09 14:00 6.1C",
    "2026-07-10 02:00 4.0C",
    "2026-07-10 14:00 9.4C door open",
    "2026-07-11 02:00 4.3C",
    "2026-07-11 14:00 5.2C",
  ),
  "records/sprays.csv": lines(
    "date,crop,product,days_before_harvest",
    "2026-06-18,kale,Leafguard,7",
    "2026-07-07,tomato,Cuprel,14",
    "2026-07-09,kale,Leafguard,7",
  ),
  "soil/brook-field-2025.txt": soil("Brook Field", "2025-03-11", "5.9", "4.1"),
  "soil/brook-field-2026.txt": soil("Brook Field", "2026-03-09", "6.4", "4.8"),
  "soil/top-acre-2026.txt": soil("Top Acre", "2026-03-09", "7.1", "3.3"),
  "market-rota.md": lines("# Market stall", "- 18 July: Dario", "- 25 July: Suki", "- 1 August: Owen"),
};

const entity = (name, entityType, ...observations) => ({ name, entityType, observations });
const tends = (from, to) => ({ from, to, relationType: "looks_after" });
const commit = (on, by, message, files) => ({ on, by, message, files });
const zones = (tunnel, beds) => ({ "zones.ini": lines(`tunnel_minutes = ${tunnel}`, `beds_minutes = ${beds}`) });

export const FARM = {
  files: FILES,
  entities: [
    entity(MAREN, "grower", "mobile 555-0113", "licensed to drive the tractor"),
    entity(DARIO, "grower", "mobile 555-0129", "lives in the caravan", "allergic to wasps"),
    entity(SUKI, "grower", "mobile 555-0164", "licensed to drive the tractor"),
    entity(OWEN, "apprentice", "mobile 555-0177", "tractor test booked for September"),
    entity(OLWEN, "packer", "mobile 555-0191"),
    entity("Brook Field", "field", "floods in winter"),
    entity("Top Acre", "field", "stony"),
    entity("Long Strip", "field", "heavy clay"),
  ],
  relations: [tends(MAREN, "Brook Field"), tends(DARIO, "Top Acre"), tends(SUKI, "Long Strip")],
  repository: {
    folder: "irrigation",
    commits: [
      commit("main", MAREN, "Set up the controller", { ...zones(20, 15), "pump.ini": "max_bar = 2.5\n" }),
      commit("main", DARIO, "Water the tunnel longer in the heat", zones(35, 15)),
      commit("main", SUKI, "Add the rain sensor", { "rain.ini": "skip_above_mm = 4\n" }),
      commit("main", MAREN, "Give the beds more water", zones(35, 25)),
      commit("frost-guard", SUKI, "Drain the lines before a frost", { "frost.ini": "drain_below_c = 1.5\n" }),
      commit("frost-alarm", OWEN, "Try a frost alarm", { "alarm.ini": "ring_below_c = 3\n" }),
    ],
    uncommitted: { "scribbles.txt": "valve 2 drips\n" },
  },
};
