import { useEffect } from "react";

/** The server names the museum in the page that it sends. */
export const museumName =
  document.querySelector<HTMLMetaElement>('meta[property="og:site_name"]')?.content ?? "Dance Museum";

export function useTitle(title?: string) {
  useEffect(() => {
    document.title = title ? `${title} · ${museumName}` : museumName;
  }, [title]);
}
