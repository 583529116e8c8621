// Joins the stage to Streamlit. Streamlit calls connect() with every reply.
import { Channel } from "./channel.js";
import { load } from "./dom.js";
import { unpack } from "./payload.js";
import { Stage } from "./stage.js";

const styled = load("link", { rel: "stylesheet", href: new URL("stage.css", import.meta.url) });
const channel = new Channel();
const stage = new Stage(channel);
channel.stage = stage;
let last = null;

export async function connect({ data, parentElement, setStateValue }) {
  await styled;
  channel.post = (request) => setStateValue("request", request);
  if (stage.root.parentNode !== parentElement) parentElement.append(stage.root);
  if (data === last) return;
  last = data;
  channel.receive(unpack(data));
}
