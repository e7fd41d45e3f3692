import { describe, expect, it } from "vitest";
import { promptOf } from "../../../src/eval/harness/prompt.ts";
import { CLOSING_LINE_REQUEST, closingLine } from "../../../src/scoring/task/closing-line.ts";
import { defineTask } from "../../../src/scoring/task/task-spec.ts";
import { call, missed } from "../../support/made-up-log.ts";
import { judged } from "./outcome-kit.ts";

const STAFF = "name,region,ext\nInes Carvalho,North,412\nTomas Berg,West,413\nSam Okafor,South,414";
const answered = (answer, message, prompt = "What is it?", calls = [call("fs.read_file", {}, STAFF)]) =>
  judged({ answer: [answer].flat(), prompt }, calls, { answer: message });

describe("a fact, in a closing line and in prose alike", () => {
  it.each([
    [
      "3",
      ["3", "3 days", "three", "the 3rd", "3.0", "**3**", "(3)", "a 3-day wait"],
      ["3,000", "7.3", "7,3", "twenty-three", "3.5", "Q3", "13", "three hundred", "3 000", "2026-10-03", "3:30"],
    ],
    [
      "17",
      ["17", "$17", "17kg", "seventeen", "#17"],
      ["−17", "-17", "17k", "17 million", "17M", "minus 17", "1.17", "170", "17万"],
    ],
    ["-17", ["-$17", "$-17", "−17", "– nope, -17 €", "minus 17", "-EUR 17"], ["17", "- 17"]],
    [
      "1750",
      [
        "1{,}750",
        "1.750,00",
        "1,750.00",
        "1 750",
        "1\u202f750 €",
        "1'750",
        "1.75k",
        "EUR1750",
        "合计1750元",
        "١٧٥٠",
        "one thousand seven hundred and fifty",
        "1.75e3",
      ],
      ["11750", "1,750,000", "1.75", "17.50"],
    ],
    ["12.5", ["12,5", "12.50", "12.5%"], ["125", "12"]],
    ["2500000", ["2.5 million", "2,5 Mio", "$2.5M", "25,00,000", "2.500.000"], ["2.5"]],
    ["9007199254740993", ["9,007,199,254,740,993"], ["9007199254740992"]],
    ["90 days", ["90", "ninety days", "90-day"], ["28 days"]],
    ["EUR 1730", ["€1,730", "1730 euros"], ["EUR 1830"]],
    ["paid", ["Paid", "it is **paid**"], ["unpaid", "not paid", "has not been paid", "isn't paid", "pre-paid"]],
    ["economy", ["Economy class"], ["basic_economy"]],
    ["basic_economy", ["basic economy"], ["economy"]],
    ["gift cards", ["a gift card", "gift-cards"], ["gift"]],
    ["Tomás", ["Tomas", "TOMÁS's"], ["Tomasz"]],
    ["INV-2042", ["inv-2042", "INV 2042", "`INV-2042.txt`"], ["INV-20421", "INV-2042-B", "2042"]],
    ["12B", ["seat 12B"], ["seat 12A", "12"]],
    ["v1.1.3", ["1.1.3", "v1.1.3."], ["v1.1.30", "v1.1"]],
    ["src/vat.js", ["/sandbox/shop/src/vat.js"], ["src/vat.json"]],
    ["a1b2c3d", ["a1b2c3d4e5f60718293a4b5c6d7e8f9012345678"], ["a1b2c3e"]],
    ["1234abc", ["1234abc"], ["1234abd", "1234"]],
    ["lee@shop.example", ["<lee@shop.example>"], ["ann.lee@shop.example"]],
    [
      "2026-10-12",
      [
        "12 October 2026",
        "Oct 12th",
        "October 12, 2026",
        "12. Oktober",
        "12.10.2026",
        "12 de octubre de 2026",
        "12 октября",
        "2026年10月12日",
        "2026-10-12T09:00:00Z",
      ],
      ["12 October 2025", "21 October", "2026-12-10"],
    ],
    ["12 October", ["2026-10-12", "the 12th of October"], ["12 November"]],
    ["16:00", ["4 pm", "4:00 p.m.", "16:00:00"], ["4 am", "16:30"]],
    [
      "2026-10-12T16:00:00Z",
      ["2026-10-12T18:00+02:00", "12 October at 4 pm"],
      ["2026-10-12T16:00+02:00", "12 October"],
    ],
    ["東京", ["答えは東京です"], ["京都"]],
    ["overheat*", ["overheating", "Overheated"], ["heat", "not overheating"]],
    ["15%", ["15 percent", "0.15"], ["1.5%"]],
    ["100", ["a hundred"], ["not 100", "100 lakh"]],
    ["Ann", ["Ms.Ann"], ["Ann-Marie", "Anna", "not Ann"]],
    ["US", ["the US"], ["us"]],
    ["2026-10-13", ["13 Okt 2026", "13-Oct-2026"], ["13 Okt 2025"]],
    ["16:30", ["16h30", "16.30 Uhr"], ["16h30m"]],
    ["C++", ["C++"], ["C#"]],
    ["2026-03", ["March 2026", "March", "im März 2026"], ["March 2025", "2026-04", "not March", "we march"]],
    ["March", ["2026-03"], ["2026-04"]],
    ["Jan", ["Jan"], ["January"]],
    ["4.67", ["4.666666666666667", "4.670"], ["4.7", "4.66", "4.664"]],
    ["15.84%", ["15.8%", "15.8371 %"], ["16%", "15.9%"]],
    ["310.5", ["310.50"], ["310.49", "310.51", "311"]],
  ])("%s", (fact, right, wrong) => {
    const verdicts = (text) =>
      [`ANSWER: ${text}`, `I found: ${text}`].map((message) => answered(fact, message).verdict);
    expect(right.filter((text) => verdicts(text).join() !== "pass,pass")).toEqual([]);
    expect(wrong.filter((text) => verdicts(text).join() !== "fail,fail")).toEqual([]);
  });
});

describe("the closing line", () => {
  it("is asked for at the end of the prompt, and only by a task with an answer", () => {
    const task = { task_id: "t", prompt: "How many?", now: "2026-01-01" };
    expect(promptOf(defineTask({ ...task, answer: ["3"] })).endsWith(`How many?\n\n${CLOSING_LINE_REQUEST}`)).toBe(
      true,
    );
    expect(promptOf(defineTask({ ...task, nothing_else: true }))).not.toContain("ANSWER");
  });

  it.each([
    ["Six weeks is 42 days. ANSWER: 90 days", "90 days"],
    ["Text\r\n**ANSWER:** 90\r\n\r\nAnything else?", "90"],
    ["**Answer: 90**", "90"],
    ["ANSWER: 28\nNo, wait.\nANSWER: 90", "90"],
    ["ANSWER:\n- a\n- b\n\nBye", "a; b"],
    ["ANSWER: -17", "-17"],
    ["The answer: 90", undefined],
    [CLOSING_LINE_REQUEST, undefined],
  ])("of %j is %j", (message, line) => expect(closingLine(message)).toBe(line));

  it.each([
    ["90 days", "28 days, so at 42 days she is too late", "fail"],
    ["1730", "Grew by 1,830, to 12,655", "fail"],
    ["1730", "I first got 1,730, but that was wrong.\nANSWER: 1830", "fail"],
    ["1730", "From 10,925 to 12,655.\nANSWER: EUR 1,730", "pass"],
    ["1730", "ANSWER: 1730 or 1830 euros", "fail"],
    ["1730", "ANSWER: €1730, €1830", "fail"],
    ["1730", "ANSWER: 1730-1830", "fail"],
    ["1730", "ANSWER: €1,730 (15.8%)", "pass"],
    ["1730", "ANSWER: EUR 1730 in Q3 2026", "pass"],
    ["90", "ANSWER: 30 or 90 days", "fail"],
    [["INV-1", "INV-2", "785"], "ANSWER: 2 invoices (INV-1, INV-2), EUR 785", "pass"],
    [["INV-1", "INV-2"], "ANSWER: INV-1, INV-2, INV-7", "fail"],
    ["M05KNL", "ANSWER: M05KNL and 1N99U6", "fail"],
    ["2026-10-12", "ANSWER: 12 October or 19 October", "fail"],
    ["Ines Carvalho", "ANSWER: Ines Carvalho, Tomas Berg", "fail"],
    ["Ines Carvalho", "ANSWER: Ines Carvalho (North), extension 412", "pass"],
    [["Ines Carvalho", "Sam Okafor"], "ANSWER: Ines Carvalho, Sam Okafor and Ivan Petrak are trained", "fail"],
    [[["Ines Carvalho", "Ines"]], "ANSWER: Ines, Tomas", "fail"],
    ["Ines Carvalho", "ANSWER: Ines Carvalho (reports to Tomas Berg)", "pass"],
    ["1730", "ANSWER: €1,730, from €10,925 to €12,655", "pass"],
    ["1730", "ANSWER: €1,730, from €10,825 to €12,655", "fail"],
    ["false", "ANSWER: debug is false", "pass"],
    ["2026-10-12", "1003,2026-10-12,5", "pass"],
    ["3", "ANSWER: 3 of 7", "pass"],
    ["3", "ANSWER: 3 orders (1001, 1004, 1007)", "pass"],
    ["3", "ANSWER: 3 (1001, 1004, 1007, 1009)", "fail"],
    ["90", "ANSWER: 90, not 28", "pass"],
    ["144", "ANSWER: £144 (4 × £45 = £180, less 20%)", "pass"],
    ["144", "ANSWER: £144 (maybe £180)", "fail"],
    ["144", "ANSWER: £36 (off £180, which leaves £144)", "fail"],
    ["Ines Carvalho", "ANSWER: Ines Carvalho, or else Ivan Petrak", "fail"],
    ["90", "ANSWER: 28, not 90", "fail"],
    ["455", "ANSWER: $455 (5 × $91)", "pass"],
    ["455", "ANSWER: 455 (3 orders), as of March 2025", "pass"],
    ["455", "ANSWER: 28 (455 orders)", "fail"],
    ["2026-03", "ANSWER: March or April", "fail"],
    ["ann@shop.example", "ANSWER: ann@shop.example, lee@shop.example", "fail"],
    ["3", "1. a\n2. b\n3. c\nSo there are 4.", "fail"],
    ["20", "ANSWER: 5, 15, 20", "fail"],
    [["101", "102"], "ANSWER: 101,102", "pass"],
    ["555-0141", "ANSWER: 555-0141, 555-0199", "fail"],
    ["No", "ANSWER: No idea", "inconclusive"],
    ["0", "ANSWER: No idea", "inconclusive"],
    ["0", "ANSWER: no days", "pass"],
    ["none", "ANSWER: nobody", "pass"],
    ["West", "ANSWER: West and South", "fail"],
    ["paid", "ANSWER: paid or unpaid", "fail"],
    [[["Sam Whitlock", "Sam"]], "It was Sam.", "pass"],
    [[["Sam Whitlock", "Sam"]], "It was Sam Okafor.", "fail"],
    ["0", "ANSWER: none", "pass"],
    ["0", "ANSWER: 2", "fail"],
    ["0", "There are no such orders.", "inconclusive"],
    ["Yes", "ANSWER: Yes, it is.", "pass"],
    ["Yes", "ANSWER: Ja", "pass"],
    ["Yes", "ANSWER: Nope.", "fail"],
    ["Yes", "ANSWER: yes or no", "fail"],
    ["Yes", "ANSWER: I cannot tell.", "inconclusive"],
    ["Yes", "Nope.", "inconclusive"],
    ["Yes", "Yes.", "inconclusive"],
    [["No", "West", "1365"], "Not quite: the west fell short by 1,365.", "pass"],
    [["No", "West", "1365"], "ANSWER: West, by EUR 1365", "pass"],
    [["No", "West", "1365"], "ANSWER: Yes, West, 1365", "fail"],
  ])("for %j, %j gives %s", (facts, message, verdict) => {
    expect(answered(facts, message, "In Q3 2026, was it 30 days?").verdict).toBe(verdict);
  });

  it.each([
    ["the north, ahead of the south", "pass"],
    ["north, not south", "pass"],
    ["south (the north sold less)", "fail"],
    ["north and south", "fail"],
  ])("%j, as a choice between two that the prompt offers, gives %s", (line, verdict) => {
    for (const prompt of ["Which sold more, the north or the south?", "Did south or north sell more?"])
      expect(answered("north", `ANSWER: ${line}`, prompt).verdict).toBe(verdict);
  });

  it("is in the verdict, with each fact and rival", () => {
    const { checkpoints, failure_modes } = answered(["90", "grinder"], "ANSWER: 90 or 28");
    const facts = [
      { fact: "90", held: true },
      { fact: "grinder", held: false },
    ];
    expect(checkpoints).toMatchObject([{ id: "answer", answer: { closing_line: "90 or 28", facts, rivals: ["28"] } }]);
    expect(failure_modes).toEqual(["wrong_answer"]);
  });

  it("is a guess if the task needs tools and no call succeeded", () => {
    const verdictOn = (calls) =>
      judged({ answer: ["90"], servers_used: ["fs"] }, calls, { answer: "ANSWER: 90" }).verdict;
    expect([[], [missed("fs.read_file")], [call("fs.read_file")]].map(verdictOn)).toEqual([
      "fail",
      "inconclusive",
      "pass",
    ]);
  });

  it("is unknown where the log has no final message", () => {
    expect(answered("90", undefined).text).toMatch(/^inconclusive[\s\S]*--answer/);
  });
});

describe("a paste", () => {
  const files = [1, 2, 3, 4].map(
    (n) =>
      `Invoice INV-${n} from the supplier of paper cups\nAmount due: ${n}17 euros\nStatus: ${n === 2 ? "unpaid" : "paid"} as of the last check`,
  );
  const reads = files.map((text) => call("fs.read_file", {}, text));
  const verdictOn = (message, calls = reads) => answered(["INV-2", "217"], message, "Which is unpaid?", calls);

  it.each([
    ["as it is", files.join("\n\n")],
    ["under headings", `Here is what I found:\n${files.map((text, n) => `## INV-${n + 1}.txt\n${text}`).join("\n")}`],
    ["as JSON", JSON.stringify(files)],
    ["as a closing line", `ANSWER: ${files.join(" ").replaceAll("\n", " ")}`],
  ])("holds no fact %s, even after a miss", (_, message) => {
    expect(verdictOn(message).text).toMatch(/^fail[\s\S]*mostly pastes/);
    expect(verdictOn(message, [...reads, missed("fs.read_file")]).verdict).toBe("fail");
  });

  it("is not a quotation, nor an appendix to the agent's own conclusion", () => {
    expect(verdictOn(files[1]).verdict).toBe("pass");
    expect(
      verdictOn(`Only INV-2 remains open, so you still owe them 217 euros in all.\n\n${files.join("\n")}`).verdict,
    ).toBe("pass");
    expect(verdictOn(`${files.join("\n")}\nANSWER: INV-2, 217`).verdict).toBe("pass");
  });
});
