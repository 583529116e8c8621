// Joins the stage to Streamlit. Streamlit calls connect() with every reply.
import { Channel } from "./channel.js";
import { LOGO } from "./navigation.js";
import { unpack } from "./payload.js";
import { Stage } from "./stage.js";

const channel = new Channel();
const stage = new Stage(channel);
channel.stage = stage;
let last = null;

document.querySelector("link[rel~=icon]").href = `data:image/svg+xml,${encodeURIComponent(LOGO)}`;

const app = document.querySelector(".stApp");
const connection = new MutationObserver(() =>
  channel.setOnline(app.dataset.testConnectionState === "CONNECTED"),
);
connection.observe(app, { attributeFilter: ["data-test-connection-state"] });

// The theme and presenter mode belong to the viewer, so they are kept in the tab and not in the link.
stage.theme.chosen = sessionStorage.getItem("theme") || null;
stage.presenter.set(Boolean(sessionStorage.getItem("presenting")));
addEventListener("pagehide", () => {
  sessionStorage.setItem("theme", stage.theme.chosen ?? "");
  sessionStorage.setItem("presenting", stage.presenter.on ? "yes" : "");
});

export function connect({ data, parentElement, setStateValue }) {
  channel.post = (request) => setStateValue("request", request);
  if (stage.root.parentNode !== parentElement) parentElement.append(stage.root);
  if (data === last) return;
  last = data;
  channel.receive(unpack(data));
}
