// What every part of the page uses. Text only ever enters the page as `textContent` or `value`.

const PATIENCE = 28000; // milliseconds

export const $ = (selector, within = document) => within.querySelector(selector);

export const copyOf = (template) => $(template).content.firstElementChild.cloneNode(true);

export const percent = (share) => `${Math.round(100 * share)}%`;

export const plural = (count, one, many) => `${count} ${count === 1 ? one : many}`;

export const announce = (name) => document.dispatchEvent(new Event(name));

export const on = (name, listener) => document.addEventListener(name, listener);

/** Run one of the node's commands, and return its result or throw its refusal. */
export async function call(command, fields = {}, patience = PATIENCE) {
  let reply, text;
  try {
    reply = await fetch(`${location.origin}/api/${command}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(fields),
      signal: AbortSignal.timeout(patience),
    });
    text = await reply.text();
  } catch {
    throw Object.assign(new Error("the robot does not answer"), { unreachable: true });
  }
  if (!reply.ok) throw new Error(text);
  return JSON.parse(text);
}

/** Do `work` again and again, `pause` milliseconds apart, while the page can be seen. */
export async function repeat(pause, work, fail) {
  for (;;) {
    await new Promise(requestAnimationFrame); // none comes in a hidden tab
    const wait = await work().then(() => pause, (error) => (fail(error), 300));
    await new Promise((resume) => setTimeout(resume, wait));
  }
}

export async function decode(url) {
  const image = new Image();
  image.src = url;
  await image.decode();
  return image;
}

/** Draw a taught view's object in the middle of a square canvas. */
export async function paint(canvas, { picture, box }) {
  const image = await decode(picture);
  const scale = canvas.width / Math.max(box[2], box[3]);
  const [width, height] = [box[2] * scale, box[3] * scale];
  const centred = [(canvas.width - width) / 2, (canvas.height - height) / 2, width, height];
  clear(canvas).drawImage(image, ...box, ...centred);
  return canvas;
}

export function clear(canvas) {
  const pen = canvas.getContext("2d");
  pen.clearRect(0, 0, canvas.width, canvas.height);
  return pen;
}
