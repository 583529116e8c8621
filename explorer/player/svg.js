// Takes the canvas calls that the layers make, and writes them down as SVG.
const NAMESPACE = "http://www.w3.org/2000/svg";
const ANCHORS = { left: "start", center: "middle", right: "end" };
const round = (number) => Number(number.toFixed(2));

export class SvgContext {
  state = {
    fillStyle: "#000",
    strokeStyle: "#000",
    lineWidth: 1,
    globalAlpha: 1,
    font: "",
    textAlign: "left",
    dash: [],
  };
  stack = [];
  path = "";

  constructor(width, height) {
    this.svg = this.state.parent = document.createElementNS(NAMESPACE, "svg");
    const attributes = {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    };
    for (const [name, value] of Object.entries(attributes)) this.svg.setAttribute(name, value);
    for (const name of Object.keys(this.state)) {
      Object.defineProperty(this, name, {
        get: () => this.state[name],
        set: (value) => (this.state[name] = value),
      });
    }
  }

  add(tag, attributes) {
    const element = this.parent.appendChild(document.createElementNS(NAMESPACE, tag));
    for (const [name, value] of Object.entries(attributes))
      element.setAttribute(name, typeof value === "number" ? round(value) : value);
    return element;
  }

  paintWith(how) {
    const opacity = this.globalAlpha < 1 ? { opacity: this.globalAlpha } : {};
    if (how === "fill") return { fill: this.fillStyle, ...opacity };
    const dash = this.dash.length ? { "stroke-dasharray": this.dash.join(" ") } : {};
    return { fill: "none", stroke: this.strokeStyle, "stroke-width": this.lineWidth, ...dash, ...opacity };
  }

  extend(command, ...numbers) {
    this.path += command + numbers.map(round).join(" ");
  }

  text(how, text, x, y) {
    const style = `font:${this.font}`;
    this.add("text", {
      x,
      y,
      style,
      "text-anchor": ANCHORS[this.textAlign],
      ...this.paintWith(how),
    }).textContent = text;
  }

  save = () => this.stack.push({ ...this.state });
  restore = () => (this.state = this.stack.pop());
  translate = (x, y) => (this.parent = this.add("g", { transform: `translate(${round(x)} ${round(y)})` }));
  rotate = (angle) => (this.parent = this.add("g", { transform: `rotate(${(angle * 180) / Math.PI})` }));
  setLineDash = (dash) => (this.dash = dash);
  beginPath = () => (this.path = "");
  closePath = () => this.extend("Z");
  moveTo = (x, y) => this.extend("M", x, y);
  lineTo = (x, y) => this.extend(this.path ? "L" : "M", x, y);
  quadraticCurveTo = (...points) => this.extend("Q", ...points);
  bezierCurveTo = (...points) => this.extend("C", ...points);
  rect = (x, y, width, height) =>
    this.extend("M", x, y, x + width, y, x + width, y + height, x, y + height) ?? this.closePath();
  fill = () => this.path && this.add("path", { d: this.path, ...this.paintWith("fill") });
  stroke = () => this.path && this.add("path", { d: this.path, ...this.paintWith("stroke") });
  fillRect = (x, y, width, height) => this.add("rect", { x, y, width, height, ...this.paintWith("fill") });
  strokeRect = (x, y, width, height) =>
    this.add("rect", { x, y, width, height, ...this.paintWith("stroke") });
  fillText = (...call) => this.text("fill", ...call);
  strokeText = (...call) => this.text("stroke", ...call);

  /** In two halves, because one SVG arc cannot be a whole circle. */
  arc(x, y, r, from, to) {
    const at = (angle) => [x + r * Math.cos(angle), y + r * Math.sin(angle)];
    this.lineTo(...at(from));
    for (const angle of [(from + to) / 2, to]) this.extend("A", r, r, 0, 0, 1, ...at(angle));
  }

  clip() {
    const id = `clip-${this.svg.querySelectorAll("clipPath").length}`;
    this.add("clipPath", { id }).append(this.add("path", { d: this.path }));
    this.parent = this.add("g", { "clip-path": `url(#${id})` });
  }

  drawImage(canvas, x, y, width, height) {
    const style = "image-rendering:pixelated";
    this.add("image", { href: canvas.toDataURL(), x, y, width, height, preserveAspectRatio: "none", style });
  }

  /** Places another SVG document, given by its data address. */
  embed(address) {
    const markup = decodeURIComponent(address.slice(address.indexOf(",") + 1));
    this.parent.append(new DOMParser().parseFromString(markup, "image/svg+xml").documentElement);
  }

  toString() {
    return new XMLSerializer().serializeToString(this.svg);
  }
}
