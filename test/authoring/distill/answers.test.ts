import { describe, expect, it } from "vitest";
import { scorer } from "../../support/distilled-scorer.ts";
import { call } from "../../support/made-up-log.ts";

const read = (path, text) => call("fs.read_file", { path }, text);

/** The verdict of each final message, after the reference's own read. */
function verdicts(prompt, step, reference, answers) {
  const verdict = scorer(prompt, [step, reference]);
  return answers.map((answer) => verdict(step, answer));
}

describe("a figure", () => {
  const fees = read("fees.csv", "item,hours,fee\ndesk,4,54.00\nlamp,6,108.00\nrug,2,16.00");

  it("needs no count that was made in passing", () => {
    const answers = ["178 euros.", "187 across 3 orders."];
    expect(verdicts("How much did we earn?", fees, "178.00 across 3 orders.", answers)).toEqual(["pass", "fail"]);
  });

  it("keeps the count where that was asked for too", () => {
    const prompt = "How much did we earn, and on how many orders?";
    expect(verdicts(prompt, fees, "178.00 across 3 orders.", ["178 euros."])).toEqual(["fail"]);
  });

  it("is worked out from cells whose commas could group digits", () => {
    const verdict = scorer("What is the sum of all fees?", [fees, "178.00"]);
    expect(verdict(call("fs.get_sum", { column: "fee" }, "178"), "178")).toBe("pass");
  });
});

describe("a person", () => {
  const team = read("team.txt", "lead: Mara Quist");

  it("may go by a first name, but not with another surname", () => {
    const answers = ["Mara leads it.", "**mara quist**", "Mara Holt leads it.", "Marat leads it."];
    expect(verdicts("Who leads it?", team, "Mara Quist.", answers)).toEqual(["pass", "pass", "fail", "fail"]);
  });

  it("needs the surname beside a namesake", () => {
    const both = read("team.txt", "lead: Mara Quist\ndeputy: Mara Holt");
    expect(verdicts("Who leads it?", both, "Mara Quist.", ["Mara leads it."])).toEqual(["fail"]);
  });

  it("is not joined by the first word of a quotation", () => {
    const commit = call("git.get_log", {}, '{"author": "Mara Quist", "subject": "Lower the limit"}');
    expect(verdicts("Who did it?", commit, 'Mara Quist, in "Lower the limit".', ["Mara Quist."])).toEqual(["pass"]);
  });
});

describe("a yes or a no", () => {
  const flags = read("app.conf", "dark_mode = false\nsound = true");

  it("is required in any words, without the reference's evidence", () => {
    const no = ["It's off.", "In app.conf it isn't.", "Yes, `dark_mode = false` is no more.", "It is on. No doubt."];
    const expected = ["pass", "pass", "fail", "fail"];
    expect(verdicts("Is dark mode on?", flags, "No, `dark_mode = false`.", no)).toEqual(expected);
    const yes = ["Yes, it is not muted.", "Sound is on.", "No.", ""];
    expect(verdicts("Is the sound in app.conf on?", flags, "Yes.", yes)).toEqual(expected);
  });

  it("is not enough where more is asked", () => {
    const order = read("order.txt", "shipped: 2031-02-03");
    expect(verdicts("Has it shipped? When?", order, "Yes, on 2031-02-03.", ["Yes."])).toEqual(["fail"]);
  });
});

it("holds a reason to its subject, not to its verb", () => {
  const note = read("note.txt", "We wait because the boiler has not arrived.");
  const answers = ["The boiler is still on its way.", "The plumber has not arrived."];
  expect(verdicts("Why do we wait?", note, "The boiler has not arrived.", answers)).toEqual(["pass", "fail"]);
});

it("needs the winner of a ranking, and the others only if they were asked for", () => {
  const times = read("times.csv", "supplier,days\nVelotrade,3\nBrightline,6");
  const reference = "Velotrade is the quickest, at 3 days. Brightline takes 6.";
  const answers = ["Velotrade: three days.", "Brightline: 3 days.", "Velotrade: 6 days."];
  expect(verdicts("Which supplier is quickest, and how quick?", times, reference, answers)).toEqual([
    "pass",
    "fail",
    "fail",
  ]);
  expect(verdicts("Which supplier is quickest? Give the days for each.", times, reference, answers)[0]).toBe("fail");
});

describe("what an answer volunteers", () => {
  const loans = read("loans.csv", "item,borrower,phone,due\nrecorder 1,Joss,555-0187,2026-05-08");
  const reference = "Call 555-0187: recorder 1 was due on 8 May.";

  it("needs a date or a small number only if the prompt asks for one", () => {
    const answers = ["555-0187", "555-0187, due 2026-05-08", "555-0187, due May 18"];
    expect(verdicts("Get me the borrower's phone.", loans, reference, answers)).toEqual(["pass", "pass", "pass"]);
    expect(verdicts("Get me the borrower's phone, and when it was due.", loans, reference, answers)).toEqual([
      "fail",
      "pass",
      "fail",
    ]);
  });

  it("needs a setting's value, and its name only if that was asked for", () => {
    const conf = read("alarm.conf", "alarm_after = 45");
    const said = "alarm_after is 45.";
    expect(verdicts("What is the delay?", conf, said, ["45 s", "alarm_after is 54"])).toEqual(["pass", "fail"]);
    expect(verdicts("Which setting holds the delay, and what is it?", conf, said, ["45 s"])).toEqual(["fail"]);
  });
});
