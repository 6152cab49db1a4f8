import "./lab.css";
import { type ComponentType, useEffect, useMemo } from "react";
import { api, type Schemas } from "../api/client";
import { Tabs } from "../design/controls";
import { Section } from "../design/Page";
import { Empty, Loaded, Loading } from "../design/states";
import type { AdditionProps } from "../pages/recording/slots";
import type { Overlay } from "../player/marks";
import { usePlayheadValue } from "../player/playhead";
import { useViewState } from "../shell/useViewState";
import { Annotations } from "./Annotations";
import { Balance } from "./Balance";
import { about, type Bench } from "./bench";
import { Companion } from "./Companion";
import { Coordination } from "./Coordination";
import { Energy } from "./Energy";
import { Learned } from "./Learned";
import { Limits } from "./Limits";
import { WeakAt } from "./lanes";
import { Origin } from "./Origin";
import { balanceOverlay, originOverlay } from "./overlays";
import { Partners } from "./Partners";
import { Phrases } from "./Phrases";
import { leaning, Profile } from "./Profile";
import { Repetition } from "./Repetition";
import { spanNumber, spanOf } from "./series";

interface Panel {
  name: string;
  View: ComponentType<Bench>;
  /** The name under which the server may withhold it, if that is not the panel's own. */
  analysis?: string;
  draw?: (qualities: Schemas["Qualities"]) => Overlay;
}

const PANELS: Record<string, Panel> = {
  energy: { name: "Energy", View: Energy },
  balance: { name: "Balance", View: Balance, draw: balanceOverlay },
  origin: { name: "Origin", View: Origin, draw: originOverlay },
  coordination: { name: "Coordination", View: Coordination },
  phrases: { name: "Phrases", View: Phrases, analysis: "segments" },
  repetition: { name: "Repetition", View: Repetition, analysis: "recurrence" },
  partners: { name: "Synchrony", View: Partners, analysis: "synchrony" },
  profile: { name: "Laban profile", View: Profile },
  annotations: { name: "Annotations", View: Annotations },
  learned: { name: "Learned qualities", View: Learned },
};

export default function Lab(props: AdditionProps) {
  const query = api.useQuery("get", "/api/v1/recordings/{id}/qualities", about(props, {}), {
    refetchInterval: ({ state }) => state.data?.state === "pending" && 2000,
  });
  const span = spanOf(0, props.recording.duration);
  return (
    <Section title="The movement lab">
      <Loaded query={query}>
        {({ state, reason, qualities, standings, withheld }) => {
          if (qualities) return <Panels {...props} qualities={qualities} standings={standings} withheld={withheld} />;
          if (state === "pending") return <Loading>The movement is being measured…</Loading>;
          return (
            <div className="lab-panel">
              <Empty title="Not measurable">{reason}</Empty>
              <Annotations {...props} span={span} />
            </div>
          );
        }}
      </Loaded>
    </Section>
  );
}

/** The recording in a sentence: its tempo, and where it stands out from the collection. */
function portrait(standings: Bench["standings"], estimatedPulse?: number | null): string {
  const pulse = estimatedPulse ?? standings.find(({ name }) => name === "tempo")?.value;
  const beat = pulse
    ? `The body keeps a pulse of about ${Math.round(pulse)} a minute${estimatedPulse ? ", or perhaps twice that" : ""}.`
    : "No steady pulse was found.";
  const words = standings
    .filter(({ name }) => ["energy", "fluidity", "balance", "repetition", "travel"].includes(name))
    .flatMap((standing) => leaning(standing)?.toLowerCase() ?? []);
  if (!words.length) return beat;
  return `Beside the museum's other recordings, this one is ${new Intl.ListFormat("en-GB").format(words)}. ${beat}`;
}

function Panels({ setOverlay, ...given }: AdditionProps & Pick<Bench, "qualities" | "standings" | "withheld">) {
  const { recording, playhead, qualities, withheld } = given;
  const offered = Object.keys(PANELS)
    .filter((key) => key !== "partners" || recording.partners.length > 0)
    .filter((key) => !withheld[PANELS[key].analysis ?? key]);
  const weak = useMemo(() => new Set(qualities.weak), [qualities]);
  const tempo = api.useQuery("get", "/api/v1/recordings/{id}/tempo", about(given, {}), {
    enabled: "tempo" in withheld,
  });
  const [view, setView] = useViewState({ lab: "energy" });
  const chosen = offered.includes(view.lab) ? view.lab : "energy";
  const { View, draw } = PANELS[chosen];
  const overlay = useMemo(() => draw?.(qualities), [draw, qualities]);
  useEffect(() => {
    setOverlay(overlay);
    return () => setOverlay(undefined);
  }, [overlay, setOverlay]);
  const number = usePlayheadValue(playhead, (head) => spanNumber(head.time, recording.duration));

  return (
    <div className="lab">
      <p className="lede">{!tempo.isLoading && portrait(given.standings, tempo.data?.bpm)}</p>
      <Limits withheld={withheld} weakSeconds={weak.size / qualities.frame_rate} />
      <Tabs
        label="Analysis"
        tabs={Object.fromEntries(offered.map((key) => [key, PANELS[key].name]))}
        value={chosen}
        onChange={(lab) => setView({ lab }, { replace: true })}
      />
      <div className="lab-bench">
        <Companion recording={recording} playhead={playhead} overlay={overlay} alone={chosen !== "partners"} />
        <div className="lab-panel">
          <WeakAt value={(time) => weak.has(Math.round(time * qualities.frame_rate))}>
            <View {...given} span={spanOf(number, recording.duration)} />
          </WeakAt>
        </div>
      </div>
    </div>
  );
}
