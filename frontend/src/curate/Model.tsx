import { api, client, type Schemas } from "../api/client";
import { count } from "../design/format";
import { Facts, Section } from "../design/Page";
import { Loaded } from "../design/states";
import { Action, Progress } from "./parts";
import { POLL_MILLISECONDS } from "./requests";
import { moment } from "./words";

const STAGES = {
  waiting: "A new model will be trained once the captures in hand are read.",
  training: "A new model is being trained.",
  signing: "The new model is going through the collection.",
};

export function Model() {
  const model = api.useQuery("get", "/api/v1/curation/model", {}, { refetchInterval: 2 * POLL_MILLISECONDS });
  const retrain = model.data?.current && !model.data.work && (
    <Action act={() => client.POST("/api/v1/curation/model")}>Train it again now</Action>
  );
  const lede = "It learns from this collection what is alike. The one in use goes on serving while the next is made.";
  return (
    <Section title="The model" lede={lede} actions={retrain}>
      <Loaded query={model}>
        {({ current, work, failure }) => (
          <div className="stack">
            {work && (
              <div className="row">
                <span role="status">{STAGES[work.stage]}</span>
                {work.stage !== "waiting" && <Progress share={work.progress} label={STAGES[work.stage]} />}
              </div>
            )}
            {failure && <p className="workshop-fault">The last training failed: {failure}</p>}
            {current ? (
              <Facts facts={facts(current)} />
            ) : (
              !work && <p>The first one is trained on the first captures.</p>
            )}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

const facts = (model: Schemas["CurrentModel"]) => ({
  "In use": `Made ${moment(model.created_at)}`,
  Trained: `On a collection of ${count(model.trained_on, "recording")}, in ${Math.ceil(model.training_seconds)} s`,
  Compares: count(model.signed, "recording"),
  Motifs: `${model.motion_motifs} of motion, ${model.style_motifs} of style`,
  Since: `${count(model.changes, "recording")} added or removed. It trains again by itself after ${count(model.changes_before_retraining, "change")}.`,
  Settings: `Generation ${model.generation}, preset “${model.preset}”, seed ${model.seed}`,
});
