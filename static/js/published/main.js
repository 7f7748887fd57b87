// What a published page loads before its other scripts. It has no server, so Python runs in the reader's browser.

import "./arrival.js"; // first, because the page's other modules read what it leaves
import "./requests.js";
import "./downloads.js";
import "./forms.js";
import "./waiting.js";
import "./without-engine.js";
