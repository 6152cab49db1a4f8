const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const names = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

/** The two-letter codes by their languages' English names, as far as the browser knows them. */
export const LANGUAGES = new Map(
  LETTERS.flatMap((first) => LETTERS.map((second) => first + second))
    // Retired codes, such as "iw" for Hebrew, have names too.
    .filter((code) => names.of(code) && new Intl.Locale(code).language === code)
    .map((code) => [names.of(code) as string, code]),
);

export const languageName = (code: string) => [...LANGUAGES].find(([, each]) => each === code)?.[0] ?? code;

/** The code of a language that is given by its name or by any code. */
export const languageCode = (text: string) =>
  [...LANGUAGES].find(([name]) => name.toLowerCase() === text.trim().toLowerCase())?.[1] ?? text.trim();
