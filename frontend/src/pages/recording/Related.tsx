import type { Schemas } from "../../api/client";
import { RecordingCard } from "../../design/cards";
import { Section } from "../../design/Page";

/** The performance's other exhibits: its films and photographs, or, from one of those, its dancers. */
export function Related({ recording: { related } }: { recording: Schemas["RecordingDetail"] }) {
  const exhibits = new Map(
    related.toSorted((a, b) => a.duration - b.duration).map((each) => [each.group?.id ?? each.id, each]),
  );
  if (!exhibits.size) return null;
  return (
    <Section title="From the same performance">
      <ul className="cards">
        {[...exhibits].map(([id, each]) => (
          <RecordingCard key={id} recording={each} whole />
        ))}
      </ul>
    </Section>
  );
}
