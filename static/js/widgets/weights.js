import "../weighting-curve.js";
