import { wholeNumber } from "../../base/whole-number.ts";
import { serverOf } from "../../mcp/auth/logins.ts";
import { forgetLogin, signIn } from "../../mcp/auth/sign-in.ts";
import { defineCommand } from "../cli/command.ts";
import { openBrowser } from "../terminal/open-browser.ts";
import { print, warn } from "../terminal/terminal.ts";

export default defineCommand({
  options: (yargs) =>
    yargs
      .positional("url", { type: "string", demandOption: true, describe: "The MCP server, as given to record" })
      .option("scope", { type: "string", describe: "What to ask for", defaultDescription: "what the server names" })
      .option("client-id", {
        type: "string",
        describe: "A client that you registered; its secret, if any, is read from REPRISE_CLIENT_SECRET",
      })
      .option("client-metadata-url", {
        type: "string",
        describe: "Your client ID metadata document, for an issuer that reads them",
      })
      .option("port", { type: "number", describe: "Where the browser comes back to", defaultDescription: "a free one" })
      .option("browser", { type: "boolean", default: true, describe: "With --no-browser, only print the address" })
      .option("forget", { type: "boolean", describe: "Delete the stored tokens instead" })
      .example("$0 login https://example.com/mcp", ""),

  async run({ url, scope, "client-id": clientId, "client-metadata-url": clientMetadataUrl, port, browser, forget }) {
    if (forget) {
      const wasStored = await forgetLogin(url);
      warn(wasStored ? `Forgot the login to ${serverOf(url)}.` : `There is no login to ${serverOf(url)}.`);
      return undefined;
    }
    const path = await signIn(url, {
      scope,
      clientMetadataUrl,
      port: wholeNumber("--port", port, 0, 65_535),
      client: clientId ? { client_id: clientId, client_secret: process.env.REPRISE_CLIENT_SECRET } : undefined,
      visit(page) {
        warn("Sign in at this address, in a browser on this machine:");
        print(page.href);
        if (browser) openBrowser(page);
      },
    });
    warn(`Signed in to ${serverOf(url)}. The tokens are in ${path}.`);
    return undefined;
  },
});
