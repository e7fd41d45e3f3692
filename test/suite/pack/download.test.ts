import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { reprise } from "../../support/cli.ts";
import { scratch } from "../../support/paths.ts";
import { packed, shopSuite } from "./packing.ts";

test("a pack is fetched over https only, through redirects, and a failed download leaves nothing", async () => {
  const [key, cert] = [join(scratch(), "key.pem"), join(scratch(), "cert.pem")];
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject], {
    stdio: "ignore",
  });
  const { bytes, fileSha256 } = await packed(shopSuite());
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, ({ url }, response) => {
    if (url === "/shop.pack") response.end(bytes);
    else if (url === "/moved") response.writeHead(302, { location: "/shop.pack" }).end();
    else if (url === "/downgraded") response.writeHead(302, { location: base.replace("https", "http") }).end();
    else if (url === "/cut")
      response
        .writeHead(200, { "content-length": bytes.length })
        .write(bytes.subarray(0, -99), () => response.destroy());
    else response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const base = `https://127.0.0.1:${server.address().port}`;
  const cwd = scratch();
  const get = (url, env = { NODE_EXTRA_CA_CERTS: cert }) =>
    reprise(["unpack", url, "--out", "shop", "--sha256", fileSha256], { cwd, env });

  const failures = await Promise.all([
    get(`${base}/shop.pack`, {}),
    get(`${base}/gone?token=private`),
    get(`${base}/cut`),
    get(`${base}/downgraded`),
  ]);
  expect(failures.map(({ code, stderr }) => `${code} ${stderr}`)).toEqual([
    expect.stringMatching(/^4 .*self-signed certificate/),
    expect.stringMatching(/^4 .*\/gone: the server answered 404/),
    expect.stringMatching(/^4 .*Cannot download/),
    expect.stringMatching(/^2 .*redirects to a URL that is not https/),
  ]);
  expect(readdirSync(cwd)).toEqual([]);
  expect((await get(`${base}/moved`)).code).toBe(0);
  expect(readdirSync(join(cwd, "shop"))).toContain("UNTRUSTED.txt");
});
