// Returns the document, with its layout, as one JSON string for core/page: a flat list of events.
//   [1, tag, attributes, box or null, flags]        an element opens (flags: 1 not drawn, 2 stands alone, 4 laid out as code)
//   [2, text, box, lines, font size, font weight]   text that is drawn
//   "text"                                          other text
//   0                                               the open element closes
// A box is [left, top, width, height]. Run it in an isolated world, where the page cannot have changed built-ins.
() => {
  // A form's controls can shadow its properties, so these are read through the prototypes.
  const getter = (type, name) => {
    const get = Object.getOwnPropertyDescriptor(type.prototype, name).get;
    return (node) => get.call(node);
  };
  const nodeType = getter(Node, "nodeType");
  const firstChild = getter(Node, "firstChild");
  const nextSibling = getter(Node, "nextSibling");
  const localName = getter(Element, "localName");
  const shadowRoot = getter(Element, "shadowRoot");
  const { getAttribute, getAttributeNames, getBoundingClientRect, checkVisibility } = Element.prototype;

  const WITHOUT_TEXT = new Set(["style", "svg", "noscript", "template", "select", "iframe", "canvas", "video", "audio"]);
  const UNUSED_ATTRIBUTES = new Set(["style", "sizes", "d"]);
  const PREFORMATTED = new Set(["pre", "pre-wrap", "break-spaces"]);
  const LONGEST_ATTRIBUTE = 2000; // but for `content`, which may hold an abstract
  const { scrollX, scrollY } = window;
  const range = new Range();
  const events = [];

  const boxOf = (rect) => [rect.left + scrollX, rect.top + scrollY, rect.width, rect.height].map(Math.round);

  const childrenOf = (element) => {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    if (assigned.length) return assigned;
    const children = [];
    for (let child = firstChild(shadowRoot(element) ?? element); child; child = nextSibling(child)) children.push(child);
    return children;
  };

  const addText = (node, parent) => {
    const text = node.data.toWellFormed();
    if (parent.drawn && text.trim()) {
      range.selectNodeContents(node);
      const rects = range.getClientRects();
      if (rects.length) {
        let lines = 0;
        let top = -Infinity;
        for (const rect of rects) if (rect.top > top + 2) [lines, top] = [lines + 1, rect.top];
        parent.font ??= [parseFloat(parent.style.fontSize), parseInt(parent.style.fontWeight)];
        events.push([2, text, boxOf(lines > 1 ? range.getBoundingClientRect() : rects[0]), lines, ...parent.font]);
        return;
      }
    }
    if (text) events.push(text.trim() || parent.keepsSpace ? text : " ");
  };

  const open = (element, parent) => {
    const tag = localName(element);
    const attributes = Object.create(null);
    for (const name of getAttributeNames.call(element)) {
      const value = UNUSED_ATTRIBUTES.has(name) ? null : getAttribute.call(element, name);
      if (value !== null && (value.length <= LONGEST_ATTRIBUTE || name === "content")) {
        attributes[name] = value.toWellFormed();
      }
    }
    const style = parent.drawn ? getComputedStyle(element) : null;
    const display = style?.display ?? "none";
    const drawn = display === "contents" || (display !== "none" && checkVisibility.call(element));
    const box = drawn && display !== "contents" ? boxOf(getBoundingClientRect.call(element)) : null;
    // Scripts often hide the whole page until they have run; that says nothing about its parts.
    const tiny = box !== null && box[2] <= 1 && box[3] <= 1 && display !== "inline" && style.overflow !== "visible";
    const unseen = !drawn || tiny || (style.visibility !== "visible" && !parent.veiled && tag !== "html" && tag !== "body");
    // Floated and positioned elements are blocks to CSS, but a drop cap is no paragraph.
    const standsAlone =
      drawn && /^(block|flex|grid|list-item|table$|flow-root)/.test(display) && style.float === "none" &&
      !/absolute|fixed/.test(style.position) && !/inline/.test(parent.display) && tag !== "img" && tag !== "br";
    const preformatted = drawn && PREFORMATTED.has(style.whiteSpace);
    // Pasted prose often has pre-wrap too.
    const codeLike = preformatted && (style.whiteSpace === "pre" || /mono|courier|consolas/i.test(style.fontFamily));
    const flags = (unseen ? 1 : 0) | (standsAlone ? 2 : 0) | (codeLike ? 4 : 0);
    events.push([1, tag, attributes, unseen ? null : box, flags]);
    const inPre = parent.inPre || tag === "pre";
    return {
      style,
      display,
      drawn: !unseen,
      veiled: !unseen && style.visibility !== "visible",
      inPre,
      keepsSpace: inPre || preformatted,
      children: WITHOUT_TEXT.has(tag) ? [] : childrenOf(element),
      next: 0,
    };
  };

  // A stack of our own, since a page can be nested deeper than the call stack.
  const root = getter(Document, "documentElement")(document);
  const stack = root ? [open(root, { drawn: true, display: "block" })] : [];
  while (stack.length) {
    const parent = stack.at(-1);
    const child = parent.children[parent.next++];
    if (!child) {
      events.push(0);
      stack.pop();
    } else if (nodeType(child) === Node.ELEMENT_NODE) stack.push(open(child, parent));
    else if (nodeType(child) === Node.TEXT_NODE) addText(child, parent);
  }
  return JSON.stringify(events);
}
