// Makes the web shop's repository in the sandbox. A repository cannot be committed inside another, and with fixed
// dates every sandbox gets the same hashes.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const shipping = (freeFrom) => `{\n  "flat_rate_eur": 4.9,\n  "free_from_eur": ${freeFrom}\n}\n`;
const cart = (total) => `import { VAT_RATE } from "./vat.js";\n\nexport const total = (net) => ${total};\n`;

const HISTORY = [
  {
    by: "Mara Voss",
    on: "2026-08-03",
    message: "Open the web shop",
    files: {
      "README.md": "# Larkspur Coffee web shop\n",
      "config/shipping.json": shipping(55),
      "src/vat.js": "export const VAT_RATE = 0.19;\n",
      "src/cart.js": cart("net * (1 + VAT_RATE)"),
    },
    tag: "v1.0.0",
  },
  {
    by: "Sam Whitlock",
    on: "2026-08-18",
    message: "Charge the reduced VAT rate",
    files: { "src/vat.js": "export const VAT_RATE = 0.07;\n" },
  },
  {
    by: "Mara Voss",
    on: "2026-09-02",
    message: "Round totals to whole cents",
    files: { "src/cart.js": cart("Math.round(net * (1 + VAT_RATE) * 100) / 100") },
    tag: "v1.1.3",
    leaves: "fix/rounding",
  },
  {
    by: "Mara Voss",
    on: "2026-09-15",
    message: "Start on gift cards",
    files: { "src/gift-cards.js": "export const AMOUNTS = [20, 50];\n" },
    branch: "feature/gift-cards",
  },
  {
    by: "Tomas Lind",
    on: "2026-09-17",
    message: "Try pickup at the Harbour cafe",
    files: { "config/pickup.json": '{ "cafes": ["Harbour"] }\n' },
    branch: "harbour",
  },
  {
    by: "Priya Raman",
    on: "2026-09-24",
    message: "Add the autumn blend",
    files: { "products.csv": "product,price_eur\nAutumn blend,13.50\n" },
  },
];

const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;

let stream = "";
let main;
for (const [index, { by, on, message, files, branch = "main", tag, leaves }] of HISTORY.entries()) {
  const mark = `:${index + 1}`;
  const email = `${by.toLowerCase().replace(" ", ".")}@larkspur.example`;
  stream += `commit refs/heads/${branch}\nmark ${mark}\n`;
  stream += `committer ${by} <${email}> ${Date.parse(`${on}T10:00:00Z`) / 1000} +0000\n${data(`${message}\n`)}`;
  if (main) stream += `from ${main}\n`;
  for (const [path, text] of Object.entries(files)) stream += `M 100644 inline ${path}\n${data(text)}`;
  if (tag) stream += `reset refs/tags/${tag}\nfrom ${mark}\n`;
  if (leaves) stream += `reset refs/heads/${leaves}\nfrom ${mark}\n`;
  if (branch === "main") main = mark;
}

const shop = join(process.argv[2], "shop");
const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
execFileSync("git", ["init", "--quiet", "--initial-branch=main", "--template=", shop], { env });
const git = (args, input) => execFileSync("git", ["-C", shop, ...args], { env, input });
git(["fast-import", "--quiet"], stream);
git(["reset", "--quiet", "--hard"]);
writeFileSync(join(shop, "config/shipping.json"), shipping(65));
writeFileSync(join(shop, "scratch.txt"), "Ask about a discount code for the newsletter.\n");
