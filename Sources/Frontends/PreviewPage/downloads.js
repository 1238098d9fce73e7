// The buttons that have flipd make a file, and the browser save it.

import { byId, element, sleep } from "./dom.js";
import { remarksOf, warnings } from "./remarks.js";
import { ask, Refusal } from "./server.js";

const POLLING_SECONDS = 0.1;

export class Downloads {
  constructor() {
    this.buttons = document.querySelectorAll("[data-format]");
    this.stem = "";
    /** The route of the file that is being made. */
    this.route = null;
    for (const button of this.buttons) button.addEventListener("click", () => this.download(button));
    byId("cancel").addEventListener("click", () => ask("DELETE", this.route).catch(() => null));
  }

  update({ name, scene, form, choice, mistakes }) {
    this.stem = name.replace(/\.\w+$/, "") + (form.rowCount ? `-${choice.row}` : "");
    // With mistakes, the scene is an earlier one, perhaps of another row.
    for (const button of this.buttons) button.disabled = !scene || mistakes.length > 0;
  }

  async download(button) {
    const { format } = button.dataset;
    const name = `${this.stem}.${format}`;
    // One file is made at a time, and another that is asked for meanwhile comes next.
    while (this.route) await sleep(POLLING_SECONDS);
    this.route = `downloads/${format}`;
    warnings.set("download", []);
    try {
      const status = await this.make(button.textContent);
      if (status.error) throw new Refusal(status.error);
      if (status.state === "done") element("a", { href: `${this.route}/file`, download: name }).click();
      warnings.set("download", status.warnings.map(detail => ({ place: name, detail })));
    } catch (error) {
      warnings.set("download", remarksOf(error.problem || { detail: error.message }, `${name} was not made`));
    }
    this.route = null;
    if (document.activeElement === byId("cancel")) button.focus();
    this.showProgress(null);
  }

  /** Returns the status at the end. */
  async make(label) {
    this.showProgress(label, 0);
    let status = await ask("POST", this.route);
    while (["queued", "running"].includes(status.state)) {
      this.showProgress(label, status.framesDone / status.frameCount);
      await sleep(POLLING_SECONDS);
      status = await ask("GET", this.route);
    }
    return status;
  }

  showProgress(label, share = 0) {
    Object.assign(byId("progress"), { hidden: !label, value: share });
    byId("cancel").hidden = !label;
    byId("download-label").textContent = label ? `${label} ${Math.floor(share * 100)}%` : "Download";
  }
}
