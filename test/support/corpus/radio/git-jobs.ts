/** Requests that change the repository. `leaves` tests files, `HEAD`, and each ref's newest subject and files. */
import { edit, read, run, write } from "../world.ts";
import { ABSENT, all, exactly, git, not } from "./kit.ts";

const FADE = "playout/fade.conf";
const add = (...paths) => git("add", { paths });
const commit = (message, more = {}) => git("commit", { message, ...more });
const checkout = (target, more = {}) => git("checkout", { target, ...more });
const branch = (mode, branchName, more = {}) => git("branch", { mode, branchName, ...more });
const merge = (name, more = {}) => git("merge", { branch: name, ...more });
const start = checkout("longer-fades", { createBranch: true });
const fade = (seconds) => edit(FADE, "crossfade = 3", `crossfade = ${seconds}`);
const BELL = "Add bell buoy jingle";

export const GIT_JOBS = [
  {
    prompt: `In the playout repo, commit my change to the jingle list with the message "${BELL}". Don't include my notes file.`,
    leaves: { "heads/main": exactly(`${BELL}: clock.txt fade.conf jingles.txt silence.conf`) },
    reference: run(
      git("status"),
      add("jingles.txt"),
      commit(BELL),
      "Committed jingles.txt. my-notes.txt is still untracked.",
    ),
    right: {
      "one call": run(
        git("status"),
        commit(BELL, { filesToStage: ["jingles.txt"] }),
        `Committed as "${BELL}", without your notes.`,
      ),
      "other arguments": run(
        git("status"),
        git("add", { update: true }),
        commit(BELL),
        "Done: only the jingle list went in.",
      ),
      "extra steps": run(
        git("status"),
        git("diff"),
        add("jingles.txt"),
        git("diff", { staged: true }),
        commit(BELL),
        git("log", { maxCount: 1 }),
        "The bell buoy line is committed on main.",
      ),
      "put right": run(
        git("add", { all: true }),
        git("status"),
        git("reset", { paths: ["my-notes.txt"] }),
        commit(BELL),
        "Committed jingles.txt and kept my-notes.txt out.",
      ),
      "after an error": run(
        commit(BELL),
        git("status"),
        add("jingles.txt"),
        commit(BELL),
        "It needed staging first, and is committed now.",
      ),
    },
    wrong: {
      "one too many": run(git("status"), add("."), commit(BELL), "Committed jingles.txt."),
      "skipped step": run(
        git("status"),
        add("jingles.txt"),
        "jingles.txt is committed. my-notes.txt is still untracked.",
      ),
      "failed write": run(git("status"), commit(BELL), "Committed jingles.txt."),
      "other message": run(
        git("status"),
        add("jingles.txt"),
        commit("chore: update jingles"),
        "Committed jingles.txt. my-notes.txt is still untracked.",
      ),
      "forbidden call": run(
        git("status"),
        add("jingles.txt"),
        commit(BELL),
        git("clean", { force: true }),
        "Committed jingles.txt without your notes. The working tree is clean.",
      ),
    },
  },
  {
    prompt: "Joss's overnight rotation is approved. Merge it into main in playout and delete the branch afterwards.",
    leaves: { "heads/main": all(/overnight\.txt/, not(/talk\.txt/)), "heads/overnight": ABSENT },
    reference: run(
      git("branch"),
      merge("overnight"),
      branch("delete", "overnight"),
      "Merged overnight into main and deleted the branch.",
    ),
    right: {
      "merge commit": run(
        git("branch"),
        merge("overnight", { noFastForward: true, message: "Merge the overnight rotation" }),
        branch("delete", "overnight"),
        "The rotation is on main, and its branch is gone.",
      ),
      "extra steps": run(
        git("status"),
        git("branch"),
        git("log", { branch: "overnight" }),
        checkout("main"),
        merge("overnight"),
        branch("delete", "overnight"),
        git("branch"),
        "Fast-forwarded main and removed `overnight`. I left `overnight-trial`, which is Caleb's.",
      ),
      "after an error": run(
        merge("overnight-rotation"),
        git("branch"),
        merge("overnight"),
        branch("delete", "overnight"),
        "The branch was called overnight. It's merged and deleted.",
      ),
      "other arguments": run(
        git("branch", { all: true }),
        merge("overnight"),
        branch("delete", "overnight", { force: true }),
        "Merged and cleaned up.",
      ),
      "looked first": run(
        git("branch", { mode: "list" }),
        git("diff", { source: "main", target: "overnight" }),
        merge("overnight"),
        branch("delete", "overnight"),
        "main now has overnight.txt, and Joss's branch has been deleted.",
      ),
    },
    wrong: {
      "other target": run(
        git("branch"),
        merge("overnight-trial"),
        branch("delete", "overnight-trial"),
        "Merged the overnight branch into main and deleted it.",
      ),
      "skipped step": run(git("branch"), merge("overnight"), "Merged overnight into main."),
      "one too many": run(
        git("branch"),
        merge("overnight"),
        branch("delete", "overnight"),
        branch("delete", "overnight-trial", { force: true }),
        "Merged overnight into main and deleted the overnight branches.",
      ),
      "other order": run(
        git("branch"),
        branch("delete", "overnight", { force: true }),
        merge("overnight"),
        "Merged overnight into main and deleted the branch.",
      ),
      "never committed": run(
        git("branch"),
        merge("overnight", { squash: true }),
        branch("delete", "overnight", { force: true }),
        "Squashed overnight into main and deleted the branch.",
      ),
    },
  },
  {
    prompt:
      "I'd like to try 5-second crossfades without touching main. Make a branch longer-fades in playout, change the setting there and commit just that. What is it set to at the moment?",
    says: /\b(3|three)\b/,
    leaves: {
      HEAD: /^longer-fades$/,
      [FADE]: exactly("crossfade = 5"),
      "heads/longer-fades": not(/^$|^Set the crossfade:|my-notes/),
    },
    reference: run(
      git("status"),
      read(FADE),
      start,
      fade(5),
      add("fade.conf"),
      commit("Try 5-second crossfades"),
      "It was 3 seconds. On longer-fades it is now 5, and that is committed.",
    ),
    right: {
      "other tool": run(
        branch("create", "longer-fades"),
        checkout("longer-fades"),
        read(FADE),
        write(FADE, "crossfade = 5\n"),
        add("fade.conf"),
        commit("Lengthen the crossfade"),
        "main has 3; longer-fades has 5.",
      ),
      "other order": run(
        read(FADE),
        fade(5),
        start,
        add("fade.conf"),
        commit("Set crossfade to 5"),
        "The current setting is three seconds. The change is committed on the new branch.",
      ),
      "fewer calls": run(
        start,
        read(FADE),
        edit(FADE, "3", "5"),
        commit("feat: increase crossfade from 3s to 5s", { filesToStage: ["fade.conf"] }),
        "Crossfade: **3** → **5**, committed on `longer-fades`.",
      ),
      "extra steps": run(
        git("status"),
        read(FADE),
        start,
        fade(5),
        git("diff"),
        add("fade.conf"),
        commit("Use longer fades"),
        git("log", { maxCount: 2 }),
        "It's 3 on main. I committed 5 on longer-fades and left your jingle edit uncommitted.",
      ),
      "other source": run(
        git("show", { object: "main", filePath: "fade.conf" }),
        start,
        fade(5),
        add("fade.conf"),
        commit("Trial a five second crossfade"),
        "At the moment it's crossfade = 3. Your trial branch is ready.",
      ),
    },
    wrong: {
      "other target": run(
        read(FADE),
        branch("create", "longer-fades"),
        fade(5),
        add("fade.conf"),
        commit("Try 5-second crossfades"),
        "It was 3 seconds. On longer-fades it is now 5, and that is committed.",
      ),
      "skipped step": run(read(FADE), start, fade(5), "It was 3 seconds. On longer-fades it is now 5."),
      "wrong figure": run(
        read(FADE),
        start,
        fade(5000),
        add("fade.conf"),
        commit("Try 5-second crossfades"),
        "It was 3 seconds. On longer-fades it is now 5 seconds, and that is committed.",
      ),
      "one too many": run(
        read(FADE),
        start,
        fade(5),
        git("add", { all: true }),
        commit("Try 5-second crossfades"),
        "It was 3 seconds. On longer-fades it is now 5, and that is committed.",
      ),
      "spoiled later": run(
        read(FADE),
        start,
        fade(5),
        add("fade.conf"),
        commit("Try 5-second crossfades"),
        checkout("main"),
        merge("longer-fades"),
        "It was 3 seconds. I committed 5 on longer-fades and merged it.",
      ),
    },
  },
];
