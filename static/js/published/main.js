// What a published page loads before its other scripts. It has no server, so Python runs in the reader's browser.

// These two come first: they mark what is out of date, and regions.js reads the marks when it loads.
import "./arrival.js";
import "./forms.js";

import "./downloads.js";
import "./requests.js";
import "./waiting.js";
import "./without-engine.js";
