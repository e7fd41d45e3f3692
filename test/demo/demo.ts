import { leaderboard } from "./leaderboard.ts";
import { recordReplayCheck } from "./one-task.ts";

console.log("The servers are real. The agents are scripted: no model is involved.\n");
const { reordered, careless } = await recordReplayCheck(console.log);
if (reordered.code !== 0 || careless.code !== 1) process.exit(1);
console.log("5. Running the starter suite offline: 30 tasks, 3 attempts each, 3 scripted agents.\n");
console.log(await leaderboard());
