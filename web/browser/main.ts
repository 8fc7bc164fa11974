import { Chat } from "./chat.ts";
import { element, hasKeyboard } from "./dom.ts";
import { startTerminal } from "./terminal.ts";

const OPEN = "#chat";
/** Empty once the system is retired, and on a static host. */
const doorman = document.body.dataset.doorman;
let chat: Chat | undefined;

function startChat(): void {
  if (doorman) chat ??= new Chat(doorman);
}

/** The label of the link that brought the visitor goes with them to our other pages. */
function carryLabel(): void {
  const from = new URLSearchParams(location.search).get("from");
  for (const link of from ? document.querySelectorAll<HTMLAnchorElement>("#home a") : []) {
    if (link.origin === location.origin && link.pathname.endsWith("/"))
      link.search = `${new URLSearchParams({ from: `${from}` })}`;
  }
}

/** The address says whether the chat is open, so that a reload keeps it and a phone's Back closes it. */
function followAddress(): () => void {
  let [wasOpen, opener, scrolled]: [boolean, Element | null, number] = [false, null, 0];
  const follow = (): void => {
    const open = location.hash === OPEN;
    if (open === wasOpen) return;
    wasOpen = open;
    // On a phone the chat takes the page's place. Beside it, the visitor may have read on.
    if (element("home").offsetHeight) scrolled = scrollY;
    document.body.classList.toggle("chatting", open);
    if (open) startChat();
    else requestAnimationFrame(() => scrollTo(0, scrolled));
    const first = doorman && hasKeyboard() ? "question" : "close";
    ((open ? element(first) : opener) as HTMLElement | null)?.focus({ preventScroll: true });
  };
  const close = (): void => {
    // Undoing our own step leaves no open chat behind for Back to find.
    const isOurs = history.state === OPEN;
    // A second click must not go back a second step.
    history.replaceState(null, "", isOurs ? OPEN : location.pathname + location.search);
    if (isOurs) history.back();
    follow();
  };
  addEventListener("popstate", follow);
  addEventListener("keydown", ({ key, isComposing, defaultPrevented, repeat }) => {
    if (key !== "Escape" || isComposing || defaultPrevented || repeat || !wasOpen) return;
    opener = element("command");
    close();
  });
  element("close").onclick = close;
  follow();
  return () => {
    opener = document.activeElement;
    if (!wasOpen) history.pushState(OPEN, "", OPEN);
    follow();
  };
}

function startHome(): void {
  carryLabel();
  let open = (): void => {};
  startTerminal(
    element("chat") &&
      ((draft) => {
        open();
        if (draft) chat?.draft(draft);
      }),
  );
  if (!element("chat")) return;
  open = followAddress();
  for (const button of document.querySelectorAll<HTMLElement>("[data-ask]")) {
    button.onclick = () => {
      open();
      if (button.dataset.ask) chat?.ask(button.dataset.ask);
    };
  }
}

if (element("home")) startHome();
else startChat();
