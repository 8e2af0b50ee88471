// Only the blocks that differ are replaced, so that pictures do not load again and the text stays where it is.
export function redraw(sheet, html) {
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
  const shown = new Map([...sheet.children].map((block) => [block.outerHTML, block]));
  const blocks = [...fresh.children].map((block) => {
    const same = shown.get(block.outerHTML);
    shown.delete(block.outerHTML);
    return same ?? block;
  });
  const staying = new Set(blocks);
  for (const block of [...sheet.children]) if (!staying.has(block)) block.remove();
  let next = sheet.firstElementChild;
  for (const block of blocks) {
    if (block === next) next = next.nextElementSibling;
    else sheet.insertBefore(block, next);
  }
}
