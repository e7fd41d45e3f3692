/** The requests that every server behind the all-servers endpoint answers. */

import type { JsonObject } from "../../base/json/json.ts";
import { listItems } from "../../mcp/client/list-pages.ts";
import { LISTS } from "../../mcp/wire/protocol.ts";
import type { Directory } from "./directory.ts";
import { type Answer, type Member, resultOf } from "./member.ts";
import { mergedHandshake, mergedList, type Said } from "./merge.ts";

/** One result for them all, or the refusal that stands for it. */
export type Gathered = { result: JsonObject } | { refusal: Answer };

export function listFieldOf(method: string): string | undefined {
  return method === "tasks/list" ? "tasks" : LISTS.get(method);
}

/** A server that fails is left out. One that is merely legacy refuses `server/discover` for all, so the client falls back. */
export async function shakeHands(members: readonly Member[], method: string, params: JsonObject): Promise<Gathered> {
  const answers = await Promise.all(members.map((member) => member.ask(method, params)));
  const refusals = answers.filter(({ message }) => message.isError);
  const legacy = method === "server/discover" && refusals.find(({ outcome }) => !outcome?.note?.failure);
  const refusal = legacy || (refusals.length === answers.length && refusals[0]);
  if (refusal) return { refusal };
  const said = members.flatMap((member, index): Said[] => {
    const result = resultOf(answers[index] as Answer);
    member.capabilities = result ? { ...(result.capabilities as JsonObject) } : {};
    return result ? [{ server: member.name, result }] : [];
  });
  return { result: mergedHandshake(method, said) };
}

/** Every page of every server's list, as one page. */
export async function gatherList(
  members: readonly Member[],
  directory: Directory,
  method: string,
  { _meta }: JsonObject,
): Promise<Gathered> {
  const field = listFieldOf(method) ?? "";
  const offering = members.filter((member) => member.offers(method.split("/")[0] ?? ""));
  const refusals: Answer[] = [];
  const listOf = async (member: Member): Promise<Said> => {
    const items = await listItems(field, async (cursor) => {
      const answer = await member.ask(method, { cursor, _meta });
      const page = resultOf(answer);
      if (!page && cursor === undefined) refusals.push(answer);
      return page;
    });
    return { server: member.name, result: { [field]: items } };
  };
  const said = await Promise.all(offering.map(listOf));
  for (const { server, result } of said) directory.learnList(server, result);
  const [refusal] = refusals;
  return refusal && refusals.length === offering.length ? { refusal } : { result: mergedList(field, said) };
}
