// Every page works as plain HTML. These modules make it live.

import "./announce.js";
import "./contents.js";
import "./fixed.js";
import "./folds.js";
import "./handles.js";
import "./highlight.js";
import "./links.js";
import "./playback.js";
import "./plots.js";
import "./regions.js";

document.documentElement.dataset.live = "";
