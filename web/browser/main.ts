import { Chat } from "./chat.ts";
import { element, hasKeyboard } from "./dom.ts";
import { startTerminal } from "./terminal.ts";

const OPEN = "#chat";
/** Empty once the system is retired. */
const doorman = document.body.dataset.doorman;
let chat: Chat | undefined;

function startChat(): void {
  if (doorman) chat ??= new Chat(doorman);
}

/** The address says whether the chat is open, so that a reload keeps it and a phone's Back closes it. */
function startHome(): void {
  let opener: Element | null = null;
  const follow = (): void => {
    const open = location.hash === OPEN;
    document.body.classList.toggle("chatting", open);
    if (open) startChat();
    const first = doorman && hasKeyboard() ? "question" : "close";
    ((open ? element(first) : opener) as HTMLElement | null)?.focus({ preventScroll: true });
  };
  const go = (hash: string): void => {
    if (location.hash !== hash) history.pushState(null, "", location.pathname + hash);
    follow();
  };
  const open = (draft?: string): void => {
    opener = document.activeElement;
    go(OPEN);
    if (draft) chat?.draft(draft);
  };
  startTerminal(open);
  addEventListener("popstate", follow);
  element("ask")?.addEventListener("click", () => open());
  element("close").onclick = () => go("");
  element("chat").onkeydown = ({ key, isComposing }) => void (key === "Escape" && !isComposing && go(""));
  follow();
}

if (element("home")) startHome();
else startChat();
