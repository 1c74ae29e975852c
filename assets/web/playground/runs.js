// The stored runs. A choice is {start, menu, rate}: three indices.

export const stored = JSON.parse(document.getElementById("data").textContent);
export const { menus } = stored;

function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), byte => byte.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

const byStart = await Promise.all(stored.starts.map(unpacked));
const ownMenu = menus.findIndex(menu => menu.name === stored.own);

/** Where each start lies on the landscape. */
export const places = byStart.map(runs => runs[0].points[0]);
export const lectureChoice = { start: 0, menu: ownMenu, rate: menus[ownMenu].usual };

export function runOf({ start, menu, rate }) {
  return byStart[start][menus.slice(0, menu).reduce((count, each) => count + each.rates.length, rate)];
}

/** The rate stays where the other optimiser offers it and means the same by it. */
export function withMenu(choice, menu) {
  const [from, to] = [menus[choice.menu], menus[menu]];
  const same = from.adaptive || to.adaptive ? -1 : to.rates.indexOf(from.rates[choice.rate]);
  return { ...choice, menu, rate: same < 0 ? to.usual : same };
}

export function addressOf({ start, menu, rate }) {
  return `#${new URLSearchParams({ start: start + 1, optimizer: menus[menu].name, lr: menus[menu].rates[rate] })}`;
}

/** What is not on offer falls back on the lecture's own. */
export function choiceAt(hash) {
  const asked = new URLSearchParams(hash.slice(1));
  const known = (index, fallback) => (index < 0 ? fallback : index);
  const menu = known(menus.findIndex(each => each.name === asked.get("optimizer")), ownMenu);
  return {
    start: known(places.findIndex((_, index) => index + 1 === Number(asked.get("start"))), 0),
    menu,
    rate: known(menus[menu].rates.indexOf(Number(asked.get("lr"))), menus[menu].usual),
  };
}
