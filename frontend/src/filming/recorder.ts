const PICTURE = { facingMode: "user", width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 30 } };
const BITS_A_SECOND = 2_500_000;
const TYPES = ["video/webm;codecs=vp8", "video/mp4", "video/webm"];

const FAILURES: Record<string, string> = {
  NotAllowedError: "The browser was not allowed to use the camera. Allow it for this site, and try again.",
  NotFoundError: "This device has no camera that the browser can find.",
  NotReadableError: "The camera is in use by another program, or does not answer.",
};

/** The camera's picture, with no sound. Its errors are written for a visitor. */
export async function openCamera(): Promise<MediaStream> {
  if (!isSecureContext) throw new Error("Browsers give the camera only to sites whose address begins with https.");
  if (!navigator.mediaDevices || !window.MediaRecorder) throw new Error("This browser cannot record from a camera.");
  return navigator.mediaDevices.getUserMedia({ video: PICTURE, audio: false }).catch((error: Error) => {
    throw new Error(FAILURES[error.name] ?? "The camera could not be opened.");
  });
}

export function closeCamera(stream: MediaStream) {
  for (const track of stream.getTracks()) track.stop();
}

/** So many seconds of a stream, as a file in this tab's memory. */
export function record(stream: MediaStream, seconds: number): Promise<File> {
  return new Promise((resolve, reject) => {
    const mimeType = TYPES.find((type) => MediaRecorder.isTypeSupported(type));
    const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: BITS_A_SECOND });
    const pieces: Blob[] = [];
    let whole = false;
    const timer = setTimeout(() => {
      whole = true;
      recorder.stop();
    }, 1000 * seconds);
    recorder.ondataavailable = ({ data }) => pieces.push(data);
    recorder.onstop = () => {
      clearTimeout(timer);
      const file = new File(pieces, "Your dance", { type: (pieces[0]?.type || "video/webm").split(";")[0] });
      if (whole && file.size) resolve(file);
      else reject(new Error("The camera stopped before the end."));
    };
    recorder.start();
  });
}

export const isFilm = ({ type, name }: File) => type.startsWith("video/") || /\.(mp4|m4v|mov|webm|mkv)$/i.test(name);
