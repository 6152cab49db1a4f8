import type { ReactNode } from "react";
import type { Point, Size } from "./camera";

const WIDTH = 224;

/** A card beside a spot, on the side that has more room, and never outside the picture. */
export function Tip({ spot, size, children }: { spot: Point & { radius: number }; size: Size; children: ReactNode }) {
  const gap = spot.radius + 12;
  const left = spot.x > size.width / 2 ? Math.max(0, spot.x - gap - WIDTH) : Math.min(size.width - WIDTH, spot.x + gap);
  return (
    <div
      className="chart-tip"
      style={{ width: WIDTH, left, top: spot.y, translate: `0 ${(-100 * spot.y) / size.height}%` }}
    >
      {children}
    </div>
  );
}
