import type { IncomingMessage } from "node:http";
import type { CookieJar } from "tough-cookie";
import { findSecrets, type Secret } from "../secrets/secrets.ts";

/** What a server sets during one session. A load balancer finds the session's machine by them. They stay in memory. */
export class Cookies {
  readonly #onSecret: ((secret: Secret) => void) | undefined;
  #jar: CookieJar | undefined;

  /** `onSecret` hears of each that could be a credential, in case the server repeats it in an answer. */
  constructor(onSecret?: (secret: Secret) => void) {
    this.#onSecret = onSecret;
  }

  async keep(url: URL, { headers }: IncomingMessage): Promise<void> {
    for (const line of headers["set-cookie"] ?? []) {
      const { CookieJar } = await import("tough-cookie");
      this.#jar ??= new CookieJar();
      const cookie = this.#jar.setCookieSync(line, url.href, { ignoreError: true });
      if (cookie)
        for (const secret of findSecrets({ headers: { cookie: cookie.cookieString() } }).secrets)
          this.#onSecret?.(secret);
    }
  }

  /** The `Cookie` header for a request. Of the cookies that the user gave, those that the server has set anew give way. */
  header(url: URL, given: string | undefined): string | undefined {
    const kept = this.#jar?.getCookiesSync(url.href) ?? [];
    if (kept.length === 0) return given;
    const others = (given?.split(/; */) ?? []).filter((pair) => !kept.some(({ key }) => pair.startsWith(`${key}=`)));
    return [...others, ...kept.map((cookie) => cookie.cookieString())].join("; ");
  }
}
