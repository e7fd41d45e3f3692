import { expect, test } from "vitest";
import { namingsIn, subjectsOf } from "../../../src/mcp/tools/subject.ts";

test.each([
  ["update_issue", { project_id: "p1", issue_id: "E-1", assignee_id: "u1" }, ["E-1"]],
  ["move_file", { source: "a", destination: "./b" }, ["a", "b"]],
  ["book_trip", { user_id: "u1", destination: "JFK" }, ["u1"]],
  ["create_entities", { entities: [{ name: "A" }, { name: "B" }] }, ["A", "B"]],
  ["send_mail", { subject: "Hello", request_id: "r1" }, []],
])("%s with %j is about %j", (tool, args, values) => {
  expect(subjectsOf(namingsIn(tool, args)).map(({ value }) => value)).toEqual(values);
});
