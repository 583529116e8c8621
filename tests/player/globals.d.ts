/** Plotly's bundle, which chart.js loads when a page first has a chart. */
declare var Plotly: any;
/** The player's files, which component.py writes above entry.js. */
declare const FILES: string[];
