import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Schemas } from "../../api/client";
import { capitalised, caption, clock } from "../../design/format";
import { Facts, Section } from "../../design/Page";
import { markOf } from "../../design/provenance";
import { Terms } from "../../design/Terms";
import { castOf } from "./staging";

type Detail = Schemas["RecordingDetail"];

/** What the museum knows of a recording, and on what terms it may be used. Children follow the terms. */
export function Record({ recording, children }: { recording: Detail; children: ReactNode }) {
  const { dance, performer, performance, rig } = recording;
  const cast = castOf(recording);
  // A draft's dance and performer may have no public page yet.
  const linked = (href: string, name: string) =>
    recording.status === "published" ? <Link href={href}>{name}</Link> : name;
  return (
    <div className="columns record">
      <Section title="The record">
        {recording.description && <p className="prose">{recording.description}</p>}
        <Facts
          facts={{
            Recording: recording.partners.length > 0 && recording.title,
            Dance: dance && linked(`/dances/${dance.id}`, dance.name),
            From: caption(dance?.region, dance?.country),
            "First known": dance?.first_known,
            Performer: performer && linked(`/performers/${performer.id}`, performer.name),
            Age: recording.performer_age,
            "Danced as": recording.formation && capitalised(recording.formation),
            Performed: caption(performance.date, performance.place),
            Music: performance.music,
            Composer: performance.composer,
            Singer: performance.singer,
            Lyrics: performance.lyrics,
            Costume: performance.costume,
            Objects: performance.objects,
            Setting: performance.setting,
            Lighting: performance.lighting,
            Length: recording.has_motion && clock(recording.duration, 1),
            "Capture rig":
              rig && caption(rig.name, rig.system, rig.software, Boolean(rig.frame_rate) && `${rig.frame_rate} fps`),
            Sensors: rig?.sensors,
            Calibration: rig?.calibration,
            Identifier: recording.identifier,
          }}
        />
        {recording.has_motion && <Pictures recording={recording} />}
      </Section>
      <div>
        <Section title="Rights and credit">
          <Facts
            facts={{
              Licence: <Terms dancers={cast} show={["licence"]} />,
              Credit: cast.some(({ credit }) => credit) && <Terms dancers={cast} show={["credit"]} />,
              Origin: markOf(recording)?.notice,
              Downloads: <Downloads recording={recording} />,
            }}
          />
        </Section>
        {children}
      </div>
    </div>
  );
}

function Pictures({ recording }: { recording: Detail }) {
  const pictures = recording.attachments.filter(
    ({ in_place, media_type }) => in_place && media_type.startsWith("image/"),
  );
  return pictures.map(({ id, url, title }) => (
    <figure key={id}>
      <img src={url} alt={title ? "" : `Picture attached to ${recording.title}`} loading="lazy" />
      {title && <figcaption className="note">{title}</figcaption>}
    </figure>
  ));
}

function Downloads({ recording: { downloads, attachments, downloadable } }: { recording: Detail }) {
  if (!downloadable) return "The rights to this recording do not allow downloads.";
  const attached = attachments
    .filter(({ downloadable }) => downloadable)
    .map((file, _, all) => {
      const alike = all.filter(({ kind }) => kind === file.kind);
      const number = alike.length > 1 ? ` ${alike.indexOf(file) + 1}` : "";
      return { url: file.url, name: file.title || capitalised(file.kind.replace("_", " ")) + number };
    });
  if (!downloads.length && !attached.length) return "This record has no files to download.";
  return (
    <ul className="downloads">
      {[...downloads, ...attached].map(({ url, name }) => (
        <li key={url}>
          <a href={url} download>
            {name}
          </a>
        </li>
      ))}
    </ul>
  );
}
