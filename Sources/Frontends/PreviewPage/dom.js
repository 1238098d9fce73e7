// Small helpers for the page's parts.

export const byId = id => document.getElementById(id);

/** A new element. Strings among its children are text, and never markup. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const rounded = (value, digits) => Number(value.toFixed(digits));

/** JSON as people write it. */
export function oneLine(value) {
  if (Array.isArray(value)) return `[${value.map(oneLine).join(", ")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}: ${oneLine(inner)}`).join(", ")}}`;
}

/** Puts an element's text on the clipboard, and says how that went. */
export async function copyText(holder) {
  try {
    await navigator.clipboard.writeText(holder.textContent);
    return "Copied.";
  } catch (error) {
    getSelection().selectAllChildren(holder);
    return "The browser keeps the page from the clipboard. The text is selected, so press Ctrl-C.";
  }
}

/** The page's clock, in seconds. */
export const now = () => performance.now() / 1000;
export const sleep = seconds => new Promise(resolve => setTimeout(resolve, seconds * 1000));
/** Waits for the screen's next refresh, and so for as long as the page is hidden. */
export const nextPaint = () => new Promise(resolve => requestAnimationFrame(resolve));

/** Work that runs once at a time. All calls that come meanwhile make it run once more. */
export class Chore {
  constructor(work) {
    this.work = work;
    this.isRunning = false;
    this.isWanted = false;
  }

  async ask() {
    this.isWanted = true;
    if (this.isRunning) return;
    this.isRunning = true;
    try {
      while (this.isWanted) {
        this.isWanted = false;
        await this.work();
      }
    } finally {
      this.isRunning = false;
    }
  }
}
