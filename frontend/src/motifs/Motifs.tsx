import { api, client } from "../api/client";
import { Field, Tabs } from "../design/controls";
import { Legend } from "../design/Legend";
import { Page } from "../design/Page";
import { List } from "../pages/collection/lists";
import { useViewState } from "../shell/useViewState";
import { Dancing } from "./Dancing";
import { MotifCard } from "./MotifCard";

const NARROWED_BY = { dance: "Typical of the dance", country: "Typical of the place" } as const;

export default function Motifs() {
  const [view, setView] = useViewState({ aspect: "motion", dance: "", country: "" });
  const facets = api.useQuery("get", "/api/v1/facets").data;
  const aspect = view.aspect === "style" ? "style" : "motion";
  const query = { aspect, dance: view.dance || undefined, country: view.country || undefined } as const;
  return (
    <Page
      title="Motif atlas"
      lede="The collection’s vocabulary: small movements that the museum found again and again, with nobody to name them."
    >
      <Dancing
        controls={
          <>
            <Tabs
              label="Kind of motif"
              tabs={{ motion: "Steps and gestures", style: "Ways of moving" }}
              value={aspect}
              onChange={(next) => setView({ aspect: next })}
            />
            {(["dance", "country"] as const).map((facet) => (
              <Field key={facet} label={NARROWED_BY[facet]}>
                <select
                  value={view[facet]}
                  onChange={(event) => setView({ dance: "", country: "", [facet]: event.target.value })}
                >
                  <option value="">Any</option>
                  {facets?.[facet].map(({ value, label }) => (
                    <option key={value} value={value}>
                      {label}
                    </option>
                  ))}
                </select>
              </Field>
            ))}
          </>
        }
      >
        <Legend>
          Each tile dances one motif, the most widespread first. The bar beneath it shows which dances use it, in the
          colours that they have throughout the museum.
        </Legend>
        <List
          queryKey={["motifs", query]}
          fetchPage={(paging) => client.GET("/api/v1/motifs", { params: { query: { ...query, ...paging } } })}
          card={(motif) => <MotifCard key={`${motif.aspect} ${motif.number}`} motif={motif} />}
        />
      </Dancing>
    </Page>
  );
}
