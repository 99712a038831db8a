// Helpers that run inside a drawn page. They all see into open shadow roots.
(() => {
  const all = (root = document) =>
    [...root.querySelectorAll('*')].flatMap(each => each.shadowRoot ? [each, ...all(each.shadowRoot)] : [each]);

  const size = () => {
    const elements = all();
    const roots = [document.documentElement, ...elements.map(each => each.shadowRoot).filter(Boolean)];
    return [elements.length, roots.reduce((sum, root) => sum + root.textContent.length, 0)];
  };

  const scroll = () => {
    for (const box of all().filter(each => each.matches('main, section, div, ul')))
      if (box.scrollHeight > box.clientHeight + 200 && box.clientHeight > 200) box.scrollTop = box.scrollHeight;
    window.scrollTo(0, document.documentElement.scrollHeight);
  };

  // The last such control on the page: earlier ones unfold descriptions and filters. Real links are left to the crawl.
  const pressMore = words => {
    const control = all()
      .filter(each => each.matches('button, [role=button], a:not([href]), a[href^="#"], a[href^=javascript]'))
      .filter(each => each.checkVisibility() && !each.disabled && !each.closest('nav, header, footer, aside'))
      .findLast(each => new RegExp(words, 'i').test(each.innerText.trim()));
    control?.click();
    return Boolean(control);
  };

  // The tree as it is shown: a shadow root in place of its host's children, and each slot filled.
  const flattened = (node, inert) => {
    const copy = inert.importNode(node, false);
    const slotted = node.assignedNodes?.() ?? [];
    for (const child of slotted.length ? slotted : (node.shadowRoot ?? node).childNodes)
      // A shadow root's style sheet would apply to the whole page once it is copied there.
      if (!(child.localName === 'style' && child.getRootNode() !== document)) copy.append(flattened(child, inert));
    return copy;
  };

  const htmlWithShadows = () => all().some(each => each.shadowRoot)
    ? '<!DOCTYPE html>' + flattened(document.documentElement, document.implementation.createHTMLDocument()).outerHTML
    : null;

  return {size, scroll, pressMore, htmlWithShadows};
})()
