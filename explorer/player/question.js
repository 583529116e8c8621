// Predict, then reveal: the computed answer stays hidden until the student has picked one.
import { h } from "./dom.js";

const NO_PICK = -1;

export class Question {
  element = h("section", { class: "question", "aria-label": "Predict" });
  picked = null;

  constructor(stage) {
    this.stage = stage;
  }

  update(spec) {
    this.element.hidden = !spec;
    if (JSON.stringify(spec) === JSON.stringify(this.spec)) return;
    if (spec?.prompt !== this.spec?.prompt || String(spec?.options) !== String(this.spec?.options))
      this.picked = null;
    this.spec = spec;
    if (spec) this.render();
  }

  pick(index) {
    this.picked = index;
    this.render();
    this.element.querySelector(index === null ? ".options button" : ".why").focus({ preventScroll: true });
    this.element.scrollIntoView({ block: "nearest" });
  }

  /** Shows the answer with no pick, for a presenter. Returns false if there is nothing left to show. */
  reveal() {
    if (!this.spec || this.picked !== null) return false;
    this.pick(NO_PICK);
    return true;
  }

  /** Opens the picture that answers the question. On a narrow screen it may have been scrolled away. */
  show() {
    this.stage.channel.visit(this.spec.show);
    this.stage.panels.element.scrollIntoView({ block: "nearest" });
  }

  render() {
    const { prompt, options } = this.spec;
    const choices = options.map((text, i) => h("button", { onclick: () => this.pick(i) }, text));
    const body = this.picked === null ? [h("div", { class: "options" }, ...choices)] : this.revealed();
    this.element.replaceChildren(h("h2", {}, "Predict"), h("p", { class: "prompt" }, prompt), ...body);
  }

  revealed() {
    const { options, answer, why, show } = this.spec;
    const right = this.picked === answer;
    const said = this.picked === NO_PICK ? "" : `You said ${options[this.picked]}. `;
    const verdict = right ? `Right: ${options[answer]}` : `${said}Answer: ${options[answer]}`;
    const actions = h(
      "div",
      { class: "inline" },
      h("button", { class: "quiet", onclick: () => this.pick(null) }, "Ask again"),
    );
    if (show && this.stage.channel) actions.prepend(h("button", { onclick: () => this.show() }, "Show me"));
    const heading = h("strong", { class: right || !said ? "good" : "bad" }, verdict);
    return [h("p", { class: "why", tabindex: -1 }, heading, h("span", {}, why)), actions];
  }
}
