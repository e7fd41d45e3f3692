/** Services whose ids and answers look nothing like the tracker's. */
import { expect, test } from "vitest";
import { sameAnswer } from "../../src/live/same-answer.ts";
import { isUseOf, madeValues } from "../../src/mcp/tools/made-values.ts";
import { textOf } from "../../src/mcp/wire/protocol.ts";
import { freshId } from "../../src/replay/shaping/fresh-id.ts";
import { inProcess, recorded, replaying } from "../support/tracker-replay.ts";

const said = (text: string) => ({ content: [{ type: "text", text }] });

test.each([
  ["open_ticket", "Opened ticket #4159: Printer", "ticket", 4159],
  ["open_ticket", '{"id":7}', "ticket", 7],
  ["create_card", "Card created: https://boards.example/c/OUVzKKPa", "card_id", "OUVzKKPa"],
  ["book_room", "Confirmed: HXKQPL. See you soon.", "code", "HXKQPL"],
  ["create_item", "Created item (id: SXRlbTox+a/A1==)", "item_id", "SXRlbTox+a/A1=="],
  ["create_pin", "{'id': '-V1StGXR8_', 'title': None}", "pin_id", "-V1StGXR8_"],
  ["submit_job", '{"job":"calm-otter","phase":"running"}', "job", "calm-otter"],
  ["post_message", '{"ok":true,"ts":"1798564410.743216"}', "thread_ts", "1798564410.743216"],
  ["add_note", 'Saved:\n```json\n{"id": "abc", "state": "CONFIRMED"}\n```', "note", "abc"],
])("%s, answering %j, made the id that is passed on as %s", (tool, text, name, value) => {
  const made = madeValues([{ tool, arguments: {}, result: said(text), wrote: true }]);
  expect(made.some((one) => one.kind === "id" && isUseOf(one, name, value))).toBe(true);
  expect(made.map((one) => one.value).join()).not.toMatch(/running|CONFIRMED|Printer/);
  expect(made.some((one) => isUseOf(one, "quantity", 7))).toBe(false);
});

test.each(["-V1StGXR8_", "SXRlbTox+a/A==", "HXKQPL", "calm-otter"])("a fresh id has the form of %s", (like) => {
  const formOf = (id: string) => id.replace(/[a-z]/g, "a").replace(/[A-Z]/g, "A").replace(/\d/g, "0");
  expect(freshId(like, 1)).not.toBe(like);
  expect(formOf(freshId(like, 1))).toBe(formOf(like));
});

test.each(["toUTCString", "toLocaleString"])("answers that tell their own clock by %s are the same", (method) => {
  const at = (time: number) => said(`Opened: ${new Date(time)[method]("en-US")}`);
  const [then, now] = [1_700_000_000_000, Date.now()];
  const clocks = { recordedFrom: then, recordedTo: then, copied: false };
  expect(sameAnswer(at(then), at(now), clocks)).toBe(true);
  expect(sameAnswer(at(then - 1e9), at(now), clocks)).toBe(false);
});

const tool = (name: string, readOnlyHint: boolean, key: string) => ({
  name,
  annotations: { readOnlyHint },
  inputSchema: { type: "object", required: [key] },
});

function desk(write: (booking) => string) {
  const bookings = { MWZRTB: { voucher: "MWZRTB", remark: "Late arrival", guest: "ana" } };
  return inProcess(() => ({
    list: () => [
      tool("make_booking", false, "remark"),
      tool("rebook_booking", false, "voucher"),
      tool("lookup_booking", true, "voucher"),
    ],
    call({ name, arguments: args }) {
      if (name === "make_booking") bookings.HXKQPL = { voucher: "HXKQPL", ...args, guest: null };
      if (name === "rebook_booking") bookings[args.voucher].guest = args.guest;
      return said(write(bookings[args.voucher ?? "HXKQPL"]));
    },
  }));
}

test.each([
  ["JSON", JSON.stringify],
  ["JSON after a sentence", (booking) => `The booking:\n${JSON.stringify(booking, null, 2)}`],
  ["labelled lines", ({ voucher, remark, guest }) => `Voucher: ${voucher}\nRemark: ${remark}\nGuest: ${guest}`],
])("a thing that is found by an argument of any name follows assumed writes, in %s", async (_, write) => {
  const script = async (agent) => {
    await agent("make_booking", { remark: "Sea view" });
    await agent("rebook_booking", { voucher: "HXKQPL", guest: "lee" });
    for (const voucher of ["HXKQPL", "MWZRTB"]) await agent("lookup_booking", { voucher });
  };
  const agent = replaying(await recorded(script, { dial: desk(write) }), { unrecorded_writes: "assume" });
  const made = textOf((await agent("make_booking", { remark: "Ground floor" })).result);
  const [voucher] = /\b[A-Z]{6}\b/.exec(made) ?? [];
  expect(made).toBe(write({ voucher, remark: "Ground floor", guest: null }));
  expect(voucher).not.toBe("HXKQPL");
  expect((await agent("rebook_booking", { voucher, guest: "kim" })).served).toBe("assumed");
  const read = await agent("lookup_booking", { voucher });
  expect(textOf(read.result)).toBe(write({ voucher, remark: "Ground floor", guest: "kim" }));
  expect((await agent("lookup_booking", { voucher: "MWZRTB" })).note).toMatchObject({ untouched: true });
  expect((await agent("rebook_booking", { voucher: "ZZZZZZ", guest: "kim" })).served).toBe("miss");
});
