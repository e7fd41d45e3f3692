import { onTestFinished } from "vitest";
import { queryOf } from "../../../src/apps/viewer/page/state/route.ts";
import { startViewer } from "../../../src/apps/viewer/viewer.ts";

/** A viewer in this process, until the test ends, and the requests that its page would make. */
export async function viewing(...paths: string[]) {
  const viewer = await startViewer(paths);
  onTestFinished(() => viewer.close());
  const { origin, searchParams } = new URL(viewer.url);
  const token = searchParams.get("token");
  const request =
    (method) =>
    async (name, params = {}) => {
      const headers = { authorization: `Bearer ${token}` };
      const response = await fetch(`${origin}/api/${name}${queryOf(params)}`, { method, headers });
      if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
      return response.json();
    };
  return { url: viewer.url, origin, token, ask: request("GET"), act: request("POST") };
}
