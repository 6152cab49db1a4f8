import type { ReactNode } from "react";
import { Confirm } from "./parts";
import { useIsAdministrator } from "./requests";

interface Props {
  name: string;
  look?: string;
  act: () => Promise<unknown>;
  children: ReactNode;
}

/** Erasure for withdrawn consent. Children say what goes. */
export function Erase({ name, look = "danger", act, children }: Props) {
  if (!useIsAdministrator()) return <p className="note">If consent is withdrawn, an administrator can erase this.</p>;
  return (
    <Confirm
      label="Erase for withdrawn consent…"
      look={look}
      title={`Erase “${name}”?`}
      verb="Erase for good"
      word="erase"
      act={act}
    >
      {children}
      <p>
        The model is then trained again without these movements. This cannot be undone, and it does not reach backups,
        exported spreadsheets or copies that others have already taken.
      </p>
    </Confirm>
  );
}
