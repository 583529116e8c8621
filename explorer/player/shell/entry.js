// Streamlit runs this from a blob, where only absolute addresses can be imported.
// server/component.py adds FILES.
/** @param {string} name */
const address = (name) => new URL(`player/${name}`, document.baseURI).href;

/** @param {string} name */
function fetchAhead(name) {
  const rel = name.endsWith(".css") ? "stylesheet" : "modulepreload";
  return new Promise((onload, onerror) =>
    document.head.append(
      Object.assign(document.createElement("link"), { rel, href: address(name), onload, onerror }),
    ),
  );
}

/** @type {Promise<{connect(component: object): void}> | null} */
let loaded = null;

/** @param {object} component */
export default async function (component) {
  // All at once: left to the imports, the modules would arrive a level at a time.
  loaded ??= Promise.all(FILES.map(fetchAhead)).then(() => import(address("shell/streamlit.js")));
  (await loaded).connect(component);
}
