// A shared window or tab, as a stream of JPEG frames.

const MAX_PIXELS = 1920 * 1080;
const JPEG_QUALITY = 0.92;
const THUMBNAIL_SIDE = 192;
const PIXEL_NOISE = 12;
// The follower trusts only a picture that stays still, so frames go at full rate for this long after a change.
const SETTLING_MS = 800;
const FRAME_MS = 55;
const IDLE_FRAME_MS = 1000;

export const canShare = () => Boolean(navigator.mediaDevices?.getDisplayMedia);

/** Ask the player for a window or tab. A whole screen is not offered: it would show the coach's board too. */
export const askToShare = () =>
  navigator.mediaDevices.getDisplayMedia({
    video: { frameRate: 30 },
    selfBrowserSurface: "exclude",
    monitorTypeSurfaces: "exclude",
  });

export class Share {
  video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  #ticker = new Worker(new URL("ticker.js", import.meta.url));
  #canvas = document.createElement("canvas");
  #small = new OffscreenCanvas(THUMBNAIL_SIDE, THUMBNAIL_SIDE).getContext("2d", { willReadFrequently: true });
  #thumbnail;
  #frame;
  #changed = 0;
  #sent = 0;
  #busy = false;

  /** `onframe(dataUrl)` is awaited before the next frame. If it gives true, frames keep coming at full rate. */
  constructor(stream, onframe, onend) {
    this.video.srcObject = this.stream = stream;
    // With `autoplay`, it would pause whenever it is scrolled out of sight.
    this.video.onpause = this.video.onloadedmetadata = () => this.video.play().catch(() => {});
    stream.getVideoTracks()[0].onended = onend;
    this.#ticker.onmessage = async () => {
      if (this.#busy || !this.#isDue()) return;
      this.#busy = true;
      if (await onframe(this.#frame)) this.#changed = performance.now();
      this.#busy = false;
    };
  }

  stop() {
    this.#ticker.onmessage = null;
    this.#ticker.terminate();
    for (const track of this.stream.getTracks()) track.stop();
  }

  #isDue() {
    const now = performance.now();
    if (this.video.readyState < HTMLMediaElement.HAVE_CURRENT_DATA || now - this.#sent < FRAME_MS)
      return false;
    const isIdle = now - this.#sent >= IDLE_FRAME_MS;
    const hasChanged = this.#hasChanged();
    if (hasChanged) this.#changed = now;
    if (!isIdle && now - this.#changed > SETTLING_MS) return false;
    if (hasChanged || isIdle) this.#frame = this.#encoded();
    this.#sent = now;
    return true;
  }

  #hasChanged() {
    this.#small.drawImage(this.video, 0, 0, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
    const { data } = this.#small.getImageData(0, 0, THUMBNAIL_SIDE, THUMBNAIL_SIDE);
    const before = this.#thumbnail;
    if (before && data.every((value, index) => Math.abs(value - before[index]) <= PIXEL_NOISE)) return false;
    this.#thumbnail = data;
    return true;
  }

  #encoded() {
    const { videoWidth, videoHeight } = this.video;
    const scale = Math.min(1, Math.sqrt(MAX_PIXELS / (videoWidth * videoHeight)));
    const [width, height] = [videoWidth, videoHeight].map((side) => Math.round(side * scale));
    const context = Object.assign(this.#canvas, { width, height }).getContext("2d", {
      willReadFrequently: true,
    });
    context.drawImage(this.video, 0, 0, width, height);
    // Unlike `toBlob`, this does not wait for the page to be idle or in front.
    return this.#canvas.toDataURL("image/jpeg", JPEG_QUALITY);
  }
}
