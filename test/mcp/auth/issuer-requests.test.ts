import { expect, test } from "vitest";
import { requireSecure } from "../../../src/mcp/auth/issuer-requests.ts";

test("a login goes only to https, or to this machine", () => {
  for (const url of ["https://example.com", "http://127.0.0.1:1/", "http://localhost/", "http://[::1]/"]) {
    expect(() => requireSecure(url)).not.toThrow();
  }
  for (const url of ["http://example.com", "http://localhost.example.com", "file:///page.html"]) {
    expect(() => requireSecure(url)).toThrow("needs https");
  }
});
