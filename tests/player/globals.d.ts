/** Plotly's bundle, which shell/plotly.js loads when a page first has a chart. */
declare var Plotly: any;
/** The player's files, which component.py writes above shell/entry.js. */
declare const FILES: string[];
