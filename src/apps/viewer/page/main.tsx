import { render } from "preact";
import { messageOf } from "../../../base/reprise-error.ts";
import { App } from "./app.tsx";
import { Empty } from "./parts/states.tsx";
import { openBackend } from "./state/backend.ts";

const root = document.getElementById("root") ?? document.body;
root.replaceChildren();
openBackend().then(
  (backend) => render(<App backend={backend} />, root),
  (error) => render(<Empty title="This report cannot be read">It may be cut short. {messageOf(error)}</Empty>, root),
);
