import { NAME_CHARACTERS, TEXT_CHARACTERS, type Values, type View } from "../../agent/protocol/form.ts";
import { button, make } from "./dom.ts";

const MINUTE = 60_000;

/** The sign in a name such as Etc/GMT-8 is the wrong way round. */
function zoneLabel(zone: string): string {
  return zone.replace(/^Etc\/GMT([+-])/, (_, sign) => `UTC${sign === "+" ? "-" : "+"}`).replaceAll("_", " ");
}

/** The fields of a call or a message. The button under them sends exactly what they show. */
export class Fields {
  readonly element: HTMLFormElement;
  readonly view: View;
  /** What the doorman knows the fields to hold. */
  #known: Values;
  #day: number | undefined;
  #days = make("div", { className: "days", role: "group", ariaLabel: "Day" });
  #times = make("div", { className: "times", role: "group", ariaLabel: "Time" });
  #chosen = make("p", { className: "chosen", role: "status" });

  /** `edits` are the visitor's own, of which the doorman has not heard. */
  constructor(view: View, edits: Partial<Values>, send: (label: string) => void, cancel: () => void) {
    this.#known = view.values;
    this.view = { ...view, values: { ...view.values, ...edits } };
    this.#day = view.near;
    const isCall = view.kind === "call";
    const text = this.#field(isCall ? "Topic" : "Message", "text", { required: !isCall, rows: isCall ? 2 : 4 });
    const details = [
      ...(isCall ? [] : [text]),
      this.#field("Name", "name", { required: true, autocomplete: "name" }),
      this.#field("Email", "email", { required: true, autocomplete: "email", inputMode: "email" }),
      ...(isCall ? [text] : []),
    ];
    const label = isCall ? "Request this call" : "Send the message";
    const confirm = make("button", { className: "primary" }, label);
    this.element = make(
      "form",
      { ariaLabel: isCall ? "Book a call" : "Leave a message" },
      ...(isCall ? [this.#zones(), this.#days, this.#times] : []),
      ...(view.onlyTime ? [] : details),
      ...(isCall ? [this.#chosen] : []),
      make("p", {}, view.terms),
      make("div", { className: "buttons" }, confirm, button("Cancel", cancel, "chip")),
    );
    this.element.onsubmit = (event) => {
      event.preventDefault();
      if (isCall && !this.view.values.start) this.#times.querySelector("button")?.focus();
      else send(label);
    };
    // Enter in a field would send what may not be in sight yet.
    this.element.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing || !(event.target instanceof HTMLInputElement)) return;
      event.preventDefault();
      confirm.focus();
    };
    if (isCall) this.#draw();
  }

  takeEdits(): Partial<Values> {
    const known = this.#known;
    this.#known = { ...this.view.values };
    return Object.fromEntries(
      Object.entries(this.#known).filter(([key, value]) => value !== known[key as keyof Values]),
    );
  }

  /** Not by `maxLength`, which cuts what is pasted without a word. */
  #field(label: string, name: "name" | "email" | "text", properties: object): HTMLElement {
    const limit = { name: NAME_CHARACTERS, email: 254, text: TEXT_CHARACTERS }[name];
    const field = make(name === "text" ? "textarea" : "input", {
      value: this.view.values[name],
      dir: "auto",
      ...properties,
    });
    field.oninput = () => {
      const { value } = field;
      this.view.values[name] = value;
      field.setCustomValidity(value.length > limit ? `Please shorten it by ${value.length - limit} characters.` : "");
    };
    const hint = `${field.required ? "" : "optional, "}up to ${limit.toLocaleString("en-US")} characters`;
    return make("label", {}, label, " ", name === "email" ? "" : make("small", {}, hint), field);
  }

  #zones(): HTMLElement {
    const { values } = this.view;
    const zones = [...new Set([values.zone, "UTC", ...Intl.supportedValuesOf("timeZone")])].sort();
    const select = make(
      "select",
      {},
      ...zones.map((zone) => new Option(zoneLabel(zone), zone, false, zone === values.zone)),
    );
    select.onchange = () => {
      values.zone = select.value;
      this.#day = Date.parse(values.start) / MINUTE || this.#day;
      this.#draw();
    };
    return make("label", {}, "Time zone", select);
  }

  #draw(): void {
    const { values, starts, minutes } = this.view;
    const format = (options: Intl.DateTimeFormatOptions): ((minute?: number) => string) => {
      const { format } = new Intl.DateTimeFormat([], { timeZone: values.zone, ...options });
      return (minute = starts[0] ?? 0) => format(minute * MINUTE);
    };
    const [dayOf, timeOf] = [
      format({ weekday: "short", day: "numeric", month: "short" }),
      format({ timeStyle: "short" }),
    ];
    const chosen = Date.parse(values.start) / MINUTE;
    const choice = (label: string, isPressed: boolean, row: HTMLElement, choose: () => void): HTMLElement => {
      const press = (): void => {
        choose();
        this.#draw();
        row.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
      };
      return Object.assign(button(label, press, "chip"), { ariaPressed: `${isPressed}` });
    };
    const [days, today] = [new Map(starts.map((start) => [dayOf(start), start])), dayOf(this.#day)];
    this.#days.replaceChildren(
      ...[...days].map(([day, start]) =>
        choice(day, day === today, this.#days, () => {
          this.#day = start;
          if (day !== today) values.start = "";
        }),
      ),
    );
    this.#times.replaceChildren(
      ...starts
        .filter((start) => dayOf(start) === today)
        .map((start) =>
          choice(timeOf(start), start === chosen, this.#times, () => {
            values.start = new Date(start * MINUTE).toISOString();
          }),
        ),
    );
    this.#chosen.textContent = chosen
      ? `${format({ dateStyle: "full" })(chosen)}, ${timeOf(chosen)} – ${timeOf(chosen + minutes)}, ${zoneLabel(values.zone)}`
      : "Choose a time above.";
    requestAnimationFrame(() => {
      const pressed = this.#days.querySelector<HTMLElement>("[aria-pressed=true]");
      this.#days.scrollLeft = (pressed?.offsetLeft ?? 0) - this.#days.clientWidth / 2;
    });
  }
}
