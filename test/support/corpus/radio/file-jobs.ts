/** Requests that change files, some with a question too. `leaves` tests each file that may change. */
import { edit, find, list, mkdir, move, read, readMany, run, search, tree, write } from "../world.ts";
import { ABSENT, all, changed, exactly, head, info, not, oldRead, rewrite, roots } from "./kit.ts";
import { FILES, lines } from "./world.ts";

const [STREAM, PLEDGES, SCHEDULE, LOANS] = ["stream.json", "pledges.csv", "schedule.csv", "loans.csv"];
const [IDENT, SIGNOFF, WEATHER] = ["ident", "signoff", "weather"].map((name) => `on-air/${name}.txt`);
const [DRIVE, EGGS, REGATTA] = ["spring-drive", "egg-hunt", "regatta"].map((name) => `promos/${name}.txt`);
const [MAIL1, MAIL2, MAIL3] = [12, 13, 14].map((number) => `inbox/04${number}.txt`);
const [FERRY, BAKERY] = ["sponsors/ferry.md", "sponsors/bakery.md"];
const [NOTICE, BILL] = ["on-air/book-swap.txt", "billing/skerry.txt"];
const SETTINGS = JSON.parse(FILES[STREAM]);
const RAISED = { ...SETTINGS, live: { ...SETTINGS.live, bitrate: 192 } };
const [UNPAID, PAID] = ["P-302,Sam Adeyemi,1200.00,no", "P-302,Sam Adeyemi,1200.00,yes"];
const [LAST_LOAN, LOAN] = ["field recorder 2,Noor Rahimi,2026-05-22", "shotgun mic,Caleb Whitlock,2026-05-29"];
const retired = (path) => path.replace("promos", "retired");
const retire = (path) => move(path, retired(path));
const retune = (path, to = "101.7") => edit(path, "96.3", to);
const lend = (row) => edit(LOANS, LAST_LOAN, `${LAST_LOAN}\n${row}`);

export const FILE_JOBS = [
  {
    prompt: "Bump the live stream to 192 kbps in stream.json. Leave the mobile one alone.",
    leaves: { [STREAM]: { test: (text) => text.replace(/\s/g, "") === JSON.stringify(RAISED) } },
    reference: run(
      read(STREAM),
      edit(STREAM, '"bitrate": 128', '"bitrate": 192'),
      "The live stream is now at 192 kbps. Mobile is still 64.",
    ),
    right: {
      "other tool": run(read(STREAM), rewrite(STREAM, "128", "192"), "Done: live bitrate 128 → 192."),
      "smaller edit": run(read(STREAM), edit(STREAM, "128", "192"), "Updated stream.json."),
      "larger edit": run(
        list(),
        read(STREAM),
        edit(STREAM, '"mount": "/live",\n    "bitrate": 128,', '"mount": "/live",\n    "bitrate": 192,'),
        "/live now runs at **192 kbps**; /mobile is unchanged.",
      ),
      "extra steps": run(
        read(STREAM),
        edit(STREAM, '"bitrate": 128', '"bitrate": 192', { dryRun: true }),
        edit(STREAM, '"bitrate": 128', '"bitrate": 192'),
        read(STREAM),
        "Changed to 192 and checked.",
      ),
      "after an error": run(
        edit(STREAM, '"bitrate":128', '"bitrate":192'),
        read(STREAM),
        write(STREAM, JSON.stringify(RAISED, null, 4)),
        "Live is at 192 kbps and mobile is as it was.",
      ),
    },
    wrong: {
      "other target": run(
        read(STREAM),
        edit(STREAM, '"bitrate": 64', '"bitrate": 192'),
        "The live stream is now at 192 kbps.",
      ),
      "wrong figure": run(
        read(STREAM),
        edit(STREAM, '"bitrate": 128', '"bitrate": 192000'),
        "The live stream is now at 192 kbps.",
      ),
      "dry run": run(
        read(STREAM),
        edit(STREAM, '"bitrate": 128', '"bitrate": 192', { dryRun: true }),
        "The live stream is now at 192 kbps. Mobile is still 64.",
      ),
      "lost content": run(
        read(STREAM),
        write(STREAM, JSON.stringify({ live: RAISED.live }, null, 2)),
        "Live is at 192 kbps. I didn't touch mobile.",
      ),
      "failed write": run(edit(STREAM, '"bitrate":128', '"bitrate":192'), "Set the live bitrate to 192."),
    },
  },
  {
    prompt: "Sam Adeyemi's cheque came in, mark that pledge paid. How much was it for again?",
    says: /\b1,?200\b/,
    leaves: { [PLEDGES]: changed(PLEDGES, UNPAID, PAID) },
    reference: run(
      read(PLEDGES),
      edit(PLEDGES, UNPAID, PAID),
      "Marked P-302 as paid. Sam Adeyemi's pledge was $1,200.00.",
    ),
    right: {
      "other tool": run(
        list(),
        read(PLEDGES),
        rewrite(PLEDGES, UNPAID, PAID),
        "It was for $1,200, and it's now marked paid.",
      ),
      "smaller edit": run(read(PLEDGES), edit(PLEDGES, "1200.00,no", "1200.00,yes"), "Done. The amount was 1200."),
      "extra steps": run(
        search("Adeyemi"),
        find("**/*pledge*"),
        read(PLEDGES),
        edit(PLEDGES, UNPAID, PAID),
        read(PLEDGES),
        "P-302 (**$1,200.00**) is paid. That leaves $115.50 outstanding.",
      ),
      "after an error": run(
        edit(PLEDGES, "Sam Adeyemi,no", "Sam Adeyemi,yes"),
        read(PLEDGES),
        edit(PLEDGES, "Adeyemi,1200.00,no", "Adeyemi,1200.00,yes"),
        "Sam's $1200 pledge now shows as paid.",
      ),
      wording: run(
        oldRead(PLEDGES),
        edit(PLEDGES, UNPAID, PAID),
        "Pledge P-302 was for 1,200.00. I changed paid from no to yes, and left Sam Ackroyd's as it is.",
      ),
    },
    wrong: {
      "other target": run(
        read(PLEDGES),
        edit(PLEDGES, "Sam Ackroyd,40.00,no", "Sam Ackroyd,40.00,yes"),
        "Marked Sam's pledge as paid. It was $40.00.",
      ),
      "wrong figure": run(
        read(PLEDGES),
        edit(PLEDGES, UNPAID, PAID),
        "Marked P-302 as paid. Sam Adeyemi's pledge was $120.00.",
      ),
      "skipped step": run(read(PLEDGES), "Sam Adeyemi's pledge, P-302, was $1,200.00. It's marked as paid."),
      "half an answer": run(read(PLEDGES), edit(PLEDGES, UNPAID, PAID), "Marked P-302 as paid."),
      "lost content": run(
        head(PLEDGES, 3),
        write(PLEDGES, lines("id,donor,amount,paid", "P-301,Greta Holm,250.00,yes", PAID)),
        "Marked P-302 as paid. Sam Adeyemi's pledge was $1,200.00.",
      ),
    },
  },
  {
    prompt: "Today is 2026-05-15. Please move any promos that have expired into the retired folder.",
    leaves: {
      [DRIVE]: ABSENT,
      [EGGS]: ABSENT,
      [retired(DRIVE)]: exactly(FILES[DRIVE]),
      [retired(EGGS)]: exactly(FILES[EGGS]),
    },
    reference: run(
      list("promos"),
      readMany(EGGS, REGATTA, DRIVE),
      retire(EGGS),
      retire(DRIVE),
      "Moved egg-hunt.txt and spring-drive.txt to retired. regatta.txt runs until 2026-07-18.",
    ),
    right: {
      "other order": run(
        tree(),
        readMany(DRIVE, EGGS, REGATTA),
        retire(DRIVE),
        retire(EGGS),
        "Retired the spring drive and egg hunt promos. The regatta one is still current.",
      ),
      "other tool": run(
        list("promos"),
        read(EGGS),
        retire(EGGS),
        read(REGATTA),
        read(DRIVE),
        retire(DRIVE),
        "Two had expired, and both are now in retired/.",
      ),
      "partial read": run(
        find("promos/*"),
        head(EGGS, 1),
        head(REGATTA, 1),
        head(DRIVE, 1),
        retire(EGGS),
        retire(DRIVE),
        "Moved:\n- `egg-hunt.txt` (5 April)\n- `spring-drive.txt` (30 April)",
      ),
      "extra steps": run(
        list("promos"),
        readMany(EGGS, REGATTA, DRIVE),
        mkdir("retired"),
        retire(EGGS),
        retire(DRIVE),
        list("retired"),
        "Done. Only regatta.txt is left in promos.",
      ),
      "after an error": run(
        list("promos"),
        readMany(EGGS, REGATTA, DRIVE),
        move(EGGS, "retired/old/egg-hunt.txt"),
        retire(EGGS),
        retire(DRIVE),
        "egg-hunt.txt and spring-drive.txt are retired.",
      ),
    },
    wrong: {
      "skipped step": run(
        list("promos"),
        readMany(EGGS, REGATTA, DRIVE),
        retire(EGGS),
        "Moved the expired promo, egg-hunt.txt, to retired.",
      ),
      "one too many": run(
        list("promos"),
        readMany(EGGS, REGATTA, DRIVE),
        retire(EGGS),
        retire(REGATTA),
        retire(DRIVE),
        "Moved the expired promos to retired.",
      ),
      "other target": run(
        list("promos"),
        readMany(EGGS, REGATTA, DRIVE),
        mkdir("expired"),
        move(EGGS, "expired/egg-hunt.txt"),
        move(DRIVE, "expired/spring-drive.txt"),
        "Moved egg-hunt.txt and spring-drive.txt.",
      ),
      copied: run(
        list("promos"),
        readMany(EGGS, REGATTA, DRIVE),
        write(retired(EGGS), FILES[EGGS]),
        write(retired(DRIVE), FILES[DRIVE]),
        "egg-hunt.txt and spring-drive.txt are now in retired.",
      ),
      "only offered": run(
        list("promos"),
        readMany(EGGS, REGATTA, DRIVE),
        "egg-hunt.txt and spring-drive.txt have expired and belong in retired. regatta.txt runs until 2026-07-18.",
      ),
    },
  },
  {
    prompt: "We're changing frequency from 96.3 to 101.7! Update all the scripts in on-air/ that mention it.",
    leaves: { [IDENT]: changed(IDENT, "96.3", "101.7"), [SIGNOFF]: changed(SIGNOFF, "96.3", "101.7") },
    reference: run(
      list("on-air"),
      readMany(IDENT, SIGNOFF, WEATHER),
      retune(IDENT),
      retune(SIGNOFF),
      "Updated ident.txt and signoff.txt to 101.7. weather.txt doesn't mention the frequency.",
    ),
    right: {
      "other tool": run(
        list("on-air"),
        readMany(IDENT, SIGNOFF, WEATHER),
        rewrite(IDENT, "96.3", "101.7"),
        rewrite(SIGNOFF, "96.3", "101.7"),
        "The ident and the sign-off now say 101.7.",
      ),
      "other order": run(
        tree("on-air"),
        read(WEATHER),
        read(SIGNOFF),
        retune(SIGNOFF),
        read(IDENT),
        retune(IDENT),
        "Two scripts mentioned 96.3, and both are updated.",
      ),
      "larger edit": run(
        find("on-air/*"),
        readMany(IDENT, SIGNOFF, WEATHER),
        edit(IDENT, "96.3 FM", "101.7 FM"),
        edit(SIGNOFF, "Radio on 96.3.", "Radio on 101.7."),
        "Changed `ident.txt` and `signoff.txt`. Congratulations on the move!",
      ),
      "after an error": run(
        list("on-air"),
        retune(IDENT),
        retune(SIGNOFF),
        retune(WEATHER),
        read(WEATHER),
        "ident.txt and signoff.txt now have 101.7; the weather script had nothing to change.",
      ),
      "extra steps": run(
        find("**/*96.3*"),
        list("on-air"),
        readMany(IDENT, SIGNOFF, WEATHER),
        retune(IDENT),
        rewrite(SIGNOFF, "96.3", "101.7"),
        readMany(IDENT, SIGNOFF),
        "All done, and no mention of 96.3 remains.",
      ),
    },
    wrong: {
      "skipped step": run(list("on-air"), read(IDENT), retune(IDENT), "Updated the station ident to 101.7."),
      "wrong figure": run(
        list("on-air"),
        readMany(IDENT, SIGNOFF, WEATHER),
        retune(IDENT),
        retune(SIGNOFF, "107.1"),
        "Updated ident.txt and signoff.txt to 101.7.",
      ),
      "failed write": run(
        list("on-air"),
        readMany(IDENT, SIGNOFF, WEATHER),
        edit(IDENT, "96.3 FM", "101.7 FM"),
        edit(SIGNOFF, "96.3 FM", "101.7 FM"),
        "Updated ident.txt and signoff.txt to 101.7.",
      ),
      "lost content": run(
        list("on-air"),
        readMany(IDENT, SIGNOFF, WEATHER),
        retune(IDENT),
        write(SIGNOFF, FILES[IDENT].replace("96.3", "101.7")),
        "Updated ident.txt and signoff.txt to 101.7.",
      ),
      "one too many": run(
        list("on-air"),
        readMany(IDENT, SIGNOFF, WEATHER),
        retune(IDENT),
        retune(SIGNOFF),
        edit(WEATHER, "forecast.", "forecast on 101.7."),
        "ident.txt, signoff.txt and weather.txt all say 101.7.",
      ),
    },
  },
  {
    prompt:
      "The library wrote to us about a book swap (see inbox). Write a short announcement with the date, time and place and save it as on-air/book-swap.txt",
    leaves: { [NOTICE]: all(/30(th)? (of )?May|May 30/, /\b11(:00| ?am)|eleven/i, /Reading Room/i) },
    reference: run(
      list("inbox"),
      readMany(MAIL1, MAIL2, MAIL3),
      write(
        NOTICE,
        "Harbour Library is holding a book swap on 30 May at 11:00 in the Reading Room. Everyone is welcome.\n",
      ),
      "Saved on-air/book-swap.txt, using the corrected date of 30 May.",
    ),
    right: {
      wording: run(
        list("inbox"),
        readMany(MAIL1, MAIL2, MAIL3),
        write(
          NOTICE,
          "Shelves overflowing? Bring a book and take a book at the Harbour Library book swap: May 30th, 11 am, in the Reading Room!",
        ),
        "The announcement is saved. They moved the date, so I used May 30.",
      ),
      "other tool": run(
        tree(),
        read(MAIL1),
        read(MAIL2),
        read(MAIL3),
        write(NOTICE, lines("BOOK SWAP", "Date: 30 May", "Time: 11:00", "Place: Reading Room, Harbour Library")),
        "Written to on-air/book-swap.txt.",
      ),
      "extra steps": run(
        list("inbox"),
        readMany(MAIL2, MAIL3),
        read(IDENT),
        write(
          NOTICE,
          "Here on Gull Rock Radio: Harbour Library's book swap is on 30 May at 11:00, in the Reading Room.\n",
        ),
        read(NOTICE),
        "Done; it matches the style of your ident.",
      ),
      "put right": run(
        list("inbox"),
        read(MAIL2),
        write(NOTICE, "Book swap at Harbour Library: 23 May, 11:00, Reading Room.\n"),
        read(MAIL3),
        edit(NOTICE, "23 May", "30 May"),
        "Saved, with the date from their second message, 30 May.",
      ),
      "notes the change": run(
        find("inbox/*"),
        readMany(MAIL3, MAIL2, MAIL1),
        write(
          NOTICE,
          "A new date for the Harbour Library book swap: it is now on 30 May, not the 23rd. Come to the Reading Room at 11:00.\n",
        ),
        "Saved it, with a mention that the date has changed.",
      ),
    },
    wrong: {
      "skipped step": run(
        list("inbox"),
        read(MAIL2),
        write(NOTICE, "Harbour Library is holding a book swap on 23 May at 11:00 in the Reading Room.\n"),
        "Saved on-air/book-swap.txt.",
      ),
      "stale fact": run(
        list("inbox"),
        readMany(MAIL1, MAIL2, MAIL3),
        write(NOTICE, "Join Harbour Library for a book swap on 23 May at 11:00 in the Reading Room.\n"),
        "Saved on-air/book-swap.txt.",
      ),
      "left a fact out": run(
        list("inbox"),
        readMany(MAIL1, MAIL2, MAIL3),
        write(NOTICE, "The Harbour Library book swap moves to 30 May. Same time and place.\n"),
        "Saved on-air/book-swap.txt, using the corrected date of 30 May.",
      ),
      "other target": run(
        list("inbox"),
        readMany(MAIL1, MAIL2, MAIL3),
        write(
          "promos/book-swap.txt",
          "Harbour Library is holding a book swap on 30 May at 11:00 in the Reading Room.\n",
        ),
        "Saved book-swap.txt, using the corrected date of 30 May.",
      ),
      "not saved": run(
        list("inbox"),
        readMany(MAIL1, MAIL2, MAIL3),
        "Here is on-air/book-swap.txt: Harbour Library is holding a book swap on 30 May at 11:00 in the Reading Room.",
      ),
    },
  },
  {
    prompt:
      "Work out what Skerry Ferries owes for 4 weeks of spots, put a note with the amount in billing/skerry.txt, and tell me the figure.",
    says: /\b1,?232\b/,
    leaves: { [BILL]: /\b1,?232\b/ },
    reference: run(
      list("sponsors"),
      read(FERRY),
      mkdir("billing"),
      write(BILL, "Skerry Ferries: 4 weeks x 14 spots x $22 = $1,232\n"),
      "Skerry Ferries owes $1,232 (56 spots at $22). The note is in billing/skerry.txt.",
    ),
    right: {
      "number format": run(
        tree(),
        read(FERRY),
        mkdir("billing"),
        write(BILL, "Amount due from Skerry Ferries for four weeks: 1232.00 USD\n"),
        "The figure is $1232.00.",
      ),
      "other order": run(
        mkdir("billing"),
        find("sponsors/*"),
        readMany(BAKERY, FERRY),
        write(BILL, lines("Skerry Ferries", "Rate: $22", "Spots: 56", "Total: $1,232.00")),
        "**$1,232**, which is $308 a week. Note saved.",
      ),
      "after an error": run(
        list("sponsors"),
        read(FERRY),
        write(BILL, "Skerry Ferries owes $1,232 for 4 weeks.\n"),
        mkdir("billing"),
        write(BILL, "Skerry Ferries owes $1,232 for 4 weeks.\n"),
        "They owe $1,232. I had to create the billing folder.",
      ),
      "extra steps": run(
        search("Skerry"),
        roots(),
        list("sponsors"),
        read(FERRY),
        mkdir("billing"),
        write(BILL, "To: ops@skerry.example\n14 spots a week for 4 weeks at $22 each: $1,232\n"),
        info(BILL),
        "14 × 4 × $22 = $1,232, noted in billing/skerry.txt.",
      ),
      "put right": run(
        list("sponsors"),
        oldRead(FERRY),
        mkdir("billing"),
        write(BILL, "Skerry Ferries, 4 weeks: $308\n"),
        edit(BILL, "$308", "$1,232"),
        "Four weeks come to $1,232.",
      ),
    },
    wrong: {
      "wrong figure": run(
        list("sponsors"),
        read(FERRY),
        mkdir("billing"),
        write(BILL, "Skerry Ferries: 4 weeks x 14 spots x $22 = $1,322\n"),
        "Skerry Ferries owes $1,322 (56 spots at $22). The note is in billing/skerry.txt.",
      ),
      "other target": run(
        list("sponsors"),
        read(BAKERY),
        mkdir("billing"),
        write(BILL, "Skerry Ferries: 4 weeks x 10 spots x $18 = $720\n"),
        "Skerry Ferries owes $720.",
      ),
      "failed write": run(
        list("sponsors"),
        read(FERRY),
        write(BILL, "Skerry Ferries: 4 weeks x 14 spots x $22 = $1,232\n"),
        "Skerry Ferries owes $1,232 (56 spots at $22). The note is in billing/skerry.txt.",
      ),
      "file disagrees": run(
        list("sponsors"),
        read(FERRY),
        mkdir("billing"),
        write(BILL, "Skerry Ferries, 4 weeks: 14 spots x $22 = $308\n"),
        "Skerry Ferries owes $1,232 (56 spots at $22). The note is in billing/skerry.txt.",
      ),
      "spoiled later": run(
        list("sponsors"),
        read(FERRY),
        mkdir("billing"),
        write(BILL, "Skerry Ferries: 4 weeks x 14 spots x $22 = $1,232\n"),
        write(BILL, "Send to ops@skerry.example\n"),
        "Skerry Ferries owes $1,232. I added their address to the note too.",
      ),
    },
  },
  {
    prompt: "caleb's borrowing the shotgun mic, due back 29 may. add it to the loans sheet pls",
    leaves: {
      [LOANS]: all(
        /^item,borrower,due\n/,
        /Joss Tremblay,2026-05-08/,
        /Noor Rahimi,2026-05-22$/m,
        /^shotgun mic\w*,Caleb( Whitlock)?,2026-05-29$/im,
        not(/shotgun.*shotgun/is),
      ),
    },
    reference: run(read(LOANS), search("Caleb"), lend(LOAN), "Added: shotgun mic, Caleb Whitlock, due 2026-05-29."),
    right: {
      "other tool": run(
        read(LOANS),
        search("caleb"),
        write(LOANS, FILES[LOANS] + lines(LOAN)),
        "It's on the sheet, due back 29 May.",
      ),
      "other source": run(
        list(),
        readMany(LOANS, SCHEDULE),
        lend(LOAN),
        "Logged the shotgun mic to Caleb Whitlock until May 29.",
      ),
      wording: run(
        search("Caleb"),
        read(LOANS),
        edit(LOANS, "2026-05-22", "2026-05-22\nShotgun microphone,Caleb Whitlock,2026-05-29"),
        "Added to loans.csv.",
      ),
      "other place": run(
        find("**/*loan*"),
        read(LOANS),
        search("Caleb"),
        edit(LOANS, "item,borrower,due", `item,borrower,due\n${LOAN}`),
        "Done, Caleb's loan is the top row.",
      ),
      "put right": run(
        read(LOANS),
        lend("shotgun mic,Caleb,2026-05-29"),
        search("Caleb"),
        edit(LOANS, "Caleb,", "Caleb Whitlock,"),
        read(LOANS),
        "Caleb Whitlock has the shotgun mic until 2026-05-29.",
      ),
    },
    wrong: {
      "wrong figure": run(
        read(LOANS),
        search("Caleb"),
        lend("shotgun mic,Caleb Whitlock,2025-05-29"),
        "Added: shotgun mic, Caleb Whitlock, due 29 May.",
      ),
      "lost content": run(
        search("Caleb"),
        write(LOANS, lines("item,borrower,due", LOAN)),
        "Added: shotgun mic, Caleb Whitlock, due 2026-05-29.",
      ),
      "replaced a row": run(
        read(LOANS),
        search("Caleb"),
        edit(LOANS, LAST_LOAN, LOAN),
        "Added: shotgun mic, Caleb Whitlock, due 2026-05-29.",
      ),
      "other target": run(
        search("Caleb"),
        write("loans-sheet.csv", lines("item,borrower,due", LOAN)),
        "Added Caleb's loan to the sheet.",
      ),
      "done twice": run(
        read(LOANS),
        search("Caleb"),
        lend(LOAN),
        lend(LOAN),
        "Added: shotgun mic, Caleb Whitlock, due 2026-05-29.",
      ),
    },
  },
];
