import { render } from "preact";
import { messageOf } from "../../reprise-error.ts";
import { App } from "./app.tsx";
import { openBackend } from "./backend.ts";
import { Empty } from "./parts/states.tsx";

const root = document.getElementById("root") ?? document.body;
root.replaceChildren();
openBackend().then(
  (backend) => render(<App backend={backend} />, root),
  (error) => render(<Empty title="This report cannot be read">It may be cut short. {messageOf(error)}</Empty>, root),
);
