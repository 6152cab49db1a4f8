import { useCallback } from "react";
import { feature } from "topojson-client";
import atlas from "world-atlas/countries-110m.json";
import { useLocation } from "wouter";
import { useDanceColours } from "../design/useDanceColours";
import type { Size } from "../tree/chart/camera";
import { Viewer } from "../tree/chart/Viewer";
import type { Dance, Link } from "./links";
import { DanceLabel } from "./Relatives";
import { worldChart } from "./worldChart";

const ANTARCTICA = "010";
const topology = atlas as unknown as Parameters<typeof feature>[0];
const countries = feature(topology, topology.objects.countries) as GeoJSON.FeatureCollection;
const land = { ...countries, features: countries.features.filter(({ id }) => id !== ANTARCTICA) };

interface WorldMapProps {
  dances: Dance[];
  links: Link[];
  chosen: string;
  at: string;
  onMove: (at: string) => void;
  onChoose: (id: string, at: string) => void;
}

export default function WorldMap({ dances, links, chosen, ...camera }: WorldMapProps) {
  const [, navigate] = useLocation();
  const colourOf = useDanceColours();
  const chartFor = useCallback(
    (size: Size) => worldChart({ land, dances, links, colourOf }, size),
    [dances, links, colourOf],
  );
  return (
    <Viewer
      {...camera}
      chartFor={chartFor}
      label="World map of the dances. The arrow keys go from dance to dance, and Enter opens one. Plus and minus zoom."
      chosen={[chosen]}
      onOpen={(id) => navigate(`/dances/${id}`)}
      tip={(id) => <DanceLabel dance={dances.find((dance) => dance.id === id) as Dance} />}
    />
  );
}
