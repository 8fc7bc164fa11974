import { JOB_CHARACTERS, QUESTION_CHARACTERS } from "../../agent/protocol/chat.ts";
import { element } from "./dom.ts";

/** The field that the visitor writes in. It never cuts a text: it says how much too long it is. */
export class Composer {
  readonly field: HTMLTextAreaElement = element("question");
  /** Whether what is too long for a question can go as a job advertisement. */
  takesJobs = true;

  /** `send` gives false if it could not, and the text then stays. */
  constructor(send: (text: string) => boolean) {
    const form = element<HTMLFormElement>("composer");
    this.field.oninput = () => this.#measure();
    this.field.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    };
    form.onsubmit = (event) => {
      event.preventDefault();
      const { text } = this;
      if (text && text.length <= this.#limit && send(text)) this.text = "";
    };
  }

  /** With no control character but the line break. */
  get text(): string {
    return this.field.value.replace(/(?!\n)\p{Cc}/gu, " ").trim();
  }

  set text(text: string) {
    this.field.value = text;
    this.#measure();
  }

  get #limit(): number {
    return this.takesJobs && this.text.length > QUESTION_CHARACTERS ? JOB_CHARACTERS : QUESTION_CHARACTERS;
  }

  #measure(): void {
    const { field } = this;
    const { length } = this.text;
    const excess = length - this.#limit;
    const count = length < QUESTION_CHARACTERS * 0.8 ? "" : `${length} of ${this.#limit} characters`;
    const asJob = this.#limit === JOB_CHARACTERS ? ". It will be read as a job advertisement." : "";
    element("limit").textContent = excess > 0 ? `${count}. Please shorten it by ${excess} to send it.` : count + asJob;
    field.ariaInvalid = `${excess > 0}`;
    field.style.height = "";
    if (field.value) field.style.height = `${field.scrollHeight}px`;
  }
}
