// What crewd does inside a page: outline it, and get its elements ready to be used. It runs once in each document, in a
// world that the page's own scripts cannot reach. A string that is thrown is shown to the model as it is.
self[Symbol.for("crewd")] ??= (() => {
  /** @typedef {{x: number, y: number, width?: number, height?: number}} Box */

  const words = (/** @type {string} */ list) => new Set(list.split(" "));
  const CONTROLS = words(
    "link button checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem textbox searchbox " +
      "combobox slider spinbutton file clickable",
  );
  const GROUPS = words("navigation main form dialog alertdialog alert status table menu listbox tablist tree");
  const TAG_ROLES = new Map(
    Object.entries({
      ...{ button: "button", summary: "button", select: "combobox", textarea: "textbox", img: "img", canvas: "canvas" },
      ...{ nav: "navigation", main: "main", form: "form", dialog: "dialog", table: "table", iframe: "iframe" },
      frame: "iframe",
    }),
  );
  const INPUT_ROLES = new Map(
    Object.entries({
      ...{ checkbox: "checkbox", radio: "radio", range: "slider", file: "file" },
      ...{ button: "button", submit: "button", reset: "button", image: "button" },
    }),
  );
  /** Inputs whose value is picked, and not typed. */
  const PICKED = words("date time datetime-local month week color range");
  const UNREAD = words("script style noscript template head title desc");
  const NESTED = "a[href], button, input, select, textarea, iframe, [role=button], [role=link], [role=treeitem]";
  const PATIENCE_MS = 3000;
  const MOST_OPTIONS = 25;

  /** @type {WeakMap<Element, string>} */
  const refs = new WeakMap();
  /** @type {Map<string, WeakRef<Element>>} */
  const elements = new Map();
  let next = 1;

  const tidy = (/** @type {string?} */ text) => (text ?? "").replace(/\s+/g, " ").trim();
  const quoted = (/** @type {string} */ text, most = 150) =>
    JSON.stringify(text.length > most ? `${text.slice(0, most)}…` : text);
  const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));
  /** A frame that is out of sight is not painted. */
  const painted = () => Promise.race([new Promise(requestAnimationFrame), pause(100)]);

  /** @param {Element} element */
  function refOf(element) {
    if (!refs.has(element)) {
      refs.set(element, `e${next}`);
      elements.set(`e${next++}`, new WeakRef(element));
    }
    return refs.get(element);
  }

  /** @param {string} ref Empty for the root. */
  function find(ref) {
    const element = ref ? elements.get(ref)?.deref() : document.documentElement;
    if (!element?.isConnected) throw `${ref} is not on the page now. Take a snapshot.`;
    return element;
  }

  /** @param {string} selector Empty for the whole page. */
  function select(selector) {
    const element = selector ? document.querySelector(selector) : (document.body ?? document.documentElement);
    if (!element && selector) throw "Nothing matches that `selector`.";
    return element;
  }

  /** What is drawn inside it, through shadow roots and slots. @param {Element} element */
  function childrenOf(element) {
    if (element.localName === "details" && !element.open) return element.querySelectorAll(":scope > summary");
    const assigned = element.localName === "slot" ? element.assignedNodes() : [];
    return assigned.length ? assigned : (element.shadowRoot ?? element).childNodes;
  }

  /** @param {Element} element */
  function roleOf(element) {
    const [given, tag] = [element.getAttribute("role")?.split(" ")[0], element.localName];
    if (CONTROLS.has(given) || GROUPS.has(given) || given === "heading" || given === "img") return given;
    if (tag === "input") return INPUT_ROLES.get(element.type) ?? "textbox";
    if (tag === "a" && element.hasAttribute("href")) return "link";
    if (/^h[1-6]$/.test(tag)) return "heading";
    if (element.isContentEditable === true && !element.parentElement?.isContentEditable) return "textbox";
    return TAG_ROLES.get(tag);
  }

  /** The words that it shows, with those of its pictures. @param {Node} node */
  function contentOf(node) {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches("script, style, select, textarea")) return "";
    const { display } = getComputedStyle(node);
    if (display === "none" && node.localName !== "title") return "";
    const text =
      node.getAttribute("aria-label") ?? node.getAttribute("alt") ?? Array.from(childrenOf(node), contentOf).join("");
    return display === "inline" ? text : ` ${text} `;
  }

  /** @param {Element} element @param {boolean} fromContent */
  function nameOf(element, fromContent) {
    const attribute = (/** @type {string} */ name) => tidy(element.getAttribute(name));
    const ids = attribute("aria-labelledby").split(" ").filter(Boolean);
    const isButton = element.localName === "input" && INPUT_ROLES.get(element.type) === "button";
    return (
      tidy(ids.map((id) => element.getRootNode().getElementById(id)?.textContent).join(" ")) ||
      attribute("aria-label") ||
      (element.matches("input, select, textarea") && tidy(Array.from(element.labels ?? [], contentOf).join(" "))) ||
      (fromContent && tidy(contentOf(element))) ||
      (isButton && (attribute("value") || element.type)) ||
      ["alt", "title", "placeholder", "name"].map(attribute).find(Boolean)
    );
  }

  const isDisabled = (/** @type {Element} */ element) => element.matches(":disabled, [aria-disabled=true]");
  const isChecked = (/** @type {Element} */ element) => element.matches(":checked, [aria-checked=true]");

  /** What follows an element's ref on its line. @param {Element} element @param {string} role */
  function stateOf(element, role) {
    const flags = Object.entries({
      checked: isChecked(element),
      disabled: isDisabled(element),
      selected: element.matches("[aria-selected=true], [aria-pressed=true]"),
      expanded: element.matches("[aria-expanded=true], details[open] > summary"),
      invalid: element.matches("[aria-invalid=true], :user-invalid"),
    }).flatMap(([flag, holds]) => (holds ? [` [${flag}]`] : []));
    if (element.localName === "input" && PICKED.has(element.type)) flags.push(` [${element.type}]`);
    if (element.matches("input:user-invalid")) flags.push(` (${element.validationMessage})`);
    return flags.join("") + valueOf(element, role);
  }

  /** @param {Element} element @param {string} role */
  function valueOf(element, role) {
    if (element instanceof HTMLAnchorElement) {
      const target = element.origin === location.origin ? element.href.slice(element.origin.length) : element.href;
      return target.length <= 80 && !target.startsWith("javascript:") ? ` ${target}` : "";
    }
    if (element.localName === "select") {
      const labels = (options) => Array.from(options, (option) => quoted(option.label, 60));
      const all = labels(Array.prototype.slice.call(element.options, 0, MOST_OPTIONS));
      if (element.length > MOST_OPTIONS) all.push(`${element.length - MOST_OPTIONS} more`);
      return `: ${labels(element.selectedOptions).join(", ")} of ${all.join(", ")}`;
    }
    if (role === "file") return Array.from(element.files, (file) => ` ${quoted(file.name)}`).join("");
    if (role === "checkbox" || role === "radio" || role === "button") return "";
    const value = element.isContentEditable ? element.innerText.trim() : element.value;
    if (!value || typeof value !== "string") return "";
    return element.type === "password" ? ": (filled in)" : `: ${quoted(value, 500)}`;
  }

  /** The lines of a page, in parts that each end where a frame's own belong. */
  class Outline {
    parts = [{ text: "" }];
    size = 0;
    /** Text that is not on a line yet. */
    run = "";

    /** @param {{limit: number, interactive: boolean, query: string, prefix?: string, depth?: number}} options */
    constructor({ limit, interactive, query, prefix = "", depth = 0 }) {
      Object.assign(this, { limit, interactive, query: tidy(query).toLowerCase(), prefix, depth });
    }

    /** @param {string} text @param {boolean} isControl */
    line(text, isControl = false) {
      if (this.interactive && !isControl) return;
      const found = text.toLowerCase().indexOf(this.query);
      if (found < 0) return;
      const from = this.query && !isControl ? Math.max(0, found - 150) : 0;
      const shown = text.slice(from, this.query ? found + 600 : this.limit).toWellFormed();
      const line = `${this.query || this.interactive ? "" : " ".repeat(this.depth)}${shown}\n`;
      this.parts.at(-1).text += line;
      this.size += line.length;
    }

    flush() {
      const text = tidy(this.run).replace(/^\| ?| ?\|$/g, "");
      if (text) this.line(text);
      this.run = "";
    }

    /** @param {Element} element @param {CSSStyleDeclaration} style */
    addChildren(element, style) {
      for (const child of childrenOf(element)) {
        if (this.size >= this.limit) return;
        if (child.nodeType === Node.ELEMENT_NODE) this.add(child, style.cursor);
        if (child.nodeType !== Node.TEXT_NODE || style.visibility !== "visible") continue;
        const [first, ...others] = style.whiteSpace.startsWith("pre") ? child.data.split("\n") : [child.data];
        // A label's words are on its control's line.
        if (element.localName !== "label" || !element.control?.checkVisibility()) this.run += first;
        for (const other of others) {
          if (this.size >= this.limit) return;
          this.flush();
          this.run = other;
        }
      }
    }

    /** @param {Element} element @param {string} [outerCursor] */
    add(element, outerCursor) {
      if (UNREAD.has(element.localName) || element.getAttribute("aria-hidden") === "true") return;
      const style = getComputedStyle(element);
      let role = roleOf(element);
      // Pages hide their file inputs, behind a button of their own.
      if (style.display === "none" && role !== "file") return;
      const invites =
        (style.cursor === "pointer" && outerCursor !== "pointer") || element.matches("[onclick], [draggable=true]");
      if (!role && invites && !element.control?.checkVisibility?.()) role = "clickable";
      if (role && (style.visibility === "visible" || role === "file")) return this.addWithRole(element, role, style);
      const isCell = style.display === "table-cell";
      const breaks = element.localName === "br" || !(isCell || /^(inline|contents)/.test(style.display));
      if (breaks) this.flush();
      this.addChildren(element, style);
      if (breaks) this.flush();
      else if (isCell) this.run += " | ";
      else if (style.display !== "inline") this.run += " ";
    }

    /** @param {Element} element @param {string} role @param {CSSStyleDeclaration} style */
    addWithRole(element, role, style) {
      const isField = element.matches("input, select, textarea") || role === "textbox";
      const isLong = role === "clickable" && element.textContent.length > 150;
      const opens = GROUPS.has(role) || (!isField && (isLong || element.querySelector(NESTED) !== null));
      const name = nameOf(element, !opens && !isField && role !== "iframe");
      const isControl = CONTROLS.has(role) || role === "iframe" || role === "canvas";
      if (role === "img" && !name) return;
      if (role === "iframe" && (element.clientWidth < 3 || element.clientHeight < 3)) return;
      this.flush();
      const ref = isControl ? ` [ref=${this.prefix}${refOf(element)}]${stateOf(element, role)}` : "";
      this.line(`${role}${name ? ` ${quoted(name)}` : ""}${ref}`, isControl);
      if (role === "iframe") {
        Object.assign(this.parts.at(-1), { frame: refOf(element), depth: this.depth + 1 });
        this.parts.push({ text: "" });
      } else if (opens) {
        this.depth++;
        this.addChildren(element, style);
        this.flush();
        this.depth--;
      }
    }
  }

  /** The innermost element at a point, through shadow roots. @param {Box} point */
  function elementAt({ x, y }) {
    let found = document.elementFromPoint(x, y);
    for (let inner; (inner = found?.shadowRoot?.elementFromPoint(x, y)) && inner !== found;) found = inner;
    return found;
  }

  /** Whether a pointer on `hit` works `element`. @param {Element} element @param {Node?} hit */
  function reaches(element, hit) {
    for (let node = hit; node; node = node.assignedSlot ?? node.parentNode ?? node.host) {
      if (node === element || node.control === element) return true;
    }
    return false;
  }

  const coveredBy = (/** @type {Element?} */ hit) =>
    hit ? `is covered by a <${hit.localName}> ${quoted(tidy(hit.textContent), 60)}` : "is outside the window";

  /** The point at which to use it, or why there is none. @param {Element} element @returns {Promise<Box | string>} */
  async function pointOf(element) {
    if (isDisabled(element)) return "is disabled";
    const before = JSON.stringify(element.getBoundingClientRect());
    await painted();
    if (before !== JSON.stringify(element.getBoundingClientRect())) return "keeps moving";
    let why = "is not visible";
    // A box that is drawn by its label is often out of sight itself.
    for (const rect of [element, ...(element.labels ?? [])].flatMap((one) => Array.from(one.getClientRects()))) {
      if (rect.width === 0 || rect.height === 0) continue;
      const middle = (from, to, edge) => (Math.max(from, 0) + Math.min(to, edge)) / 2;
      const point = { x: middle(rect.left, rect.right, innerWidth), y: middle(rect.top, rect.bottom, innerHeight) };
      const hit = elementAt(point);
      if (reaches(element, hit)) return point;
      why = coveredBy(hit);
    }
    return why;
  }

  /** @param {HTMLSelectElement} element @param {string[]} values */
  function choose(element, values) {
    const options = Array.from(element.options);
    const chosen = values.map((value) => {
      const option = options.find((one) => one.label === value) ?? options.find((one) => one.value === value);
      if (!option || option.disabled) throw `It has no option ${quoted(value)}.`;
      return option;
    });
    element.selectedIndex = -1;
    for (const option of chosen) option.selected = true;
  }

  return {
    find,
    about: () => ({ title: document.title.slice(0, 500).toWellFormed(), url: location.href.slice(0, 500) }),
    focus: (/** @type {string} */ ref) => find(ref).focus(),
    takesFiles: (/** @type {string} */ ref) => roleOf(find(ref)) === "file",
    shows: (/** @type {string} */ text) => tidy(select("")?.innerText).includes(tidy(text)),
    matches: (/** @type {string} */ selector) => document.querySelector(selector)?.checkVisibility() === true,

    /** @param {{selector: string, limit: number}} options */
    text({ selector, limit }) {
      const element = select(selector);
      return { text: (element?.innerText ?? element?.textContent ?? "").slice(0, limit).toWellFormed() };
    },

    /** @param {ConstructorParameters<typeof Outline>[0] & {selector: string, next: number}} options */
    outline(options) {
      next = Math.max(next, options.next);
      const [outline, root] = [new Outline(options), select(options.selector)];
      if (root) outline.add(root);
      outline.flush();
      return { parts: outline.parts, next };
    },

    /** Resolves once the document has not changed for a moment, or has kept on changing. */
    async rest() {
      let changed = true;
      const observer = new MutationObserver(() => (changed = true));
      observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
      for (let round = 0; changed && round < 10; round++) {
        changed = false;
        await pause(50);
      }
      observer.disconnect();
    },

    /** @param {string} ref */
    async aim(ref) {
      const deadline = performance.now() + PATIENCE_MS;
      for (let attempt = 0; ; attempt++) {
        // Each way of scrolling gets it out from under another kind of fixed bar.
        const block = ["nearest", "center", "end", "start"][attempt % 4];
        find(ref).scrollIntoView({ block, inline: "nearest", behavior: "instant" });
        const point = await pointOf(find(ref));
        if (typeof point !== "string") return point;
        if (performance.now() > deadline) throw `${ref} ${point}.`;
        await pause(50);
      }
    },

    /** @param {string} ref */
    box(ref) {
      find(ref).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
      return find(ref).getBoundingClientRect().toJSON();
    },

    /** Where a box inside the frame `ref` is in this one. @param {string} ref @param {Box} box */
    async outOfFrame(ref, box) {
      const frame = find(ref);
      // A frame in another process is scrolled to, and can be hit, only once that has been painted.
      for (let frames = 0; frames < 3; frames++) await painted();
      const [rect, style] = [frame.getBoundingClientRect(), getComputedStyle(frame)];
      const x = box.x + rect.x + frame.clientLeft + parseFloat(style.paddingLeft);
      const y = box.y + rect.y + frame.clientTop + parseFloat(style.paddingTop);
      if (!box.width && elementAt({ x, y }) !== frame) throw `Its frame ${coveredBy(elementAt({ x, y }))}.`;
      return { ...box, x, y };
    },

    /**
     * Gives a field its value, and says what is left for the pointer or the keyboard to do.
     * @param {string} ref @param {unknown} value @returns {{click?: boolean, type?: string}}
     */
    fill(ref, value) {
      const element = find(ref);
      const values = [value ?? ""].flat().map(String);
      if (isDisabled(element) || element.readOnly === true) throw `${ref} cannot be changed now.`;
      if (/checkbox|radio|switch/.test(roleOf(element) ?? ""))
        return { click: isChecked(element) === /^(false|off|no|0|)$/i.test(values[0]) };
      if (element.localName === "select") {
        choose(element, values);
      } else if (element.localName === "input" && PICKED.has(element.type)) {
        element.value = values[0];
        if (element.value !== values[0]) throw `${ref} is a ${element.type} field, and does not take that value.`;
      } else {
        const takesText = element.isContentEditable || element.matches("textarea, input:read-write");
        if (!takesText) throw `${ref} takes no text. Click it instead.`;
        element.focus();
        if (!element.matches(":focus-within")) throw `${ref} is hidden, or behind a dialog.`;
        if (element.isContentEditable) getSelection().selectAllChildren(element);
        else element.select();
        return { type: values[0] };
      }
      for (const type of ["input", "change"]) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
      return {};
    },
  };
})();
