import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { populate } from "../../../src/authoring/simulate/populate.ts";
import { simulatedServer } from "../../../src/engine/simulator/simulated-server.ts";
import { simulatorPaths } from "../../../src/engine/simulator/simulator-files.ts";
import { Caller } from "../../../src/mcp/client/caller.ts";
import { openStage } from "../../../src/stage/open-stage.ts";
import { endpoint } from "../../eval/model/endpoint.ts";
import { BIN, scratch } from "../../support/paths.ts";
import { writeSimulators } from "./memory-suite.ts";

const SCHEMA = `
fields:
  zone: { enum: [UTC, Asia/Tokyo] }
  pinned: { reference: chats/messages }
children:
  contacts:
    count: 5
    id: "u-##"
    fields:
      name: { sampled: names.txt }
      age: { integer: [20, 22] }
  chats:
    count: [3, 4]
    fields:
      members: { reference: contacts, count: [2, 3] }
    children:
      messages:
        count: [2, 5]
        fields:
          chat: { reference: chats }
          reply_to: { reference: chats/messages }
          sent.at: { time: [2026-03-01, 2026-03-02T12:00:00Z] }
          day: { date: [2026-02-27, 2026-02-28] }
`;

async function grown(schema: string, options = {}) {
  const suite = scratch();
  writeSimulators(suite, { "chat.schema.yaml": schema, "names.txt": "Ada\r\n\r\nBo\r\n" });
  const paths = simulatorPaths(join(suite, "simulators"), "chat");
  await populate(paths, { seed: "1", ...options });
  return { suite, paths, tree: JSON.parse(readFileSync(paths.state, "utf8")) };
}

test.each(["1", "2", "3"])("seed %s fills each kind of field, and references stay within their chat", async (seed) => {
  const { tree } = await grown(SCHEMA, { seed });
  const chats = Object.values(tree.chats);
  expect(Object.keys(tree.contacts)).toEqual(Array(5).fill(expect.stringMatching(/^u-\d\d$/)));
  for (const { name, age } of Object.values(tree.contacts)) expect(`${name} ${age}`).toMatch(/^(?:Ada|Bo) 2[0-2]$/);
  expect(chats.flatMap(({ messages }) => Object.keys(messages))).toContain(tree.pinned);
  for (const { id, members, messages } of chats) {
    expect(new Set(members.filter((member) => member in tree.contacts)).size).toBe(members.length);
    for (const message of Object.values(messages)) {
      expect(message).toMatchObject({
        chat: id,
        day: expect.stringMatching(/^2026-02-2[78]$/),
        "sent.at": expect.stringMatching(/^2026-03-0[12]T\d\d:\d\d:00Z$/),
      });
      expect(Object.keys(messages).filter((other) => other !== message.id)).toContain(message.reply_to);
    }
  }
});

test("the seed alone decides the tree, and an existing one is kept", async () => {
  const { tree, paths } = await grown(SCHEMA);
  expect((await grown(SCHEMA)).tree).toEqual(tree);
  expect((await grown(SCHEMA, { seed: "2" })).tree).not.toEqual(tree);
  await expect(populate(paths, { seed: "2" })).rejects.toThrow(/--force/);
});

test("a model writes its fields in view of the record and those around it", async () => {
  const { model } = await endpoint(({ prompt }) => ({
    json: {
      items: JSON.parse(prompt).records.map(({ has, within }) => ({ title: `${has.kind} in ${within.has.zone}` })),
    },
  }));
  const schema =
    "fields: { zone: { enum: [UTC] } }\nchildren: { notes: { count: 25, fields: { kind: { enum: [list] }, title: { written: A title } } } }";
  expect(Object.values((await grown(schema, { model })).tree.notes).map(({ title }) => title)).toEqual(
    Array(25).fill("list in UTC"),
  );
  await expect(grown(schema)).rejects.toThrow(/written field, "title". Give --model/);
});

test.each([
  ["", /needs fields or children/],
  ["fields: { a: { reference: constructor } }", /names no collection/],
  ["fields: { a: { enum: [1], integer: [1, 2] } }", /exactly one of/],
  ["fields: { a: { integer: [2, 1] } }", /lower bound first/],
  ["fields: { a: { sampled: ../names.txt } }", /beside the schema/],
  ["children: { a: { count: 11, id: '#' } }", /too few different ids/],
  ["children: { a: { count: 1, feilds: {} } }", /Did you mean "fields"/],
])("%s is refused", async (schema, message) => {
  await expect(grown(schema)).rejects.toThrow(message);
});

test("a generated account serves as a live server, with one state for each sandbox", async () => {
  const { suite, tree } = await grown(SCHEMA);
  writeSimulators(suite, {
    "chat.tools.json": { tools: [{ name: "set_zone", inputSchema: { type: "object" } }] },
    "chat.js": `export function simulate(state, tool, { zone }) {
      return { state: { ...state, zone }, result: { content: [{ type: "text", text: state.zone }] } };
    }`,
  });
  const args = [BIN, "simulate", ".", "--serve", "--server", "chat", "--state", "${workdir}/chat.json"];
  writeFileSync(
    join(suite, "reprise.yaml"),
    JSON.stringify({ servers: { chat: { command: process.execPath, args } } }),
  );
  const stage = await openStage({ source: suite, mode: "live" });
  const [first, second] = [await stage.openTake(), await stage.openTake()];
  const before = [];
  for (const take of [first, first, second])
    before.push(
      (await (await Caller.connect(take.dial("chat"))).callTool("set_zone", { zone: "CET" })).result.content[0].text,
    );
  await stage.close();
  expect(before).toEqual([tree.zone, "CET", tree.zone]);
});

test.each([
  [{ inputSchema: { type: "Object" } }, /tools\[0\].inputSchema: .*"type": "object"/],
  [{ inputSchema: { type: "object" }, annotations: { readOnlyHint: "true" } }, /readOnlyHint/],
])("a tool that clients would refuse is named: %j", async (tool, message) => {
  const { suite } = await grown(SCHEMA);
  writeSimulators(suite, { "chat.tools.json": { tools: [{ name: "set_zone", ...tool }] }, "chat.js": "" });
  expect(() => simulatedServer("chat", simulatorPaths(join(suite, "simulators"), "chat"))).toThrow(message);
});
