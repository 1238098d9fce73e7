// A template's parameters, and the table's rows.

import { byId, Chore, clamp, element } from "./dom.js";

const HEX_COLOUR = /^#[0-9a-f]{6}$/i;

export class Form {
  /** `send` takes `{row, typed}` to flipd. */
  constructor(send) {
    this.row = 1;
    this.rowCount = 0;
    /** The texts that have been changed, by their fields' names. */
    this.typed = new Map();
    this.fields = [];
    /** One for each field. They are made again only when `shape` changes, so that typing is not disturbed. */
    this.controls = [];
    this.shape = "";
    this.sending = new Chore(() => send({ row: this.row, typed: Object.fromEntries(this.typed) }));

    byId("fields").addEventListener("submit", event => event.preventDefault());
    byId("reset").addEventListener("click", () => {
      this.typed.clear();
      this.changed();
    });
    byId("previous-row").addEventListener("click", () => this.goTo(this.row - 1));
    byId("next-row").addEventListener("click", () => this.goTo(this.row + 1));
    byId("row").addEventListener("input", ({ target }) => {
      if (target.value && target.validity.valid) this.goTo(target.valueAsNumber);
    });
    byId("row").addEventListener("blur", () => this.show());
  }

  update({ form, choice }) {
    this.fields = form.fields;
    this.rowCount = form.rowCount || 0;
    // What is on its way to flipd is newer than what comes from there.
    if (!this.sending.isRunning) {
      this.row = choice.row;
      this.typed = new Map(Object.entries(choice.typed));
    }
    const shape = JSON.stringify(this.fields.map(field => [field.name, field.description, kindOf(field)]));
    if (shape !== this.shape) {
      this.shape = shape;
      this.controls = this.fields.map((field, index) => new Control(field, index, text => this.type(field.name, text)));
      byId("fields").replaceChildren(...this.controls.map(control => control.block));
    }
    this.show();
  }

  type(name, text) {
    this.typed.set(name, text);
    this.changed();
  }

  /** What was typed over a column's value is for that row alone. */
  goTo(wanted) {
    const row = clamp(wanted, 1, this.rowCount);
    if (row === this.row) return;
    this.row = row;
    for (const field of this.fields) if (field.isColumn) this.typed.delete(field.name);
    this.changed();
  }

  changed() {
    this.show();
    this.sending.ask();
  }

  show() {
    byId("parameters").hidden = this.fields.length === 0;
    byId("reset").disabled = this.typed.size === 0;
    this.fields.forEach((field, index) => this.controls[index].show(field, this.typed.get(field.name)));
    byId("rows").hidden = this.rowCount === 0;
    byId("row").max = this.rowCount;
    if (byId("row").valueAsNumber !== this.row) byId("row").value = this.row;
    byId("row-count").textContent = `of ${this.rowCount}`;
  }
}

function kindOf({ choices, untyped }) {
  if (choices.length > 0) return "select";
  return untyped.includes("\n") || untyped.startsWith("[") ? "textarea" : "input";
}

/** One field, with a colour picker while it holds a colour. */
class Control {
  constructor(field, index, onType) {
    const id = `field-${index}`;
    this.input = element(kindOf(field), { id, name: field.name, className: "value", spellcheck: false });
    if (kindOf(field) === "input") this.input.type = "text";
    this.picker = element("input", { type: "color" });
    this.picker.setAttribute("aria-label", "Pick it");
    for (const input of [this.input, this.picker]) {
      for (const type of ["input", "change"]) input.addEventListener(type, () => onType(input.value));
    }
    const description = field.description && element("p", { id: `${id}-about`, className: "quiet" }, field.description);
    if (description) this.input.setAttribute("aria-describedby", description.id);
    const line = element("div", { className: "line" }, this.input, this.picker);
    const label = element("label", { htmlFor: id }, field.name);
    this.block = element("div", { className: "field" }, label, line, description);
  }

  show(field, typed) {
    const text = typed === undefined ? field.untyped : typed;
    if (kindOf(field) === "select") this.offer([...field.choices, field.untyped, text]);
    else this.input.placeholder = field.standard || (field.isRequired ? "needs a value" : "");
    if (this.input.value !== text) this.input.value = text;
    this.input.classList.toggle("typed", typed !== undefined);
    this.picker.hidden = !HEX_COLOUR.test(text);
    if (!this.picker.hidden) this.picker.value = text;
  }

  offer(choices) {
    const values = [...new Set(choices)];
    if (JSON.stringify(values) === JSON.stringify([...this.input.options].map(option => option.value))) return;
    this.input.replaceChildren(...values.map(value => new Option(value || "—", value)));
  }
}
