// A press changes the page: the next card slides up, or Confirm takes the button's place. So the second half of a double
// click, or a key that is held, would press something that nobody chose. Here it presses nothing, on any page.

/** The usual longest gap in a double click. */
const settleTime = 500;

function ignore(event: Event) {
  event.preventDefault();
  event.stopPropagation();
}

const guardedButton = ({ target }: Event) => (target as Element).closest("button:not(.repeatable)");

export function guardPresses() {
  const page = document.documentElement.classList;
  let last: Element | null = null;
  let timer: number | undefined;

  const onClick = (event: MouseEvent) => {
    const button = guardedButton(event);
    const byKeyAgain = event.detail === 0 && button === last && button === document.activeElement;
    // The system counts a slower double click by the person's own setting.
    if (button && (event.detail > 1 || byKeyAgain)) {
      ignore(event);
      return;
    }
    const pressed = (event.target as Element).closest("button, a, summary");
    if (!pressed) return;
    last = pressed;
    // While the page settles, its buttons let the pointer through.
    page.add("settling");
    clearTimeout(timer);
    timer = setTimeout(() => {
      page.remove("settling");
      last = null;
    }, settleTime);
  };

  addEventListener("click", onClick, true);
  addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && guardedButton(event) && ignore(event),
    true,
  );
}
