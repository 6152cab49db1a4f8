/** Reads what `pack` in backend/dance_museum/figure/stream.py writes. */
export function unpack<Header>(buffer: ArrayBuffer) {
  const bytes = new Uint8Array(buffer);
  let at = 4 + new DataView(buffer).getUint32(0, true);
  const header: Header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, at)));

  /** The next `channels` channels, interleaved, and multiplied by `step`. */
  function take(length: number, channels: number, step = 1): Float32Array {
    const values = new Float32Array(length * channels);
    for (let channel = 0; channel < channels; channel++) {
      let value = 0;
      for (let index = 0; index < length; index++) {
        let zigzag = 0;
        for (let worth = 1, byte = 128; byte > 127; worth *= 128) {
          byte = bytes[at++];
          zigzag += (byte & 127) * worth;
        }
        value += zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
        values[index * channels + channel] = value * step;
      }
    }
    if (at > bytes.length) throw new Error("The dance arrived cut short.");
    return values;
  }
  return { header, take };
}
