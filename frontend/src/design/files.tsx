import "./files.css";
import { useEffect, useEffectEvent, useState } from "react";

export function FileButton(props: {
  onFiles: (files: File[]) => void;
  look?: string;
  multiple?: boolean;
  folder?: boolean;
  children: string;
}) {
  return (
    <label className={`button file-button ${props.look ?? ""}`}>
      {props.children}
      <input
        type="file"
        className="visually-hidden"
        multiple={props.multiple}
        {...(props.folder && { webkitdirectory: "" })}
        onChange={({ target }) => {
          if (target.files?.length) props.onFiles([...target.files]);
          // Choosing the same file again, once it is mended, must count as a change.
          target.value = "";
        }}
      />
    </label>
  );
}

/**
 * Takes files dropped anywhere in the window, since a near miss would make the browser leave the page to show them.
 * Returns whether some are being held over it.
 */
export function useFileDrop(onDrop: (dropped: DataTransfer) => void): boolean {
  const [over, setOver] = useState(false);
  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setOver(event.type === "dragover");
    if (event.type === "drop") onDrop(event.dataTransfer);
  });
  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) addEventListener(type, onDrag, listening);
    return () => listening.abort();
  }, []);
  return over;
}
