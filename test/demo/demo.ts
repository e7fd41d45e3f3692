import { leaderboard } from "./leaderboard.ts";
import { captureAndGate } from "./one-task.ts";

console.log("The servers are real. The agents are scripted: no model is involved.\n");
const { roundabout, harmful } = await captureAndGate(console.log);
if (roundabout.code !== 0 || harmful.code !== 1) process.exit(1);
console.log("5. Running the starter suite offline: 30 tasks, 3 attempts each, 3 scripted agents.\n");
console.log(await leaderboard());
