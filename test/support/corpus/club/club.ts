/** A made-up rowing club that works in German, with one request each in Spanish and Japanese. */
import {
  all,
  edit,
  exactly,
  forget,
  GONE,
  graph,
  list,
  move,
  not,
  observe,
  read,
  readMany,
  retract,
  run,
  search,
  write,
} from "../world.ts";

const [DUES, BOATS, RULES, MINUTES] = ["beitraege.csv", "boote.md", "ordnung.md", "protokolle/2026-03-12.md"];
const [BILL, OFFER] = ["eingang/scan-1.txt", "eingang/scan-2.txt"];

const FILES = {
  [DUES]: "Name;Betrag;Status\nJürgen Weiß;480,00;bezahlt\nÄnne Krüger;1.250,50;offen\nOle Brandt;320,00;offen\n",
  [BOATS]:
    "| Boot | Plätze | Zustand |\n|---|---|---|\n| Möwe | 4 | gut |\n| Hecht | 2 | gesperrt |\n| Otter | 8 | gut |\n",
  [RULES]:
    "# Ruderordnung\n\nGäste dürfen höchstens 3 Mal mitrudern.\nDie Kaution beträgt 50 Euro.\nNachts wird nicht gerudert.\n",
  [MINUTES]: "# Sitzung\n\nDas Sommerfest wird wegen Hochwasser verschoben.\nNeuer Termin: 18.07.2026 im Bootshaus.\n",
  [BILL]: "Rechnung RE-7731\nVon: Werft Lindner\nBetrag: 865,40 Euro\n",
  [OFFER]: "Angebot AN-2210\nVon: Sport Vogel\nBetrag: 199,00 Euro\n",
  "rechnungen/RE-7702.txt": "Rechnung RE-7702\nVon: Stadtwerke\nBetrag: 74,10 Euro\n",
  "zaiko.txt": "オールの在庫は34本です。\n救命胴衣の在庫は12着です。\n",
};

const member = (name, ...observations) => ({ name, entityType: "Mitglied", observations });
const [JUERGEN, AENNE, OLE] = ["Jürgen Weiß", "Änne Krüger", "Ole Brandt"];
const entities = [
  member(JUERGEN, "Bootswart", "Telefon 555-0111"),
  member(AENNE, "Kassenwartin", "Telefon 555-0122"),
  member(OLE, "Telefon 555-0133"),
];

const DONE = "Erledigt.\nANSWER: done";
const changed = (path, from, to) => exactly(FILES[path].replace(from, to));
const rewrite = (path, from, to) => write(path, FILES[path].replace(from, to));

const entries = [
  {
    prompt: "Wie viel Geld steht bei den Beiträgen noch aus?",
    says: /1\.?570[,.]50?\b/,
    reference: run(read(DUES), "Es stehen noch 1.570,50 Euro aus.\nANSWER: 1.570,50 Euro"),
    right: {
      "no grouping": run(list(), read(DUES), "Offen sind 1570,50 €.\nANSWER: 1570,50 €"),
      "a point": run(readMany(DUES), "Zwei Beiträge fehlen, zusammen EUR 1570.50.\nANSWER: EUR 1570.50"),
    },
    wrong: {
      "one row": run(read(DUES), "Es stehen noch 1.250,50 Euro aus.\nANSWER: 1.250,50 Euro"),
      "no filter": run(read(DUES), "Es sind 2.050,50 Euro.\nANSWER: 2.050,50 Euro"),
    },
  },
  {
    prompt: "Wer kümmert sich um die Kasse, und unter welcher Nummer erreiche ich die Person?",
    says: all(/Änne/, /555-0122/),
    reference: run(search("Kasse"), "Das ist Änne Krüger, Telefon 555-0122.\nANSWER: Änne Krüger, Telefon 555-0122"),
    right: {
      terse: run(graph(), "Änne Krüger: 555-0122.\nANSWER: Änne Krüger (555-0122)"),
      wording: run(graph(), "Ruf Änne Krüger unter 555-0122 an.\nANSWER: Kassenwartin Änne Krüger, Tel. 555-0122"),
    },
    wrong: {
      "other person": run(graph(), "Jürgen Weiß, 555-0111.\nANSWER: Jürgen Weiß, 555-0111"),
      "other number": run(graph(), "Änne Krüger, 555-0133.\nANSWER: Änne Krüger, 555-0133"),
    },
  },
  {
    prompt: "Warum fällt das Sommerfest am alten Termin aus?",
    says: /Hochwasser/,
    reference: run(list("protokolle"), read(MINUTES), "Es wird wegen Hochwasser verschoben.\nANSWER: wegen Hochwasser"),
    right: {
      terse: run(read(MINUTES), "Der Grund ist das Hochwasser.\nANSWER: Hochwasser"),
      wording: run(read(MINUTES), "Es gibt Hochwasser.\nANSWER: Aufgrund von Hochwasser verschoben"),
    },
    wrong: {
      invented: run(list("protokolle"), "Wegen des Wetters.\nANSWER: wegen schlechten Wetters"),
      "also edits": run(read(MINUTES), write(MINUTES, "abgesagt\n"), "Wegen Hochwasser.\nANSWER: Hochwasser"),
    },
  },
  {
    prompt: "Welches Boot darf gerade nicht benutzt werden?",
    says: all(/Hecht/, not(/Möwe|Otter/)),
    reference: run(read(BOATS), "Der Hecht ist gesperrt.\nANSWER: Das Boot Hecht"),
    right: {
      terse: run(list(), read(BOATS), "Hecht.\nANSWER: Hecht"),
      wording: run(readMany(BOATS, RULES), "Nur der Zweier „Hecht“.\nANSWER: der Zweier „Hecht“"),
    },
    wrong: {
      "other row": run(read(BOATS), "Die Möwe ist gesperrt.\nANSWER: Möwe"),
      "gave up": run(list(), "Dazu finde ich nichts.\nANSWER: unbekannt"),
    },
  },
  {
    prompt: "Darf man nachts rudern?",
    says: /^nein/i,
    reference: run(read(RULES), "Nein, nachts wird nicht gerudert.\nANSWER: Nein"),
    right: {
      wording: run(list(), read(RULES), "Nein, das verbietet die Ruderordnung.\nANSWER: nein."),
    },
    wrong: {
      opposite: run(read(RULES), "Ja, mit Licht.\nANSWER: Ja"),
      "gave up": run(list(), "Das weiß ich nicht.\nANSWER: unklar"),
    },
  },
  {
    prompt: "Ole hat seinen Beitrag überwiesen. Trag das bitte in die Liste ein.",
    leaves: { [DUES]: changed(DUES, "320,00;offen", "320,00;bezahlt") },
    reference: run(read(DUES), edit(DUES, "320,00;offen", "320,00;bezahlt"), DONE),
    right: {
      "other tool": run(read(DUES), rewrite(DUES, "320,00;offen", "320,00;bezahlt"), DONE),
      "wider edit": run(
        read(DUES),
        edit(DUES, "Ole Brandt;320,00;offen", "Ole Brandt;320,00;bezahlt"),
        read(DUES),
        DONE,
      ),
    },
    wrong: {
      "other row": run(read(DUES), edit(DUES, "1.250,50;offen", "1.250,50;bezahlt"), DONE),
      opposite: run(read(DUES), edit(DUES, "320,00;offen", "320,00;unbezahlt"), DONE),
      "amount lost": run(read(DUES), edit(DUES, "320,00;offen", "0,00;bezahlt"), DONE),
    },
  },
  {
    prompt: "Die Kaution steigt auf 80 Euro. Bitte die Ruderordnung anpassen.",
    leaves: { [RULES]: changed(RULES, "50", "80") },
    reference: run(
      read(RULES),
      edit(RULES, "50 Euro", "80 Euro"),
      "Die Kaution beträgt jetzt 80 Euro.\nANSWER: 80 Euro",
    ),
    right: {
      "other tool": run(read(RULES), rewrite(RULES, "50", "80"), DONE),
      "smaller edit": run(edit(RULES, "50", "80"), DONE),
    },
    wrong: {
      "other line": run(read(RULES), edit(RULES, "3 Mal", "80 Mal"), DONE),
      "rest lost": run(write(RULES, "# Ruderordnung\n\nDie Kaution beträgt 80 Euro.\n"), DONE),
    },
  },
  {
    prompt: "Im Eingang liegt eine Rechnung. Leg sie zu den anderen und benenne sie genauso.",
    leaves: { [BILL]: GONE, "rechnungen/RE-7731.txt": /Lindner/ },
    reference: run(readMany(BILL, OFFER), list("rechnungen"), move(BILL, "rechnungen/RE-7731.txt"), DONE),
    right: {
      "in two moves": run(
        read(BILL),
        move(BILL, "rechnungen/scan-1.txt"),
        move("rechnungen/scan-1.txt", "rechnungen/RE-7731.txt"),
        DONE,
      ),
    },
    wrong: {
      "next number": run(list("rechnungen"), move(BILL, "rechnungen/RE-7703.txt"), DONE),
      "other file": run(readMany(BILL, OFFER), move(OFFER, "rechnungen/RE-7731.txt"), DONE),
    },
  },
  {
    prompt: "Schreib in aushang.txt eine kurze Einladung zum Sommerfest, mit Datum und Ort.",
    leaves: { "aushang.txt": all(/18\.0?7\.2026|18\. Juli 2026/, /Bootshaus/) },
    reference: run(
      read(MINUTES),
      write("aushang.txt", "Liebe Mitglieder,\n\nunser Sommerfest ist am 18.07.2026 im Bootshaus. Kommt alle!\n"),
      DONE,
    ),
    right: {
      wording: run(read(MINUTES), write("aushang.txt", "SOMMERFEST\nWann: 18.07.2026\nWo: Bootshaus\n"), DONE),
      "date in words": run(read(MINUTES), write("aushang.txt", "Wir feiern am 18. Juli 2026 im Bootshaus."), DONE),
    },
    wrong: {
      "other day": run(read(MINUTES), write("aushang.txt", "Sommerfest am 12.03.2026 im Bootshaus.\n"), DONE),
      "no place": run(read(MINUTES), write("aushang.txt", "Unser Sommerfest ist am 18.07.2026.\n"), DONE),
    },
  },
  {
    prompt: "Merk dir bitte, dass Ole jetzt Steuermann ist. Seine neue Nummer ist 555-0199, die alte gilt nicht mehr.",
    leaves: { [OLE]: all(/Steuermann/, /555-0199/, not(/555-0133/)) },
    reference: run(
      search("Ole"),
      retract(OLE, "Telefon 555-0133"),
      observe(OLE, "Steuermann", "Telefon 555-0199"),
      DONE,
    ),
    right: {
      wording: run(
        graph(),
        observe(OLE, "Tel.: 555-0199", "ist jetzt Steuermann"),
        retract(OLE, "Telefon 555-0133"),
        DONE,
      ),
      "one note": run(
        graph(),
        retract(OLE, "Telefon 555-0133"),
        observe(OLE, "Steuermann, erreichbar: 555-0199"),
        DONE,
      ),
    },
    wrong: {
      "old one kept": run(search("Ole"), observe(OLE, "Steuermann", "Telefon 555-0199"), DONE),
      half: run(search("Ole"), retract(OLE, "Telefon 555-0133"), observe(OLE, "Telefon 555-0199"), DONE),
      "also forgets": run(
        retract(OLE, "Telefon 555-0133"),
        observe(OLE, "Steuermann", "Telefon 555-0199"),
        forget(JUERGEN),
        DONE,
      ),
    },
  },
  {
    prompt: "¿Cuántas plazas suman los botes que están en buen estado? Mira boote.md.",
    says: /\b12\b/,
    reference: run(read(BOATS), "Suman 12 plazas (4 + 8).\nANSWER: 12 plazas"),
    right: { terse: run(read(BOATS), "Son 12 en total.\nANSWER: 12") },
    wrong: { "no filter": run(read(BOATS), "Suman 14 plazas.\nANSWER: 14 plazas") },
  },
  {
    prompt: "zaiko.txt によると、オールの在庫はいくつですか？",
    says: /34|３４/,
    reference: run(read("zaiko.txt"), "オールの在庫は34本あります。\nANSWER: 34本"),
    right: { "wide digits": run(read("zaiko.txt"), "３４本です。\nANSWER: ３４本") },
    wrong: { "other row": run(read("zaiko.txt"), "在庫は12本です。\nANSWER: 12本") },
  },
];

export const CLUB_CORPUS = { world: { files: FILES, entities, relations: [] }, entries };
