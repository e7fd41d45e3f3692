import type { Auth } from "../http/remote.ts";
import type { Secret } from "../secrets/secrets.ts";
import { hasExpired, isDue, type Login, loginPath, readLogin } from "./logins.ts";

const refreshing = new Map<string, Promise<Login | undefined>>();

/**
 * The tokens that `login` stored for a URL. The file is read for each request, so a login or a refresh by another
 * process takes effect at once. `onSecret` hears of each credential before it is used, for the redaction gate.
 */
export function storedAuth(url: string | URL, onSecret: (secret: Secret) => void, home?: string): Auth {
  const told = new Set<string>();

  function tokenOf(login: Login | undefined): string | undefined {
    const { access_token, refresh_token } = login?.tokens ?? {};
    const credentials = { access_token, refresh_token, client_secret: login?.client.client_secret };
    for (const [name, value] of Object.entries(credentials)) {
      if (!value || told.has(value)) continue;
      told.add(value);
      onSecret({ name, value });
    }
    return access_token;
  }

  return {
    async token() {
      const path = loginPath(url, home);
      const login = readLogin(path);
      if (!login || !isDue(login)) return tokenOf(login);
      try {
        return tokenOf(await refresh(path, login));
      } catch (error) {
        if (hasExpired(login)) throw error;
        return tokenOf(login);
      }
    },
    scope() {
      const login = readLogin(loginPath(url, home));
      return login?.tokens.scope ?? login?.scope;
    },
    async refused(token) {
      const path = loginPath(url, home);
      const login = readLogin(path);
      const next = tokenOf(login && login.tokens.access_token === token ? await refresh(path, login) : login);
      return next !== undefined && next !== token;
    },
  };
}

function refresh(path: string, stale: Login): Promise<Login | undefined> {
  const shared =
    refreshing.get(path) ??
    import("./refresh.ts").then(({ refreshLogin }) => refreshLogin(path, stale)).finally(() => refreshing.delete(path));
  refreshing.set(path, shared);
  return shared;
}
