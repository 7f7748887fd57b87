// Redraws the curve of templates/frame/weighting_curve.html as its knee moves, ahead of the server's reply.

document.addEventListener("glovelab:handle", ({ target: knee, detail: { place, values } }) => {
  const curve = knee.closest("[data-curve]");
  if (!curve) return;
  const { alpha, segments, zero, one } = JSON.parse(curve.dataset.curve);
  const [cap, { low, start, end }] = [values.x, JSON.parse(knee.dataset.handle).x];
  const height = (count) => zero + (one - zero) * Math.min(1, count / cap) ** alpha;
  const point = (share) => `${start + (place.x - start) * share} ${height(low * (cap / low) ** share)}`;
  const line = `M${Array.from({ length: segments + 1 }, (_, n) => point(n / segments)).join("L")}H${end}`;
  curve.querySelector(".line").setAttribute("d", line);
  curve.querySelector(".area").setAttribute("d", `${line}V${zero}H${start}Z`);
  for (const mark of curve.querySelectorAll(".mark")) mark.setAttribute("cy", height(mark.dataset.count));
  knee.querySelector(".cap").textContent = cap.toLocaleString("en");
});
