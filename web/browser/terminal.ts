import { Chat } from "./chat.ts";
import { element, print } from "./screen.ts";

const doorman = document.body.dataset.doorman;
const input = element<HTMLInputElement>("line");
let chat: Chat | undefined;

function openChat(nick: string): void {
  chat ??= new Chat(nick);
  document.body.className = "chatting";
  input.placeholder = "Ask a question";
  input.ariaLabel = "Question";
  input.focus();
}

function run(command: string, nick: string): boolean {
  if (command.toLowerCase() === "irc") {
    openChat(nick);
  } else {
    print(command, "visitor");
    print("Type irc to talk to the doorman.", "note");
  }
  return true;
}

if (doorman) {
  element("irc").onclick = () => openChat(doorman);
  element("prompt").hidden = false;
  element("prompt").onsubmit = (event) => {
    event.preventDefault();
    const text = input.value.trim();
    if (text && (chat ? chat.ask(text) : run(text, doorman))) input.value = "";
  };
  input.focus({ preventScroll: true });
}
