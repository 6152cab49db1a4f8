/** A signature in at most `cells` sums of neighbouring motifs, since a strip has no room for a thousand. */
export function heat(signature: number[], order: number[], cells: number): number[] {
  const sums = new Array<number>(Math.min(cells, order.length)).fill(0);
  for (const [place, motif] of order.entries())
    sums[Math.floor((place * sums.length) / order.length)] += signature[motif];
  return sums;
}
