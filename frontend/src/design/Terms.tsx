import type { Schemas } from "../api/client";
import { caption } from "./format";

type Dancer = Pick<Schemas["RecordingSummary"], "title" | "performer" | "licence" | "credit" | "community_notice">;

const WORDINGS = {
  notice: (dancer: Dancer) => dancer.community_notice,
  credit: (dancer: Dancer) => dancer.credit,
  licence: (dancer: Dancer) => dancer.licence || "Not stated",
  rights: (dancer: Dancer) => caption(dancer.licence, dancer.credit),
};
type Term = keyof typeof WORDINGS;

export const dancerName = (dancer: Dancer) => dancer.performer?.name ?? dancer.title;

/** Each wording of a term once, with the names of those for whom it holds unless it holds for all. */
export function wordings(dancers: Dancer[], term: Term): { text: string; whose: string }[] {
  const texts = [...new Set(dancers.map(WORDINGS[term]))].filter(Boolean);
  return texts.map((text) => {
    const holders = dancers.filter((dancer) => WORDINGS[term](dancer) === text);
    const names = holders.length < dancers.length ? holders.map(dancerName) : [];
    return { text, whose: new Intl.ListFormat("en-GB").format(names) };
  });
}

/** What must be said wherever these dancers are seen: their communities' notices, and whatever else `show` names. */
export function Terms({ dancers, show = ["notice"] }: { dancers: Dancer[]; show?: Term[] }) {
  return show.flatMap((term) =>
    wordings(dancers, term).map(({ text, whose }) => (
      <span key={term + text} className={`term term-${term}`}>
        {whose && <b>{whose}: </b>}
        <bdi>{text}</bdi>
      </span>
    )),
  );
}
