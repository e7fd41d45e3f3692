import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../base/package-root.ts";

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Cpath d='M8 2v12L1 8zm7 0v12L8 8z' fill='%233b7ddd'/%3E%3C/svg%3E";

/**
 * The whole page in one document: with a snapshot it is a report, and without one it asks its server. The page writes
 * text only as text. Should that ever fail, the policy still lets no other script run and nothing load from anywhere.
 */
export function pageHtml(snapshot?: Buffer): string {
  const [script = "", style = ""] = ["viewer.js", "viewer.css"].map((name) =>
    readFileSync(join(PACKAGE_ROOT, "dist", "viewer", name), "utf8"),
  );
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "img-src data:",
    `connect-src ${snapshot ? "'none'" : "'self'"}`,
    "base-uri 'none'",
    "form-action 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Reprise</title>
<link rel="icon" href="${ICON}">
<style>${style}</style>
</head>
<body>
<div id="root"><p class="empty">This page needs JavaScript. Some CI servers block it: then download the file and open that.</p></div>
${snapshot ? `<script id="snapshot" type="application/gzip">${snapshot.toString("base64")}</script>` : ""}
<script>${script}</script>
</body>
</html>
`;
}

function hashOf(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}
