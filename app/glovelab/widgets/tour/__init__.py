"""The widgets of the tour's scenes. They draw in SVG, and take none of the settings that a page shares."""
