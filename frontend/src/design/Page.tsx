import { type ReactNode, useId } from "react";
import { useTitle } from "../shell/title";

interface Heading {
  title: string;
  lede?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A gallery: its margins, its heading, and the window's title. */
export function Page({ eyebrow, title, lede, actions, children }: Heading & { eyebrow?: ReactNode }) {
  useTitle(title);
  return (
    <div className="page">
      <header className="page-head">
        <div>
          {eyebrow && <p className="eyebrow">{eyebrow}</p>}
          <h1>{title}</h1>
          {lede && <p className="lede">{lede}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

export function Section({ title, lede, actions, children }: Heading) {
  const id = useId();
  return (
    <section className="section" aria-labelledby={id}>
      <header className="section-head">
        <div>
          <h2 id={id}>{title}</h2>
          {lede && <p className="note">{lede}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

/** A museum label's facts, by name. Unknown ones are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
