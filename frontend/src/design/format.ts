/** 83.4 seconds is "1:23", or "1:23.4" with one decimal. */
export function clock(seconds: number, decimals = 0): string {
  const rounded = Number(seconds.toFixed(decimals));
  return `${Math.floor(rounded / 60)}:${(rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0")}`;
}

/** Seconds, as finely as an address needs them. */
export const roundTime = (seconds: number) => Number(seconds.toFixed(3));

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** The known parts of a caption, on one line. */
export function caption(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
