// @ts-check
// Joins the stage to Streamlit. Streamlit calls connect() with every reply.
import { Channel } from "./channel.js";
import { h, setText } from "./dom.js";
import { LOGO } from "./navigation.js";
import { unpack } from "./payload.js";
import { Stage } from "./stage.js";

/** @type {Channel & {stage?: Stage, post?: (request: object) => void}} */
const channel = new Channel();
const stage = new Stage(channel);
channel.stage = stage;
/** @type {Uint8Array | null} */
let last = null;

const logo = `data:image/svg+xml,${encodeURIComponent(LOGO)}`;
document.querySelector("link[rel~=icon]").setAttribute("href", logo);

const LOST = "The connection is lost. The picture still plays, and your changes are kept until it is back.";
const banner = h("p", { class: "connection", role: "status" });
stage.root.append(banner);

const app = document.querySelector(".stApp");
const connection = new MutationObserver(() => {
  channel.setOnline(app.getAttribute("data-test-connection-state") === "CONNECTED");
  setText(banner, channel.online ? "" : LOST);
});
connection.observe(app, { attributeFilter: ["data-test-connection-state"] });

// The theme and presenter mode belong to the viewer, so they are kept in the browser and not in the link.
stage.theme.chosen = localStorage.getItem("theme") || null;
stage.presenter.set(Boolean(localStorage.getItem("presenting")));
stage.root.addEventListener("themechange", () => localStorage.setItem("theme", stage.theme.chosen ?? ""));
stage.root.addEventListener("presenterchange", () =>
  localStorage.setItem("presenting", stage.presenter.on ? "yes" : ""),
);

/**
 * @param {object} component
 * @param {Uint8Array} component.data
 * @param {Element} component.parentElement
 * @param {(name: string, value: object) => void} component.setStateValue
 */
export function connect({ data, parentElement, setStateValue }) {
  channel.post = (request) => setStateValue("request", request);
  if (stage.root.parentNode !== parentElement) parentElement.append(stage.root);
  if (data === last) return;
  last = data;
  channel.receive(unpack(data));
}
