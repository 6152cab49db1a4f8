import type { Schemas } from "../../api/client";
import type { Kind, NamedKind } from "../requests";

/** How one field of a record is named and entered. */
export interface Spec {
  label: string;
  /** One line of text, unless it says otherwise. */
  control?: "prose" | "number" | "check" | "choice" | "lines" | "names" | "experience" | "joints" | "link" | "name";
  hint?: string;
  group?: string;
  required?: boolean;
  /** A choice's names, by value. The one for "" stands for null. */
  choices?: Record<string, string>;
  /** The records that a link, or a name, is chosen from. */
  kind?: NamedKind;
  /** Values to offer: common wordings, or a file's joints. */
  offered?: string[];
  /** What a number stands for when it is left empty, if not for null. */
  blank?: number;
  /** The mapping that holds for joints which are left blank. */
  found?: Record<string, string>;
}
export type Specs = Record<string, Spec>;

/** Every field of an API model, so that one which is added there cannot be forgotten here. */
type Covering<Model extends keyof Schemas> = Record<keyof Schemas[Model], Spec>;

function group<Name extends string>(title: string, specs: Record<Name, Spec>) {
  const entries = Object.entries<Spec>(specs).map(([name, spec]) => [name, { ...spec, group: title }]);
  return Object.fromEntries(entries) as Record<Name, Spec>;
}

const prose = (label: string, hint?: string): Spec => ({ label, control: "prose", hint });
const number = (label: string, hint?: string): Spec => ({ label, control: "number", hint });
const check = (label: string, hint?: string): Spec => ({ label, control: "check", hint });
const choice = (label: string, choices: Record<string, string>): Spec => ({ label, control: "choice", choices });
const date = (label: string): Spec => ({ label, hint: "As you would write it: 1880’s, 16th century, c. 1969." });

const formation = choice("Formation", { "": "Not given", solo: "Solo", couple: "Couple", group: "Group" });
const GENDERS = { "": "Not given", female: "Female", male: "Male", mixed: "Mixed", other: "Other" };
const LICENCES = ["CC0 1.0", "CC BY 4.0", "CC BY-SA 4.0", "CC BY-NC 4.0", "CC BY-NC-ND 4.0", "All rights reserved"];

export const RIGHTS = group("Rights", {
  licence: { label: "Licence or rights statement", offered: LICENCES },
  credit: prose("Credit"),
  community_notice: prose("Community’s notice", "In the community’s own words. It is shown apart from the licence."),
  downloadable: check("Visitors may download the motion and notation", "Otherwise they can only watch."),
  synthetic: check(
    "A program generated this dance",
    "It is then marked as a synthetic study, as is every other dancer of its file.",
  ),
});

export const DESCRIPTION = {
  title: { label: "Title", hint: "If it is empty, visitors see the dance’s name." },

  dance_id: { label: "Dance", control: "link", kind: "dances" },
  performer_id: { label: "Performer", control: "link", kind: "performers" },
  performance_id: {
    label: "Performance",
    control: "link",
    kind: "performances",
    required: true,
    hint: "Recordings of one performance dance together on the stage.",
  },
  rig_id: { label: "Capture rig", control: "link", kind: "rigs" },
  identifier: { label: "Identifier", hint: "Your archive’s own key. An import finds the recording by it." },
  performer_age: number("Performer’s age at capture", "Private unless the performer’s details are public."),
  description: prose("Description"),
  ...RIGHTS,
} satisfies Specs;

export const CORRECTIONS = {
  up_axis: choice("Which way is up", {
    "": "Let the museum tell",
    ...Object.fromEntries(["+Y", "+Z", "+X", "-Y", "-Z", "-X"].map((axis) => [axis, axis])),
  }),
  frame_rate: number(
    "Frames per second",
    "If the dancer is too slow or too fast. It holds for every dancer of the file.",
  ),
  trim_start: number("Start at (seconds)"),
  trim_end: number("End at (seconds)"),
  starts_at: {
    ...number(
      "File begins at (seconds)",
      "On the performance’s clock, if the partners’ files were started at different moments. A trim needs no change here.",
    ),
    blank: 0,
  },
  mirror: check("Swap left and right"),
  turn_round: check("Turn round", "If the dancer is back to front, with the hands behind the back."),
  joints: { label: "Joint mapping", control: "joints" },
} satisfies Specs;

export const ATTACHMENT = {
  title: { label: "Caption" },
  kind: choice("Kind", {
    audio: "Sound",
    video: "Video",
    image: "Image",
    notation: "Notation",
    facial_capture: "Facial capture",
    other: "Other",
  }),
  offset: {
    ...number("Offset (seconds)", "The time in this file at which the whole capture begins, before any trim."),
    blank: 0,
  },
  public: check("Visitors see this file"),
} satisfies Omit<Covering<"AttachmentEdit">, "version">;

export const FIELDS: Record<Kind, Specs> = {
  recordings: {
    ...DESCRIPTION,
    ...CORRECTIONS,
    status: { label: "Status" },
    film_public: check("Visitors see the film"),
  } satisfies Covering<"RecordingFields">,
  dances: {
    name: { label: "Name", required: true },
    other_names: { label: "Other names", control: "names" },
    description: prose("Description"),
    ...group("Where and when", {
      country: { label: "Country", hint: "A country, or any other place." },
      region: { label: "Region" },
      community: { label: "Community" },
      first_known: date("First known"),
    }),
    ...group("How it is danced", {
      formation,
      gender: choice("Danced by", { ...GENDERS, female: "Women", male: "Men" }),
      costume: prose("Costume"),
      music: prose("Music"),
    }),
    ...group("Its past", { story: prose("Story", "What the dance tells."), history: prose("History") }),
  } satisfies Covering<"DanceFields">,
  performers: {
    name: { label: "Name", required: true, hint: "Public, unless there is a pseudonym." },
    pseudonym: {
      label: "Pseudonym",
      hint: "Shown instead of the name. Check that no title or credit gives the name away.",
    },
    consent: prose("Consent", "What the performer agreed to, and when. Never public."),
    ...group("Personal details", {
      details_public: check("Show these details to visitors", "They are private until you tick this."),
      gender: choice("Gender", GENDERS),
      nationality: { label: "Nationality" },
      height_cm: number("Height (cm)"),
      weight_kg: number("Weight (kg)"),
      residences: { label: "Countries of residence", control: "lines", hint: "One on each line." },
      teachers: { label: "Teachers", control: "lines", hint: "One on each line." },
      experience: { label: "Experience", control: "experience" },
      background: prose("Background"),
    }),
  } satisfies Covering<"PerformerFields">,
  performances: {
    name: { label: "Name", hint: "For curators only. It joins the dancers in a spreadsheet." },
    formation,
    date: date("Date"),
    place: { label: "Place" },
    ...group("What was seen", {
      costume: prose("Costume"),
      objects: prose("Objects"),
      setting: prose("Setting"),
      lighting: prose("Lighting"),
    }),
    ...group("What was heard", {
      music: { label: "Music" },
      composer: { label: "Composer" },
      singer: { label: "Singer" },
      lyrics: prose("Lyrics"),
    }),
  } satisfies Covering<"PerformanceFields">,
  rigs: {
    name: { label: "Name", required: true },
    system: { label: "System" },
    software: { label: "Software" },
    frame_rate: number("Frames per second", "For the record only: it does not change how files are read."),
    sensors: prose("Sensors"),
    calibration: prose("Calibration"),
    joints: {
      label: "Joint mapping",
      control: "joints",
      hint: "It holds for every recording of this rig. A change has them all read again.",
    },
  } satisfies Covering<"RigFields">,
};

/** The fields that the history may name for a kind of record, which it gives in the singular. */
export const specsOf = (kind: string): Specs => ({
  ...(FIELDS[`${kind}s` as Kind] ?? ATTACHMENT),
  file_name: { label: "File" },
  take: { label: "Take of the file" },
  dancer: { label: "Dancer of the file" },
});

export const pick = (specs: Specs, ...names: string[]): Specs =>
  Object.fromEntries(names.map((name) => [name, specs[name]]));
