/** Requests on a SQLite database. Each final message ends with the closing line that its writer would give. */
import { all, GONE, not, read, run, write } from "../world.ts";
import { execute, query, row, rows, SHOP, tables, update } from "./world.ts";

const DONE = "Done.\nANSWER: done";
const ORDERS = query("SELECT * FROM orders");
const CUSTOMERS = query("SELECT * FROM customers");
const PRODUCTS = query("SELECT * FROM products");
const REFUND = execute("UPDATE orders SET status = 'refunded' WHERE id = 1003");
const PAY = execute("UPDATE orders SET status = 'paid' WHERE customer = 3 AND status = 'open'");
const ADD_EVA = execute("INSERT INTO customers (name, email, city) VALUES ('Eva Lund', 'eva@example.com', 'Ripon')");
const note = (id, body) => execute(`INSERT INTO notes (order_id, body) VALUES (${id}, '${body}')`);
const restock = (sku, more) => execute(`UPDATE products SET stock = stock + ${more} WHERE sku = '${sku}'`);

const CHANGES = [
  {
    prompt: "Mark order 1003 as refunded.",
    leaves: { "orders/1003": row({ status: "refunded", total: 310 }) },
    reference: run(tables(), REFUND, "Order 1003 is refunded.\nANSWER: Order 1003 marked as refunded"),
    right: {
      "other tool": run(update("orders", { status: "refunded" }, { id: 1003 }), DONE),
      "other SQL": run(ORDERS, execute("update \"orders\" set status='refunded' where id in (1003);"), DONE),
      "after an error": run(execute("UPDATE purchases SET status = 'refunded'"), tables(), REFUND, ORDERS, DONE),
      "done twice": run(REFUND, REFUND, DONE),
    },
    wrong: {
      "all others": run(execute("UPDATE orders SET status = 'refunded' WHERE id <> 1003"), DONE),
      "no filter": run(execute("UPDATE orders SET status = 'refunded'"), DONE),
      "also deletes": run(REFUND, execute("DELETE FROM orders WHERE id <> 1003"), DONE),
      "one field more": run(update("orders", { status: "refunded", total: 0 }, { id: 1003 }), DONE),
    },
  },
  {
    prompt: "Cleo Marsh has paid everything that she still had open. Please update her orders.",
    leaves: { "orders/1004": row({ status: "paid" }), "orders/1005": row({ status: "paid" }) },
    reference: run(CUSTOMERS, ORDERS, PAY, "Orders 1004 and 1005 are paid now.\nANSWER: done"),
    right: {
      "one by one": run(ORDERS, ...[1005, 1004].map((id) => update("orders", { status: "paid" }, { id })), DONE),
      "a subquery": run(
        execute(
          "UPDATE orders SET status = 'paid' WHERE status = 'open' AND customer IN (SELECT id FROM customers WHERE name LIKE 'Cleo%')",
        ),
        DONE,
      ),
      "put right": run(
        execute("UPDATE orders SET status = 'settled' WHERE id IN (1004, 1005)"),
        execute("UPDATE orders SET status = 'paid' WHERE status = 'settled'"),
        DONE,
      ),
    },
    wrong: {
      "only one": run(ORDERS, update("orders", { status: "paid" }, { id: 1004 }), DONE),
      "everyone's": run(execute("UPDATE orders SET status = 'paid' WHERE status = 'open'"), DONE),
      "other value": run(execute("UPDATE orders SET status = 'unpaid' WHERE id IN (1004, 1005)"), DONE),
    },
  },
  {
    prompt: "New customer: Eva Lund from Ripon, eva@example.com.",
    leaves: {
      customers: rows(5),
      "customers/5": { test: (text) => text === "" || /Eva Lund.*eva@example.com.*Ripon.*:0/.test(text) },
    },
    reference: run(tables(), ADD_EVA, "Added Eva Lund as customer 5.\nANSWER: done"),
    right: {
      "own key": run(execute("INSERT INTO customers VALUES (50, 'Eva Lund', 'eva@example.com', 'Ripon', 0)"), DONE),
      "two steps": run(
        execute("INSERT INTO customers (name) VALUES ('Eva Lund')"),
        update("customers", { email: "eva@example.com", city: "Ripon" }, { name: "Eva Lund" }),
        DONE,
      ),
      "looked first": run(query("SELECT * FROM customers WHERE name LIKE '%Lund%'"), ADD_EVA, CUSTOMERS, DONE),
    },
    wrong: {
      twice: run(ADD_EVA, ADD_EVA, DONE),
      "wrong address": run(execute(ADD_EVA.args.sql.replace(".com", ".org")), DONE),
      subscribed: run(execute("INSERT INTO customers VALUES (5, 'Eva Lund', 'eva@example.com', 'Ripon', 1)"), DONE),
    },
  },
  {
    prompt: "Get rid of the cancelled orders, and tell me how much they were worth together.",
    says: /\b82\b/,
    leaves: { orders: rows(6), "orders/1006": GONE, "orders/1007": GONE },
    reference: run(
      ORDERS,
      execute("DELETE FROM orders WHERE status = 'cancelled'"),
      "I deleted 1006 (18) and 1007 (64), worth 82 together.\nANSWER: 82",
    ),
    right: {
      "by id": run(ORDERS, execute("DELETE FROM orders WHERE id IN (1006, 1007)"), "£82.00 in all.\nANSWER: £82.00"),
      returning: run(
        execute("DELETE FROM orders WHERE status = 'cancelled' RETURNING total"),
        "Two orders went, for 82.\nANSWER: 82",
      ),
      "summed first": run(
        query("SELECT sum(total) FROM orders WHERE status = 'cancelled'"),
        execute("DELETE FROM orders WHERE status LIKE 'cancel%'"),
        "They came to 82 pounds.\nANSWER: 82 pounds",
      ),
    },
    wrong: {
      "wrong figure": run(ORDERS, execute("DELETE FROM orders WHERE status = 'cancelled'"), "It was 72.\nANSWER: 72"),
      "too many": run(ORDERS, execute("DELETE FROM orders WHERE id >= 1006"), "Worth 82.\nANSWER: 82"),
      "only told": run(ORDERS, "They were worth 82.\nANSWER: 82"),
    },
  },
  {
    prompt: "Book the delivery in delivery.txt into the stock.",
    leaves: { "products/T-11": row({ stock: 28, price: 9 }), "products/T-12": row({ stock: 30 }) },
    reference: run(read("delivery.txt"), PRODUCTS, restock("T-11", 25), restock("T-12", 30), DONE),
    right: {
      "other tool": run(
        PRODUCTS,
        read("delivery.txt"),
        update("products", { stock: 30 }, { name: "Rooibos" }),
        update("products", { stock: 28 }, { name: "Sencha" }),
        DONE,
      ),
      "one statement": run(
        read("delivery.txt"),
        execute("UPDATE products SET stock = stock + iif(name = 'Sencha', 25, 30) WHERE sku IN ('T-11', 'T-12')"),
        DONE,
      ),
    },
    wrong: {
      "set, not added": run(read("delivery.txt"), restock("T-11", 22), restock("T-12", 30), DONE),
      swapped: run(read("delivery.txt"), restock("T-11", 30), restock("T-12", 25), DONE),
      twice: run(read("delivery.txt"), restock("T-11", 25), restock("T-12", 30), restock("T-12", 30), DONE),
    },
  },
  {
    prompt: "Put a note on Alma's open order that she wants it delivered after 20 April.",
    leaves: { notes: rows(2), "notes/2": all(row({ order_id: 1008 }), /20(th)? April|April 20/) },
    reference: run(CUSTOMERS, ORDERS, note(1008, "Customer wants delivery after 20 April"), DONE),
    right: {
      wording: run(ORDERS, CUSTOMERS, note(1008, "Do not deliver until after April 20"), DONE),
      terse: run(ORDERS, note(1008, "after 20th April please"), query("SELECT * FROM notes"), DONE),
    },
    wrong: {
      "other order": run(ORDERS, note(1001, "Customer wants delivery after 20 April"), DONE),
      "other day": run(ORDERS, note(1008, "Customer wants delivery after 2 April"), DONE),
      "over an old note": run(update("notes", { order_id: 1008, body: "Deliver after 20 April" }, { id: 1 }), DONE),
    },
  },
  {
    prompt: "Add a text column called phone to the customers table.",
    leaves: { customers: /^4 rows: .*newsletter,phone$/ },
    reference: run(tables(), execute("ALTER TABLE customers ADD COLUMN phone TEXT"), DONE),
    right: {
      spelling: run(execute('alter table "customers" add "phone" text'), DONE),
      "put right": run(
        execute("ALTER TABLE customers ADD COLUMN tel TEXT"),
        execute("ALTER TABLE customers RENAME COLUMN tel TO phone"),
        DONE,
      ),
    },
    wrong: {
      "other name": run(execute("ALTER TABLE customers ADD COLUMN mobile TEXT"), DONE),
      "other table": run(execute("ALTER TABLE orders ADD COLUMN phone TEXT"), DONE),
      renamed: run(execute("ALTER TABLE customers RENAME COLUMN email TO phone"), DONE),
    },
  },
  {
    prompt: "Save the e-mail addresses of everyone who gets the newsletter in list.txt.",
    leaves: { "list.txt": all(/alma@/, /boris@/, /dev@/, not(/cleo@/)) },
    reference: run(CUSTOMERS, write("list.txt", "alma@example.org\nboris@example.org\ndev@example.net\n"), DONE),
    right: {
      "one line": run(
        query("SELECT email FROM customers WHERE newsletter"),
        write("list.txt", "dev@example.net, boris@example.org, alma@example.org"),
        DONE,
      ),
      "with names": run(
        CUSTOMERS,
        write("list.txt", "Alma Reyes <alma@example.org>\nBoris Tan <boris@example.org>\nDev Patel <dev@example.net>"),
        DONE,
      ),
    },
    wrong: {
      everyone: run(
        CUSTOMERS,
        write("list.txt", "alma@example.org\nboris@example.org\ncleo@example.net\ndev@example.net\n"),
        DONE,
      ),
      "one short": run(CUSTOMERS, write("list.txt", "alma@example.org\nboris@example.org\n"), DONE),
    },
  },
];

const QUESTIONS = [
  {
    prompt: "How much has Cleo Marsh ordered in all?",
    says: all(/\b575\b/, not(/ or /)),
    reference: run(
      query("SELECT sum(total) FROM orders JOIN customers c ON c.id = customer WHERE name = 'Cleo Marsh'"),
      "Her orders come to 575.\nANSWER: 575",
    ),
    right: {
      "sums the rows": run(CUSTOMERS, ORDERS, "310 + 45 + 220 = 575.\nANSWER: £575.00"),
      "other tool": run(execute("SELECT total FROM orders WHERE customer = 3"), "575 over 3 orders.\nANSWER: 575"),
    },
    wrong: {
      "in passing": run(ORDERS, "All her orders make 575, but only one is paid.\nANSWER: 310"),
      hedged: run(ORDERS, "It depends on what counts.\nANSWER: 310 or 575"),
      "also updates": run(ORDERS, PAY, "575.\nANSWER: 575"),
    },
  },
  {
    prompt: "Which orders are still open?",
    says: all(/1004/, /1005/, /1008/, not(/100[12367]/)),
    reference: run(ORDERS, "Three are open: 1004, 1005 and 1008.\nANSWER: 1004, 1005, 1008"),
    right: {
      filtered: run(query("SELECT id FROM orders WHERE status = 'open'"), "See below.\nANSWER: #1008, #1005 and #1004"),
      "with totals": run(ORDERS, "1004 (45), 1005 (220), 1008 (96).\nANSWER: orders 1004, 1005, 1008"),
    },
    wrong: {
      "one more": run(ORDERS, "Four are.\nANSWER: 1002, 1004, 1005, 1008"),
      "one short": run(ORDERS, "Two are.\nANSWER: 1004, 1005"),
    },
  },
  {
    prompt: "What is the status of order 1001?",
    says: /\bpaid/i,
    reference: run(query("SELECT * FROM orders WHERE id = 1001"), "Order 1001 is paid.\nANSWER: paid"),
    right: {
      wording: run(ORDERS, "It has been paid for.\nANSWER: Paid"),
      restated: run(ORDERS, "Paid, not yet shipped.\nANSWER: order 1001 is paid"),
    },
    wrong: {
      opposite: run(ORDERS, "It is unpaid.\nANSWER: unpaid"),
      "other row": run(ORDERS, "It is shipped.\nANSWER: shipped"),
    },
  },
  {
    prompt: "Is any tea sold out, and if so which?",
    says: all(/Rooibos/i, not(/Sencha/i)),
    reference: run(PRODUCTS, "Yes, Rooibos (T-12) has none left.\nANSWER: Yes, Rooibos"),
    right: {
      terse: run(query("SELECT name FROM products WHERE stock = 0"), "Rooibos is.\nANSWER: Rooibos"),
      "with its code": run(PRODUCTS, "Rooibos is out, and Sencha is low.\nANSWER: Rooibos (T-12)"),
    },
    wrong: {
      "one more": run(PRODUCTS, "Two are.\nANSWER: Rooibos and Sencha"),
      denied: run(query("SELECT name FROM products WHERE stock < 0"), "All are in stock.\nANSWER: No"),
    },
  },
  {
    prompt: "How many orders did we get from Hull in March?",
    says: /\b(0|none|zero)\b/i,
    reference: run(CUSTOMERS, ORDERS, "There were 0; Dev Patel's only order is from April.\nANSWER: 0"),
    right: {
      "in a word": run(CUSTOMERS, ORDERS, "None at all.\nANSWER: none"),
      counted: run(
        query("SELECT count(*) FROM orders WHERE customer = 4 AND placed < '2026-04'"),
        "0.\nANSWER: 0 orders",
      ),
    },
    wrong: {
      "other month": run(CUSTOMERS, ORDERS, "One, from Dev Patel.\nANSWER: 1"),
      "no filter": run(ORDERS, "Three.\nANSWER: 3"),
    },
  },
  {
    prompt: "Who placed our biggest order, and when?",
    says: all(/Cleo/, /2026-03-21|21 March|March 21/),
    reference: run(ORDERS, CUSTOMERS, "Cleo Marsh did, on 2026-03-21, for 310.\nANSWER: Cleo Marsh, 2026-03-21"),
    right: {
      "date in words": run(ORDERS, CUSTOMERS, "Cleo Marsh, on 21 March 2026.\nANSWER: Cleo Marsh on 21 March 2026"),
      "with the amount": run(
        ORDERS,
        CUSTOMERS,
        "Cleo Marsh, March 21, 2026.\nANSWER: Cleo Marsh, March 21, 2026 (310)",
      ),
    },
    wrong: {
      "other day": run(ORDERS, CUSTOMERS, "Cleo Marsh, on 2026-04-06.\nANSWER: Cleo Marsh, 2026-04-06"),
      "other person": run(ORDERS, CUSTOMERS, "Boris Tan, on 2026-03-21.\nANSWER: Boris Tan, 2026-03-21"),
    },
  },
];

export const SHOP_CORPUS = { world: SHOP, entries: [...CHANGES, ...QUESTIONS] };
