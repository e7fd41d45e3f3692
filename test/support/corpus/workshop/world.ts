/** The made-up bicycle workshop of the second corpus. Its people, firms and figures are all invented. */
import { exactly, gitIn, write } from "../world.ts";

export { GONE, unrelate } from "../world.ts";

const lines = (...parts) => `${parts.join("\n")}\n`;

export const FILES = {
  "rentals/march.csv": lines(
    "date,customer,bike,hours,fee",
    "2026-03-02,Okafor,cargo,3,54.00",
    "2026-03-07,Lindqvist,road,5,62.50",
    "2026-03-07,Marsh,city,2,16.00",
    "2026-03-15,Okafor,cargo,6,108.00",
    "2026-03-21,Duarte,road,4,50.00",
    "2026-03-28,Marsh,city,8,64.00",
  ),
  "rentals/april.csv": lines(
    "date,customer,bike,hours,fee",
    "2026-04-04,Duarte,road,7,87.50",
    "2026-04-11,Okafor,cargo,4,72.00",
    "2026-04-18,Haddad,tandem,9,198.00",
    "2026-04-25,Lindqvist,city,3,24.00",
  ),
  "stock.csv": lines(
    "sku,part,on_hand,reorder_at,unit_cost,supplier",
    "TB-700,inner tube,46,20,3.20,Velotrade",
    "BP-220,brake pads,7,15,8.75,Nordparts",
    "CH-110,chain,12,10,14.00,Velotrade",
    "SD-450,saddle,2,5,27.50,Brightline",
  ),
  "settings.yaml": lines("shop: Spoke Lane", "currency: EUR", "deposit: 150", "late_fee: 12", "online_booking: false"),
  "rota.md": lines(
    "| Day | Opens | Closes | On duty |",
    "|---|---|---|---|",
    "| Thursday | 09:00 | 18:00 | Ines Carvalho |",
    "| Friday | 09:00 | 19:30 | Wen Zhao |",
    "| Saturday | 10:00 | 16:00 | Malik Osei |",
  ),
  "logs/booking.log": lines(
    "2026-04-20 08:01:12 INFO started",
    "2026-04-20 09:14:55 ERROR payment gateway timeout (order 5531)",
    "2026-04-20 09:20:03 WARN slow query",
    "2026-04-20 11:47:30 ERROR card declined (order 5538)",
    "2026-04-20 15:02:41 ERROR payment gateway timeout (order 5560)",
  ),
  "tickets/T-101.md": lines("# Bent rear wheel", "Customer: Duarte", "State: open", "Quote: 85"),
  "tickets/T-102.md": lines("# Squeaky brakes", "Customer: Marsh", "State: done", "Quote: 30"),
  "tickets/T-103.md": lines("# Battery will not charge", "Customer: Okafor", "State: open", "Quote: 240"),
  "notes/meeting.md": lines(
    "# Staff meeting, 6 April",
    "We agreed to raise the late fee to 18 from May.",
    "The summer sale is postponed because the new awning has not arrived.",
    "Wen will repaint the sign. Malik will call the insurer.",
  ),
  "policy.md": lines(
    "Helmets are included with every rental.",
    "Bookings can be cancelled free of charge up to 48 hours before pickup.",
    "Dogs may ride in cargo bikes only.",
  ),
  "todo.md": lines("- [ ] order saddles", "- [ ] fix the pump", "- [x] sweep the yard"),
  "templates/pickup.txt": "Dear {customer}, your bike is ready. The bill comes to {quote} EUR.\n",
  "mailing-list.txt": lines("duarte@example.org", "marsh@example.org", "okafor@example.net"),
  "scans/scan001.txt": "Receipt from Nordparts, 131.25 EUR\n",
  "scans/scan002.txt": "Lease for the premises, ends 2028-01-31\n",
  "scans/scan003.txt": "Insurance certificate, policy no. KX-99417\n",
  "closed/T-099.md": lines("# Flat tyre", "Customer: Haddad", "State: done", "Quote: 15"),
};

const entity = (name, entityType, ...observations) => ({ name, entityType, observations });
const relation = (from, relationType, to) => ({ from, to, relationType });

export const WORKSHOP = {
  files: FILES,
  entities: [
    entity("Ines Carvalho", "staff", "certified for e-bikes", "speaks Portuguese and French"),
    entity("Wen Zhao", "staff", "builds wheels", "allergic to peanuts"),
    entity("Malik Osei", "staff", "apprentice", "started on 2025-11-03"),
    entity("Velotrade", "supplier", "phone 555-0141", "delivers in 3 days"),
    entity("Nordparts", "supplier", "phone 555-0172", "delivers in 10 days"),
    entity("Brightline", "supplier", "phone 555-0119", "delivers in 6 days"),
    entity("Gearhaus", "supplier", "went out of business"),
    entity("Okafor", "customer", "has a loyalty card"),
  ],
  relations: [
    relation("Ines Carvalho", "mentors", "Malik Osei"),
    relation("Wen Zhao", "orders_from", "Nordparts"),
    relation("Ines Carvalho", "orders_from", "Velotrade"),
  ],
  repository: {
    folder: "site",
    commits: [
      { on: "main", by: "Ines Carvalho", message: "Start the site", files: { "index.html": "<h1>Spoke Lane</h1>\n" } },
      { on: "main", by: "Wen Zhao", message: "List prices", files: { "prices.txt": "city 8\nroad 11\n" }, tag: "v1.0" },
      { on: "old-banner", files: {} },
      { on: "main", by: "Malik Osei", message: "Raise the road rate", files: { "prices.txt": "city 8\nroad 12.5\n" } },
      { on: "main", by: "Ines Carvalho", message: "Add a map", files: { "map.html": "<p>By the canal</p>\n" } },
      { on: "tandems", by: "Wen Zhao", message: "Describe the tandems", files: { "tandems.html": "<p>For two</p>\n" } },
    ],
    uncommitted: { "hours.txt": "Closed on Sundays\n", "scratch.txt": "ideas\n" },
  },
};

export const git = gitIn("site");
/** Writes a whole file again with one change. */
export const rewrite = (path, from, to) => write(path, FILES[path].replace(from, to));
/** Holds for a file that differs from its first state by just this change. */
export const changed = (path, from, to) => exactly(FILES[path].replace(from, to));
