import type { ReactNode } from "react";
import { byColour, type Meaning } from "./palette";

export function Swatch({ colour }: { colour: string }) {
  return <span className="swatch" style={{ background: colour }} />;
}

/** What a picture's colours mean, and (as children) a sentence on how to read it. */
export function Legend({ items = [], children }: { items?: Meaning[]; children: ReactNode }) {
  return (
    <div className="legend">
      {items.length > 0 && (
        <ul aria-label="Legend">
          {byColour(items).map(({ label, colour }) => (
            <li key={colour}>
              <Swatch colour={colour} />
              {label}
            </li>
          ))}
        </ul>
      )}
      <p className="note">
        <strong>How to read this.</strong> {children}
      </p>
    </div>
  );
}
