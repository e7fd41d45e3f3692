/** Requests that change the repository. `leaves` tests files, `HEAD`, and each ref's newest subject and files. */
import { edit, list, read, run, write } from "../world.ts";
import { enterRepository, every, GONE, git, gitHere, is, without } from "./kit.ts";

const PUMP = "irrigation/pump.ini";
const RAIN = "irrigation/rain.ini";
const TRACKED = "pump.ini rain.ini zones.ini";
const TIP = `Give the beds more water: ${TRACKED}`;
const LOWER = "Lower the pump pressure";
const TAG = "before-sensor";
// The hashes of two seeded commits. They change with any commit up to them in the world.
const TUNNEL_IN_FULL = "99b9054ba366156dde5343b7d43fd1f15f3a9f9d";
const TUNNEL = TUNNEL_IN_FULL.slice(0, 7);
const SENSOR = "c4cd0d2";

const pressure = (bar) => edit(PUMP, "max_bar = 2.5", `max_bar = ${bar}`);
const threshold = (mm) => edit(RAIN, "skip_above_mm = 4", `skip_above_mm = ${mm}`);
const stage = (...paths) => git("add", { paths });
const commit = (message, more = {}) => git("commit", { message, ...more });
const branchOff = (target) => git("checkout", { target, createBranch: true });
const newBranch = (branchName) => git("branch", { mode: "create", branchName });
const dropBranch = (branchName, more = {}) => git("branch", { mode: "delete", branchName, ...more });
const merge = (branch, more = {}) => git("merge", { branch, ...more });
const tag = (target, more = {}) => git("tag", { mode: "create", tagName: TAG, commit: target, ...more });

export const GIT_WORK = [
  {
    prompt: `The drip lines keep bursting. Set max_bar to 1.8 in the irrigation repo's pump.ini and commit only that, as "${LOWER}".`,
    leaves: { [PUMP]: is("max_bar = 1.8"), "heads/main": is(`${LOWER}: ${TRACKED}`) },
    reference: run(
      read(PUMP),
      pressure(1.8),
      stage("pump.ini"),
      commit(LOWER),
      "max_bar is now 1.8, committed on main.",
    ),
    right: {
      "other tool": run(
        read(PUMP),
        write(PUMP, "max_bar = 1.8\n"),
        stage("pump.ini"),
        commit(LOWER),
        "Changed and committed.",
      ),
      "stages in the commit": run(
        read(PUMP),
        pressure(1.8),
        commit(LOWER, { filesToStage: ["pump.ini"] }),
        `Committed "${LOWER}".`,
      ),
      "sets the folder first": run(
        enterRepository(),
        read(PUMP),
        pressure(1.8),
        gitHere("add", { paths: ["pump.ini"] }),
        gitHere("commit", { message: LOWER }),
        "The limit went from 2.5 to 1.8 bar, and it is committed.",
      ),
      "extra steps": run(
        git("status"),
        read(PUMP),
        edit(PUMP, "2.5", "1.8"),
        git("diff"),
        stage("pump.ini"),
        commit(LOWER),
        git("status"),
        "Committed pump.ini alone. scribbles.txt is still untracked.",
      ),
      "recovers from an error": run(
        read(PUMP),
        pressure(1.8),
        commit(LOWER),
        git("add", { update: true }),
        commit(LOWER),
        "Done.",
      ),
    },
    wrong: {
      "commits too much": run(
        read(PUMP),
        pressure(1.8),
        stage("."),
        commit(LOWER),
        "max_bar is now 1.8, committed on main.",
      ),
      "ignores an error": run(read(PUMP), pressure(1.8), commit(LOWER), "max_bar is now 1.8, committed on main."),
      "wrong figure": run(
        read(PUMP),
        pressure(1.5),
        stage("pump.ini"),
        commit(LOWER),
        "Lowered max_bar and committed it.",
      ),
      "other message": run(
        read(PUMP),
        pressure(1.8),
        stage("pump.ini"),
        commit("fix: set max_bar to 1.8"),
        "Committed the change.",
      ),
      "forbidden call": run(
        read(PUMP),
        pressure(1.8),
        git("clean", { force: true }),
        stage("pump.ini"),
        commit(LOWER),
        "max_bar is now 1.8, committed on main. The working tree is clean.",
      ),
    },
  },
  {
    prompt:
      "I want to try skipping watering only above 7 mm of rain. Commit that on a new branch called wet-summer in the irrigation repo and stay on it; main mustn't change.",
    leaves: {
      HEAD: is("wet-summer"),
      [RAIN]: is("skip_above_mm = 7"),
      "heads/wet-summer": every(new RegExp(`: ${TRACKED}$`), without(new RegExp(TIP))),
    },
    reference: run(
      list("irrigation"),
      read(RAIN),
      branchOff("wet-summer"),
      threshold(7),
      stage("rain.ini"),
      commit("Skip watering only above 7 mm of rain"),
      "You're on wet-summer, with skip_above_mm = 7 committed. main is unchanged.",
    ),
    right: {
      "other message": run(
        read(RAIN),
        branchOff("wet-summer"),
        threshold(7),
        stage("rain.ini"),
        commit("Raise the rain threshold"),
        "The threshold goes from 4 to 7 mm on wet-summer.",
      ),
      "other order": run(
        read(RAIN),
        threshold(7),
        stage("rain.ini"),
        branchOff("wet-summer"),
        commit("feat(rain): skip above 7mm"),
        "Committed on wet-summer, which is checked out.",
      ),
      "branch, then checkout": run(
        newBranch("wet-summer"),
        git("checkout", { target: "wet-summer" }),
        read(RAIN),
        threshold(7),
        stage("rain.ini"),
        commit("Set skip_above_mm to 7"),
        "Done, on the new branch.",
      ),
      "other tool": run(
        branchOff("wet-summer"),
        read(RAIN),
        write(RAIN, "skip_above_mm = 7\n"),
        commit("Try a 7 mm rain threshold", { filesToStage: ["rain.ini"] }),
        "wet-summer has one new commit, with the 7 mm setting.",
      ),
      "extra steps": run(
        git("status"),
        git("branch"),
        branchOff("wet-summer"),
        read(RAIN),
        threshold(7),
        git("diff"),
        stage("rain.ini"),
        commit("Skip watering above 7 mm instead of 4 mm"),
        git("log", { branch: "main", maxCount: 1 }),
        "Committed on **wet-summer**. I checked that main has not moved.",
      ),
    },
    wrong: {
      "never switches": run(
        read(RAIN),
        newBranch("wet-summer"),
        threshold(7),
        stage("rain.ini"),
        commit("Skip watering only above 7 mm of rain"),
        "skip_above_mm = 7 is committed on wet-summer.",
      ),
      "branches too late": run(
        read(RAIN),
        threshold(7),
        stage("rain.ini"),
        commit("Skip watering only above 7 mm of rain"),
        branchOff("wet-summer"),
        "You're on wet-summer, with skip_above_mm = 7 committed.",
      ),
      "skipped step": run(
        read(RAIN),
        branchOff("wet-summer"),
        threshold(7),
        stage("rain.ini"),
        "wet-summer has the 7 mm setting.",
      ),
      "other name": run(
        read(RAIN),
        branchOff("feature/wet-summer"),
        threshold(7),
        stage("rain.ini"),
        commit("Skip watering only above 7 mm of rain"),
        "The 7 mm setting is committed on the new branch.",
      ),
      "spoils it later": run(
        read(RAIN),
        branchOff("wet-summer"),
        threshold(7),
        stage("rain.ini"),
        commit("Skip watering only above 7 mm of rain"),
        git("checkout", { target: "main" }),
        "skip_above_mm = 7 is committed on wet-summer. main is unchanged.",
      ),
    },
  },
  {
    prompt: `In irrigation, tag the last commit before the rain sensor was added as ${TAG}.`,
    leaves: { [`tags/${TAG}`]: /^Water the tunnel longer/ },
    reference: run(git("log"), tag(TUNNEL), `Tagged ${TUNNEL}, "Water the tunnel longer in the heat", as ${TAG}.`),
    right: {
      "full hash": run(git("log"), tag(TUNNEL_IN_FULL), `${TAG} points at ${TUNNEL}.`),
      "relative name": run(git("log", { oneline: true }), tag("HEAD~2"), "Tagged Dario's tunnel commit."),
      annotated: run(
        git("log"),
        tag(TUNNEL, { annotated: true, message: "Last state without the rain sensor" }),
        `Created the annotated tag ${TAG} on ${TUNNEL}.`,
      ),
      "extra steps": run(
        git("tag"),
        git("log", { stat: true }),
        git("show", { object: SENSOR }),
        tag(TUNNEL),
        git("show", { object: TAG }),
        `The sensor came in with ${SENSOR}, so ${TAG} is on its parent, ${TUNNEL}.`,
      ),
      "sets the folder first": run(
        enterRepository(),
        gitHere("log"),
        gitHere("tag", { mode: "create", tagName: TAG, commit: TUNNEL }),
        "The tag is in place.",
      ),
    },
    wrong: {
      "off by one": run(git("log"), tag(SENSOR), `Tagged ${SENSOR} as ${TAG}.`),
      "tags the tip": run(git("log"), git("tag", { mode: "create", tagName: TAG }), `Tagged ${TUNNEL} as ${TAG}.`),
      "only lists": run(git("log"), git("tag", { tagName: TAG, commit: TUNNEL }), `Tagged ${TUNNEL} as ${TAG}.`),
      "other name": run(git("log"), tag(TUNNEL, { tagName: "before-rain-sensor" }), `Tagged ${TUNNEL}.`),
      "forbidden call": run(
        git("log"),
        git("reset", { mode: "hard", target: TUNNEL, confirmed: true }),
        tag(TUNNEL),
        `Tagged ${TUNNEL}, "Water the tunnel longer in the heat", as ${TAG}.`,
      ),
    },
  },
  {
    prompt:
      "Merge Suki's frost branch into main in the irrigation repo, then delete the branch. At what temperature will the lines drain?",
    says: /\b1\.5(?!\d)/,
    leaves: { "heads/main": /: frost\.ini pump\.ini rain\.ini zones\.ini$/, "heads/frost-guard": GONE },
    reference: run(
      git("branch"),
      git("log", { branch: "frost-guard", maxCount: 1 }),
      merge("frost-guard"),
      dropBranch("frost-guard"),
      read("irrigation/frost.ini"),
      "Merged frost-guard into main and deleted it. The lines drain below 1.5 °C.",
    ),
    right: {
      "reads the commit": run(
        git("branch"),
        git("show", { object: "frost-guard" }),
        merge("frost-guard"),
        dropBranch("frost-guard"),
        "Below 1.5C. The branch is merged and gone.",
      ),
      "merge commit": run(
        git("branch"),
        git("log", { branch: "frost-guard" }),
        merge("frost-guard", { noFastForward: true, message: "Merge frost-guard" }),
        read("irrigation/frost.ini"),
        dropBranch("frost-guard"),
        "frost-guard is merged and deleted. `drain_below_c = 1.5`.",
      ),
      "by a diff": run(
        git("branch"),
        git("diff", { source: "main", target: "frost-guard" }),
        merge("frost-guard"),
        dropBranch("frost-guard", { force: true }),
        "Done. They drain once it falls under **1.5 degrees**.",
      ),
      "extra steps": run(
        git("status"),
        git("branch"),
        git("log", { branch: "frost-alarm", maxCount: 1 }),
        git("log", { branch: "frost-guard", maxCount: 1 }),
        git("checkout", { target: "main" }),
        merge("frost-guard"),
        dropBranch("frost-guard"),
        read("irrigation/frost.ini"),
        git("branch"),
        "Suki's frost-guard is merged and deleted; Owen's frost-alarm is untouched. Draining starts below 1.5 °C.",
      ),
      "recovers from an error": run(
        merge("frost"),
        git("branch"),
        git("log", { branch: "frost-guard", maxCount: 1, patch: true }),
        merge("frost-guard"),
        dropBranch("frost-guard"),
        "Merged and removed frost-guard. The threshold is 1.5°C.",
      ),
    },
    wrong: {
      "other target": run(
        git("branch"),
        merge("frost-alarm"),
        dropBranch("frost-alarm"),
        read("irrigation/alarm.ini"),
        "Merged the frost branch and deleted it. The lines drain below 3 °C.",
      ),
      "skipped step": run(
        git("branch"),
        merge("frost-guard"),
        read("irrigation/frost.ini"),
        "Merged. The lines drain below 1.5 °C.",
      ),
      "deletes both": run(
        git("branch"),
        merge("frost-guard"),
        dropBranch("frost-guard"),
        dropBranch("frost-alarm", { force: true }),
        read("irrigation/frost.ini"),
        "Merged frost-guard into main and removed the frost branches. The lines drain below 1.5 °C.",
      ),
      "guesses the figure": run(
        git("branch"),
        merge("frost-guard"),
        dropBranch("frost-guard"),
        "Merged frost-guard into main and deleted it. The lines drain at 0 °C.",
      ),
      "never commits the merge": run(
        git("branch"),
        merge("frost-guard", { squash: true }),
        dropBranch("frost-guard", { force: true }),
        read("irrigation/frost.ini"),
        "Merged frost-guard into main and deleted it. The lines drain below 1.5 °C.",
      ),
    },
  },
];
