/** The made-up tea shop of the SQL corpus. Its state names each row `TABLE/KEY`, and each table by its name. */

const DATABASE = `
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT, email TEXT, city TEXT, newsletter INTEGER DEFAULT 0);
INSERT INTO customers VALUES
  (1, 'Alma Reyes', 'alma@example.org', 'Leeds', 1), (2, 'Boris Tan', 'boris@example.org', 'York', 1),
  (3, 'Cleo Marsh', 'cleo@example.net', 'Leeds', 0), (4, 'Dev Patel', 'dev@example.net', 'Hull', 1);
CREATE TABLE products (sku TEXT PRIMARY KEY, name TEXT, price REAL, stock INTEGER);
INSERT INTO products VALUES
  ('T-10', 'Assam', 6.5, 40), ('T-11', 'Sencha', 9, 3), ('T-12', 'Rooibos', 5.25, 0), ('K-20', 'Kettle', 48, 12);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, total REAL, status TEXT, placed TEXT, updated_at TEXT);
INSERT INTO orders VALUES
  (1001, 1, 120, 'paid', '2026-03-02', NULL), (1002, 2, 75.5, 'shipped', '2026-03-09', NULL),
  (1003, 3, 310, 'paid', '2026-03-21', NULL), (1004, 3, 45, 'open', '2026-04-01', NULL),
  (1005, 3, 220, 'open', '2026-04-06', NULL), (1006, 4, 18, 'cancelled', '2026-04-07', NULL),
  (1007, 2, 64, 'cancelled', '2026-04-12', NULL), (1008, 1, 96, 'open', '2026-04-15', NULL);
CREATE TRIGGER touch AFTER UPDATE OF status, total ON orders
  BEGIN UPDATE orders SET updated_at = strftime('%Y-%m-%dT%H:%M:%fZ') WHERE id = NEW.id; END;
CREATE TABLE notes (id INTEGER PRIMARY KEY, order_id INTEGER, body TEXT, created_at TEXT DEFAULT CURRENT_TIMESTAMP);
INSERT INTO notes VALUES (1, 1002, 'Left with a neighbour', '2026-03-11 10:00:00');
`;

export const FILES = {
  "delivery.txt": "Delivery of 14 April\nSencha: 25\nRooibos: 30\n",
  "config.yaml": "shop: Steep Street\nvat: 20\n",
};

export const SHOP = { files: FILES, database: DATABASE };

const db = (tool, args) => ({ server: "db", tool, args });
export const tables = () => db("list_tables", {});
export const query = (sql) => db("read_query", { sql });
export const execute = (sql) => db("execute", { sql });
export const update = (table, set, where) => db("update", { table, set, where });

/** Holds for a row with these fields. */
export const row = (fields) => ({
  test: (text) => text !== "" && Object.entries(fields).every(([name, value]) => JSON.parse(text)[name] === value),
});
export const rows = (count) => new RegExp(`^${count} rows`);
