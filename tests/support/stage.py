"""Looking at what the player has drawn."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

#: Counts the WebGL objects alive in a page, as `gpuObjects`, and its draw calls, as `drawCalls`.
COUNT_GPU_USE = """
Object.assign(window, { gpuObjects: 0, drawCalls: 0 });
const gl = WebGL2RenderingContext.prototype;
const count = (method, counter, change) => {
  const original = gl[method];
  gl[method] = function (...values) {
    window[counter] += change;
    return original.apply(this, values);
  };
};
for (const kind of ["Buffer", "Texture", "Framebuffer", "Renderbuffer", "Program", "Shader", "VertexArray"]) {
  count(`create${kind}`, "gpuObjects", 1);
  count(`delete${kind}`, "gpuObjects", -1);
}
count("drawElements", "drawCalls", 1);
"""


def drawn_time(page):
    """The moment of the dance in the last frame drawn, once there is one."""
    return float(page.locator(".stage-view[data-time]").first.get_attribute("data-time"))


def expect_moment(page, seconds):
    expect(page.locator(".stage-view").first).to_have_attribute("data-time", f"{seconds:.3f}")


def settle(page):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def picture(page):
    """The stage's pixels, (height, width, 3), without the words and the focus ring laid over it."""
    drawn_time(page)
    settle(page)
    box = page.locator(".stage-view").first.bounding_box()
    side = box["height"] - 8
    clip = {"x": box["x"] + (box["width"] - side) / 2, "y": box["y"] + 4, "width": side, "height": side}
    return np.asarray(Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("RGB"), int)


def ivory(pixels):
    """Where the first dancer is."""
    return (pixels[..., 2] > 110) & (pixels[..., 0] > pixels[..., 1])
