import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useState } from "react";

/** It ignores the second click of a double click, which would act twice, or on whatever has come in its place. */
export function Button({ look = "", onClick, ...button }: ComponentProps<"button"> & { look?: string }) {
  return (
    <button
      type="button"
      className={`button ${look}`}
      onClick={(event) => (event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...button}
    />
  );
}

/** A label round one input, select or textarea. */
export function Field(props: { label: string; hint?: ReactNode; error?: ReactNode; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="field">
      <span>{props.label}</span>
      {props.children}
      {props.hint && <small>{props.hint}</small>}
      {props.error && <small role="alert">{props.error}</small>}
    </label>
  );
}

export function Check(props: { checked: boolean; onChange: (checked: boolean) => void; children: ReactNode }) {
  return (
    <label className="check">
      <input type="checkbox" checked={props.checked} onChange={(event) => props.onChange(event.target.checked)} />
      {props.children}
    </label>
  );
}

interface TabsProps<T extends string> {
  label: string;
  /** Each tab's name, by its value. */
  tabs: Record<T, string>;
  value: string;
  onChange: (value: T) => void;
}

export function Tabs<T extends string>({ label, tabs, value, onChange }: TabsProps<T>) {
  return (
    <fieldset className="tabs" aria-label={label}>
      {(Object.keys(tabs) as T[]).map((tab) => (
        <button key={tab} type="button" aria-pressed={tab === value} onClick={() => onChange(tab)}>
          {tabs[tab]}
        </button>
      ))}
    </fieldset>
  );
}

/** A control's own copy of `value`, which follows the hand at once and is reported when the hand rests. */
export function useDraft<T>(value: T, report: (value: T) => void, delay = 150): [T, (value: T) => void] {
  const [draft, setDraft] = useState<{ value: T }>();
  const settle = useEffectEvent(report);
  useEffect(() => {
    if (!draft) return;
    const timer = setTimeout(() => {
      settle(draft.value);
      setDraft(undefined);
    }, delay);
    return () => clearTimeout(timer);
  }, [draft, delay]);
  return [draft ? draft.value : value, (next) => setDraft({ value: next })];
}
