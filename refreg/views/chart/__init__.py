"""The one chart module: exact values to places on a page, and those to SVG."""
