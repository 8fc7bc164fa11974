import { QUESTION_CHARACTERS } from "../../agent/contract/chat.ts";
import { element } from "./dom.ts";

const COUNT_FROM = QUESTION_CHARACTERS * 0.8;

/** The field that the visitor writes in. It never cuts a text: it says how much too long it is. */
export class Composer {
  readonly field: HTMLTextAreaElement = element("question");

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
      if (text && text.length <= QUESTION_CHARACTERS && send(text)) this.text = "";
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

  #measure(): void {
    const { field } = this;
    const { length } = this.text;
    const excess = length - QUESTION_CHARACTERS;
    const count = length < COUNT_FROM ? "" : `${length} of ${QUESTION_CHARACTERS} characters`;
    element("limit").textContent = excess > 0 ? `${count}. Please shorten it by ${excess} to send it.` : count;
    field.ariaInvalid = `${excess > 0}`;
    field.style.height = "";
    if (field.value) field.style.height = `${field.scrollHeight}px`;
  }
}
