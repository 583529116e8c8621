// Streamlit runs this from a blob, where only an absolute address can be imported.
export default async function (component) {
  const host = await import(new URL("player/host.js", document.baseURI).href);
  await host.connect(component);
}
