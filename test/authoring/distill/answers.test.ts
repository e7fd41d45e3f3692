// From a reference's final message, through distill, to the verdicts of other messages.
import { expect, it } from "vitest";
import { distilled, logOf, scorer } from "../../support/distilled-scorer.ts";
import { call } from "../../support/made-up-log.ts";

const DATA = call(
  "fs.read_file",
  { path: "data.txt" },
  [
    "Coffee can be returned for 28 days, and grinders for 90 days.",
    "region,year,revenue\nnorth,2025,5000\nnorth,2025,5925\nnorth,2026,6000\nnorth,2026,6655",
    "Status: paid\nLead: Mara Quist\nExtension 226\nCurrency: EUR",
    "The sale is put off since the new awning is late.",
  ].join("\n"),
);

it.each([
  [
    "90 days. Six weeks is 42 days.\nANSWER: 90 days",
    ["She has 90 days.", "ANSWER: 90"],
    ["28 days, so at 42 days she is too late"],
  ],
  ["Grew by 1,730, from 10,925 to 12,655", ["From 10925 to 12655, so by €1730."], ["Grew by 1,830, to 12,655"]],
  ["ANSWER: EUR 1730", ["It grew by €1,730."], ["It looks like 1,730 at first.\nANSWER: 1830", "ANSWER: 1730 or 1830"]],
  ["ANSWER: 3", ["three", "ANSWER: 3 orders"], ["3,000", "7.3", "twenty-three"]],
  ["It is 17.", ["17.0"], ["−17", "17k", "17 million"]],
  ["ANSWER: -17", ["-$17"], ["17"]],
  ["It is 1750.", ["1{,}750", "1.750,00"], ["17,500"]],
  ["ANSWER: 0", ["ANSWER: none"], ["ANSWER: 10"]],
  ["paid", ["It is paid."], ["unpaid"]],
  ["The invoice is paid.", ["Paid"], ["It is unpaid."]],
  ["ANSWER: late, not paid", ["ANSWER: late"], ["ANSWER: paid"]],
  ["ANSWER: Mara Quist, extension 226", ["Call Mara on 226."], ["Mara Holt, 226", "Mara Quist, 262"]],
  ["ANSWER: the new awning is late", ["ANSWER: waiting for the awning"], ["ANSWER: the plumber is late"]],
  ["在庫は340個あります。", ["３４０個です"], ["34個です"]],
])("holds others to the facts of %j", (reference, right, wrong) => {
  const verdict = scorer("What does data.txt say of it?", [DATA, reference]);
  expect([...right, ...wrong].map((answer) => verdict(DATA, answer))).toEqual([
    ...right.map(() => "pass"),
    ...wrong.map(() => "fail"),
  ]);
});

it.each(["Yes", "ANSWER: Yes"])("passes no other word for %j", (reference) => {
  const verdict = scorer("Is it paid?", [DATA, reference]);
  expect(verdict(DATA, "ANSWER: yes")).toBe("pass");
  for (const answer of ["Nope.", "I cannot tell.", "ANSWER: no"]) expect(verdict(DATA, answer)).not.toBe("pass");
});

it("takes the choice where the prompt gives the answer", () => {
  expect(distilled("Is it north or south?", [logOf([DATA, "ANSWER: north"])]).task.answer).toEqual(["north"]);
});

it("keeps the read as evidence only, unless an idle agent would pass", () => {
  const [answered, silent] = [[DATA, "ANSWER: 226"], [DATA]].map((steps) =>
    distilled("Look at data.txt.", [logOf(steps)]),
  );
  expect(answered.task.checkpoints).toMatchObject([{ required: false, predicate: { contains_all: ["226"] } }]);
  expect([[], [call("fs.read_file", { path: "b" }, "x")], [DATA]].map((steps) => silent.verdict(logOf(steps)))).toEqual(
    ["fail", "fail", "pass"],
  );
});

it("checks the closing line of a task that writes only if it tells something new", () => {
  const note = call("fs.write_file", { path: "a.txt", content: "1730" });
  const answerOf = (message) => distilled("Put the growth in a.txt.", [logOf([DATA, note, message])]).task.answer;
  expect(["ANSWER: done", "ANSWER: saved in a.txt", "It is 1730.", "ANSWER: 1730"].map(answerOf)).toEqual([
    undefined,
    undefined,
    undefined,
    ["1730"],
  ]);
});
