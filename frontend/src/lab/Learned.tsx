import { useQuery } from "@tanstack/react-query";
import { client, everyItem, type Schemas } from "../api/client";
import { capitalised } from "../design/format";
import { Failure, Loaded } from "../design/states";
import { about, type Bench, sheet } from "./bench";
import { Curve } from "./lanes";
import { Numbers } from "./parts";

type Report = Schemas["QualityReport"];

const REGRESSORS: Record<Schemas["Trial"]["regressor"], string> = {
  linear: "Linear",
  ridge: "Ridge",
  polynomial: "Polynomial",
  support_vector: "Support vectors",
  network: "Neural network",
};

export function useReports() {
  return useQuery({
    queryKey: ["learned-qualities"],
    queryFn: () => everyItem((query) => client.GET("/api/v1/learned-qualities", { params: { query } })),
    refetchInterval: ({ state }) => state.data?.some(({ learning }) => learning) && 4000,
  });
}

export function Learned(bench: Bench) {
  const reports = useReports();
  const predictions = useQuery({
    // The reports change when a model does.
    queryKey: ["predictions", bench.recording.id, reports.data],
    queryFn: async () => (await client.GET("/api/v1/recordings/{id}/predictions", about(bench, {}))).data,
    enabled: Boolean(reports.data?.some(({ offered }) => offered)),
  });
  return (
    <>
      <p className="note">
        Curators rate passages from 0 to 10 for a quality such as “light”, and the museum tries to learn what they mean.
        It offers its guesses only if, on performers it has never seen, it does better than always giving the average.
      </p>
      <Loaded query={reports}>
        {(items) =>
          items.length === 0 ? (
            <p className="prose">No published recording has been rated yet, so there is nothing to learn from.</p>
          ) : (
            items.map((report) => (
              <Quality
                key={report.quality}
                bench={bench}
                report={report}
                guess={predictions.data?.find(({ quality }) => quality === report.quality)}
              />
            ))
          )
        }
      </Loaded>
      {predictions.error && <Failure error={predictions.error} retry={predictions.refetch} />}
    </>
  );
}

function verdict({ learning, offered, trials }: Report): string {
  if (learning) return "Learning…";
  if (offered) return "Learned";
  return trials.length ? "No model beats the average" : "Not learned yet";
}

function Quality({ bench, report, guess }: { bench: Bench; report: Report; guess?: Schemas["Prediction"] }) {
  const { amount, consensus, variety, histogram } = report.diagnosis;
  const name = capitalised(report.quality);
  return (
    <article className="lab-quality stack" aria-label={name}>
      {guess ? (
        <Curve
          playhead={bench.playhead}
          span={bench.span}
          label={`${name}, predicted`}
          title={
            <>
              {name} <span className="mark">Predicted by a model</span>
            </>
          }
          guessed
          values={guess.predicted}
          from={guess.times[0]}
          rate={1}
          top={10}
          say={(value) => `About ${Math.round(value)} of 10`}
        >
          A guess, not a measurement. On new performers it was off by {guess.error.toFixed(1)} points on average, where
          always giving the average was off by {guess.baseline_error.toFixed(1)}.
        </Curve>
      ) : (
        <div className="lab-heading">
          <h3>{name}</h3>
          <span className="lab-now">{verdict(report)}</span>
        </div>
      )}
      <div className="lab-diagnosis">
        <ul>
          {[amount, consensus, variety].map(({ good, message }) => (
            <li key={message} data-good={good}>
              {message}
            </li>
          ))}
        </ul>
        <div className="lab-histogram" role="img" aria-label={`Ratings of 0 to 10: ${histogram.join(", ")}`}>
          {[...histogram.entries()].map(([value, ratings]) => (
            <span key={value}>
              <i style={{ height: `${(2.5 * ratings) / Math.max(1, ...histogram)}rem` }} />
              {value}
            </span>
          ))}
        </div>
      </div>
      {report.trials.length > 0 && (
        <Numbers downloads={guess ? { Predictions: sheet(bench, "predictions") } : {}}>
          <Trials {...report} />
        </Numbers>
      )}
    </article>
  );
}

function Trials({ trials, baseline_error }: Report) {
  return (
    <table>
      <caption className="note">
        Mean error on unseen performers. Always giving the average is off by {baseline_error?.toFixed(2)}.
      </caption>
      <thead>
        <tr>
          <th>Regressor</th>
          <th>Scaling</th>
          <th>Error</th>
          <th>Clearly better</th>
        </tr>
      </thead>
      <tbody>
        {trials.map(({ regressor, scaling, error, beats_baseline }) => (
          <tr key={regressor + scaling}>
            <td>{REGRESSORS[regressor]}</td>
            <td>{scaling.replace("_", "-")}</td>
            <td>{error.toFixed(2)}</td>
            <td>{beats_baseline ? "Yes" : "No"}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
