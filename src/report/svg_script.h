/* The JavaScript that lets a browser zoom and search a flame graph. */
#ifndef REPORT_SVG_SCRIPT_H
#define REPORT_SVG_SCRIPT_H

/* A function of the layout's sizes. Each box is a `g` with a title, a rectangle and perhaps a
 * label, and the root comes first. */
extern const char svg_script[];

#endif
