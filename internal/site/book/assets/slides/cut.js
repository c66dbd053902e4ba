// Cuts a block that is too tall for a slide: between the rows of a table, the
// items of a list, the lines of a listing or the words of a paragraph.
/* exported cutBlock */
"use strict";

const cutBlock = (() => {
  const box = (node) => node.getBoundingClientRect();
  const whole = "tr, thead, summary, img, svg, video, iframe, .math, .board, h1, h2, h3, h4, details:not([open])";

  function before(node) {
    const place = new Range();
    place.setStartBefore(node);
    return place;
  }

  /** Finds the start of the first line of text that ends below limit, unless it is the first of all. */
  function inText(element, limit) {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_ALL, (node) => (
      node.parentElement.closest(".math") ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT
    ));
    const place = new Range();
    const isBelow = (node, start, end) => {
      place.setStart(node, start);
      place.setEnd(node, end);
      return box(place).bottom > limit;
    };
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node.matches?.(".math, img") && box(node).bottom > limit) {
        place.selectNode(node);
      } else if (node instanceof Text && isBelow(node, 0, node.length)) {
        let low = 0, high = node.length - 1;
        while (low < high) {
          const middle = (low + high) >> 1;
          if (isBelow(node, 0, middle + 1)) high = middle;
          else low = middle + 1;
        }
        isBelow(node, low, low + 1);
      } else {
        continue;
      }
      return box(place).top > box(element).top + 30 ? place : null;
    }
    return null;
  }

  /** Finds where to cut. A child that is less tall than small goes over whole. */
  function find(element, limit, small) {
    if (element.matches(whole)) return null;
    if (element.matches("pre, p") || [...element.childNodes].some((node) => node instanceof Text && node.data.trim())) {
      return inText(element, limit);
    }
    const children = [...element.children].filter((child) => box(child).height > 0 && !child.matches("summary, thead, .actions"));
    const child = children.find((c) => box(c).bottom > limit);
    if (!child) return null;
    if (child === children[0]) return find(child, limit, small);
    return box(child).height > small && find(child, limit, small) || before(child);
  }

  /** Takes off a block what lies below limit, and returns that as a block of its own, or null. */
  return (block, limit, small) => {
    const tail = find(block, limit, small);
    if (!tail) return null;
    const cutThrough = [];
    for (let node = tail.startContainer; node !== block.parentNode; node = node.parentNode) {
      if (node instanceof Element) cutThrough.unshift(node);
    }
    tail.setEnd(block, block.childNodes.length);
    const rest = block.cloneNode(false);
    rest.append(tail.extractContents());
    let copy = rest;
    for (const original of cutThrough) {
      const next = copy.firstElementChild;
      copy.removeAttribute("id");
      copy.removeAttribute("data-cell");
      copy.classList.add("rest");
      if (original.tHead) copy.prepend(original.tHead.cloneNode(true));
      if (original.matches("details")) copy.prepend(original.querySelector("summary")?.cloneNode(true) ?? "");
      if (original.matches("ol")) copy.start = original.start + original.children.length - Number(cutThrough.includes(original.lastElementChild));
      copy = next;
    }
    return rest;
  };
})();
