import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef } from "react";
import { Link } from "wouter";
import type { FetchPage } from "../../api/client";
import { client, type Schemas } from "../../api/client";
import type { paths } from "../../api/schema";
import { Card, marksOf, RecordingCard } from "../../design/cards";
import { caption, count } from "../../design/format";
import { Swatch } from "../../design/Legend";
import { Section } from "../../design/Page";
import { Empty, Failure, Loaded } from "../../design/states";
import { useDanceColours } from "../../design/useDanceColours";

type RecordingQuery = NonNullable<paths["/api/v1/recordings"]["get"]["parameters"]["query"]>;

const PAGE = 36;
/** After this many pages the list waits to be asked, so that the foot of the page can be reached. */
const PAGES_UNASKED = 4;

interface ListProps<T> {
  queryKey: unknown[];
  fetchPage: FetchPage<T>;
  card: (item: T) => ReactNode;
}

export function List<T>({ queryKey, fetchPage, card }: ListProps<T>) {
  const list = useInfiniteQuery({
    queryKey,
    queryFn: async ({ pageParam }) => (await fetchPage({ limit: PAGE, cursor: pageParam })).data,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (last) => last?.cursor,
    placeholderData: keepPreviousData,
  });
  const more = useRef<HTMLButtonElement>(null);
  const { fetchNextPage } = list;
  const eager = list.hasNextPage && !list.isFetching && !list.error && (list.data?.pages.length ?? 0) < PAGES_UNASKED;
  useEffect(() => {
    if (!eager || !more.current) return;
    const observer = new IntersectionObserver(([seen]) => seen.isIntersecting && fetchNextPage(), {
      rootMargin: "600px",
    });
    observer.observe(more.current);
    return () => observer.disconnect();
  }, [eager, fetchNextPage]);

  return (
    <Loaded query={list}>
      {({ pages }) => {
        const items = pages.flatMap((page) => page?.items ?? []);
        if (!items.length) return <Empty title="Nothing found">Try fewer words, or fewer filters.</Empty>;
        return (
          <>
            <ul className="cards" aria-busy={list.isPlaceholderData}>
              {items.map(card)}
            </ul>
            {list.error && <Failure error={list.error} />}
            {list.hasNextPage && (
              <button ref={more} type="button" className="button more" onClick={() => fetchNextPage()}>
                Show more
              </button>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

export function RecordingList({ query }: { query: RecordingQuery }) {
  return (
    <List
      queryKey={["recordings", query]}
      fetchPage={(paging) =>
        client.GET("/api/v1/recordings", { params: { query: { ...query, ...paging, grouped: true } } })
      }
      card={(recording) => <RecordingCard key={recording.id} recording={recording} whole />}
    />
  );
}

export function DanceCard({ dance }: { dance: Schemas["DanceView"] }) {
  const colourOf = useDanceColours();
  return (
    <Card href={`/dances/${dance.id}`} title={dance.name} poster={dance.poster_url} {...marksOf(dance)}>
      <p className="note">
        <Swatch colour={colourOf(dance.id)} />
        {caption(dance.country, dance.first_known, count(dance.exhibits, "exhibit"))}
      </p>
    </Card>
  );
}

export function DanceList({ q }: { q: string }) {
  return (
    <List
      queryKey={["dances", q]}
      fetchPage={(paging) => client.GET("/api/v1/dances", { params: { query: { q, ...paging } } })}
      card={(dance) => <DanceCard key={dance.id} dance={dance} />}
    />
  );
}

export function PerformerList({ q }: { q: string }) {
  return (
    <List
      queryKey={["performers", q]}
      fetchPage={(paging) => client.GET("/api/v1/performers", { params: { query: { q, ...paging } } })}
      card={({ id, name, poster_url, exhibits, ...marked }) => (
        <Card key={id} href={`/performers/${id}`} title={name} poster={poster_url} {...marksOf(marked)}>
          <p className="note">{count(exhibits, "exhibit")}</p>
        </Card>
      )}
    />
  );
}

/** All the exhibits of one dance or performer. */
export function RecordingsOf({ facet, id, total }: { facet: "dance" | "performer"; id: string; total: number }) {
  return (
    <Section title={count(total, "exhibit")} actions={<Link href={`/collection?${facet}=${id}`}>Filter and sort</Link>}>
      <RecordingList query={{ [facet]: [id] }} />
    </Section>
  );
}
