/** The made-up community radio station of the third corpus. Its people, firms, songs and figures are all invented. */

export const lines = (...parts) => `${parts.join("\n")}\n`;

const sponsor = (name, contact, rate, spots, ends) =>
  lines(`# ${name}`, `Contact: ${contact}`, `Rate per spot: $${rate}`, `Spots per week: ${spots}`, `Ends: ${ends}`);

export const FILES = {
  "schedule.csv": lines(
    "day,start,show,host,studio",
    "Monday,07:00,Early Tide,Noor Rahimi,A",
    "Tuesday,20:00,Blue Hour,Caleb Whitlock,B",
    "Wednesday,18:00,Town Hall,Bea Szabo,A",
    "Thursday,21:00,Night Shift,Joss Tremblay,B",
    "Saturday,10:00,Potting Shed,Bea Szabo,B",
    "Sunday,15:00,Blue Hour Replay,Caleb Whitlock,automation",
  ),
  "playlists/2026-05-11.csv": lines(
    "time,artist,title",
    "07:04,The Paper Herons,Salt Road",
    "07:19,Mira Voss,Lantern",
    "07:41,Dune Choir,Low Water",
  ),
  "playlists/2026-05-12.csv": lines(
    "time,artist,title",
    "20:03,Otis Vane Trio,Slow Ferry",
    "20:14,Mira Voss,Copper Rain",
    "20:22,Halden Brass,Second Wind",
    "20:47,Mira Voss,Lantern",
  ),
  "playlists/2026-05-14.csv": lines("time,artist,title", "21:02,Static Orchard,Wires", "21:30,Mira Voss,Northbound"),
  "pledges.csv": lines(
    "id,donor,amount,paid",
    "P-301,Greta Holm,250.00,yes",
    "P-302,Sam Adeyemi,1200.00,no",
    "P-303,Yuki Mori,75.50,no",
    "P-304,Sam Ackroyd,40.00,no",
    "P-305,Dara Quinn,600.00,yes",
  ),
  "audience.csv": lines("month,average,peak", "2026-01,1840,3105", "2026-02,2000,4420", "2026-03,2300,3980"),
  "sponsors/bakery.md": sponsor("Crumb and Kettle", "ada@crumb.example", 18, 10, "2026-09-30"),
  "sponsors/books.md": sponsor("Foxglove Books", "rui@foxglove.example", 15, 6, "2026-06-12"),
  "sponsors/ferry.md": sponsor("Skerry Ferries", "ops@skerry.example", 22, 14, "2027-01-31"),
  "stream.json": `${JSON.stringify(
    {
      live: { mount: "/live", bitrate: 128, maxListeners: 500 },
      mobile: { mount: "/mobile", bitrate: 64, maxListeners: 500 },
    },
    null,
    2,
  )}\n`,
  "logs/transmitter.log": lines(
    "2026-05-09 02:10 OFF AIR mains failure",
    "2026-05-09 02:25 ON AIR",
    "2026-05-11 12:00 self-test passed",
    "2026-05-13 16:38 OFF AIR amplifier overheated",
    "2026-05-13 17:25 ON AIR",
    "2026-05-14 12:00 self-test passed",
  ),
  "handbook.md": lines(
    "# Volunteer handbook",
    "## Guests",
    "Guests sign in at the front desk. A guest under 16 needs a consent form signed by a parent.",
    "## Studios",
    "No food in the studios. Water is allowed in a closed bottle.",
    "## Prizes",
    "A listener may win once in 90 days. Volunteers and their households may not enter.",
  ),
  "loans.csv": lines(
    "item,borrower,due",
    "field recorder 1,Joss Tremblay,2026-05-08",
    "field recorder 2,Noor Rahimi,2026-05-22",
  ),
  "inbox/0412.txt": lines(
    "From: Lou Pereira",
    "I'd like to volunteer. I can edit audio and am free on Fridays. Ring 555-0163.",
  ),
  "inbox/0413.txt": lines(
    "From: Harbour Library",
    "Please announce our book swap: 23 May, 11:00, in the Reading Room.",
  ),
  "inbox/0414.txt": lines("From: Harbour Library", "A correction: the book swap moves to 30 May. Same time and place."),
  "promos/spring-drive.txt": lines("Expires: 2026-04-30", "Keep us on the air: pledge today."),
  "promos/egg-hunt.txt": lines("Expires: 2026-04-05", "Join the egg hunt on the green."),
  "promos/regatta.txt": lines("Expires: 2026-07-18", "Hear the regatta live from the pier."),
  "retired/carols.txt": lines("Expires: 2025-12-24", "Carols at the lighthouse."),
  "on-air/ident.txt": lines("You're listening to Gull Rock Radio, 96.3 FM."),
  "on-air/signoff.txt": lines("This has been Gull Rock Radio on 96.3. Good night."),
  "on-air/weather.txt": lines("And now the coastal forecast."),
};

export const [NOOR, CALEB, BEA, JOSS] = ["Noor Rahimi", "Caleb Whitlock", "Bea Szabo", "Joss Tremblay"];
export const [IRIS, IVAN] = ["Iris Kwan", "Ivan Petrak"];

const entity = (name, entityType, ...observations) => ({ name, entityType, observations });
const relation = (from, relationType, to) => ({ from, to, relationType });

export const RADIO = {
  files: FILES,
  entities: [
    entity(NOOR, "volunteer", "phone 555-0108", "first aid trained", "has a building key"),
    entity(CALEB, "volunteer", "phone 555-0125", "collects jazz records"),
    entity(BEA, "volunteer", "phone 555-0134", "has a building key"),
    entity(JOSS, "volunteer", "phone 555-0187", "unavailable in mornings"),
    entity(IRIS, "volunteer", "phone 555-0150", "first aid trained"),
    entity(IVAN, "volunteer", "phone 555-0196", "wants first aid training"),
    entity("Blue Hour", "show", "jazz"),
    entity("Town Hall", "show", "local politics"),
    entity("Night Shift", "show", "electronic music"),
    entity("Quiz Night", "show", "cancelled in 2025"),
    entity("Shanty Club", "show", "cancelled in 2024"),
    entity("Potting Shed", "show", "gardening", "one episode cancelled for a storm, still running"),
  ],
  relations: [
    relation(IRIS, "produces", "Town Hall"),
    relation(IVAN, "produces", "Blue Hour"),
    relation(IRIS, "produces", "Night Shift"),
  ],
  repository: {
    folder: "playout",
    commits: [
      {
        on: "main",
        by: IRIS,
        message: "Import the playout settings",
        files: { "silence.conf": "alarm_after = 10\n", "jingles.txt": "gulls\nfoghorn\n" },
      },
      {
        on: "main",
        by: IVAN,
        message: "Quieten false alarms in classical music",
        files: { "silence.conf": "alarm_after = 45\n" },
      },
      { on: "main", by: NOOR, message: "Add the hourly clock", files: { "clock.txt": "00 news\n30 weather\n" } },
      { on: "main", by: JOSS, message: "Set the crossfade", files: { "fade.conf": "crossfade = 3\n" } },
      { on: "overnight", by: JOSS, message: "Add the overnight rotation", files: { "overnight.txt": "ambient\n" } },
      { on: "overnight-trial", by: CALEB, message: "Try talk at night", files: { "talk.txt": "repeats\n" } },
    ],
    uncommitted: { "jingles.txt": "gulls\nfoghorn\nbell buoy\n", "my-notes.txt": "ask about the mixer\n" },
  },
};
