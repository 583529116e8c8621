// @ts-check
// The shapes of what the server sends, and of the marks made from it. There is no code here.
// Each type names the Python module whose docstrings say what its fields mean.

/** @typedef {Uint8Array | Int16Array | Int32Array | Float32Array | Float64Array} Numbers */
/** @typedef {string | string[]} Text One string, or one for each frame. */

/**
 * @typedef {object} Reply From pages.py.
 * @property {number} id
 * @property {string} link
 * @property {Page} page
 * @property {Page[]} pages
 * @property {Record<string, Setting>} settings
 * @property {Record<string, Palette>} palettes
 * @property {View} [view]
 * @property {string} [error]
 */

/** @typedef {{name: string, title: string, number: number | null}} Page */
/** @typedef {{inks: Record<string, string>, tables: string[]}} Palette From theme.py. */

/**
 * @typedef {object} Setting From settings.py. A kind has only the fields that apply to it.
 * @property {string} kind
 * @property {string} label
 * @property {any} value
 * @property {number} [low]
 * @property {number} [high]
 * @property {number} [step]
 * @property {number} [most]
 * @property {boolean} [log]
 * @property {string} [unit]
 * @property {string[]} [names]
 * @property {[value: string, label: string][]} [options]
 */

/**
 * @typedef {object} View From view.py.
 * @property {Layout} panels
 * @property {Text} caption
 * @property {{mathml: string, slots: Record<string, Text>} | null} equation
 * @property {{label: string, value: Text, tone: Text}[]} readouts
 */

/** @typedef {{kind: string, label?: string, [field: string]: any}} ControlSpec From controls.py. */

/**
 * @typedef {object} PanelSpec From panels.py, as are the next six.
 * @property {"picture" | "chart" | "note" | "table"} kind
 * @property {string} id
 * @property {Text} title
 * @property {Text} hint
 * @property {number} size
 * @property {Record<string, number>} legend
 */
/** @typedef {PanelSpec | {kind: "row" | "column", size: number, panels: Layout[]}} Layout */
/** @typedef {PanelSpec & {text: Text}} NoteSpec */
/** @typedef {PanelSpec & {header: string[], rows: Text[][], colours: number[] | null}} TableSpec */
/** @typedef {{label: string, ticks: Iterable<number> | null, names: string[] | null}} Axis */
/**
 * @typedef {PanelSpec & {
 *   layers: Layer[], x: number[], y: number[], equal: boolean, x_axis: Axis | null, y_axis: Axis | null,
 *   draw: {setting: string, step: number} | null,
 * }} PictureSpec
 */
/**
 * @typedef {PanelSpec & {
 *   figure: {data: object[], layout: object}, cursor: Numbers | null, reveal: boolean,
 *   frames: Record<number, Record<string, any>>,
 * }} ChartSpec
 */

/**
 * @typedef {object} Handle From handles.py. A kind has only the fields that apply to it.
 * @property {string} kind
 * @property {string} setting
 * @property {Numbers} [values]
 * @property {("x" | "y")[]} [axes] Sent as a string of these letters.
 * @property {number} [step]
 * @property {number} [on]
 * @property {Numbers} [links]
 * @property {boolean} [earlier]
 */

/**
 * From marks.py. Each kind adds fields of its own.
 * @typedef {{
 *   kind: string, id: string, names: string[] | null, click: Handle | null, drag: Handle | null,
 *   [field: string]: any,
 * }} Layer
 */

/** @typedef {{layer: Layer, index: number}} Mark One mark of a layer. */

/**
 * A layer at one moment, from tween.js. It also has an array for each attribute of its kind.
 * @typedef {{
 *   spec: Layer, count: number, frame: number, mix: number, was: Record<string, Numbers>,
 *   grown?: Float64Array, opacity?: Numbers, colour?: Numbers, born?: Numbers,
 *   px?: number[] | Float64Array, py?: number[] | Float64Array, r?: number[] | Float64Array,
 *   boxes?: Box[], curves?: number[][], [attribute: string]: any,
 * }} Marks
 */

/** @typedef {[left: number, top: number, width: number, height: number]} Box In pixels. */

export {};
