// Each position holds its texts in the order in which they stand on the page. Nothing is worked out here.
const positions = JSON.parse(document.getElementById("positions").textContent);
const slider = document.getElementById("slider");
const input = slider.querySelector("input");
const slots = slider.querySelectorAll("b, td");

function show() {
  const texts = positions[input.value];
  slots.forEach((slot, i) => (slot.textContent = texts[i]));
  input.setAttribute("aria-valuetext", texts.slice(0, 5).join("; "));
}

input.addEventListener("input", show);
slider.querySelector("button").addEventListener("click", () => {
  input.value = input.defaultValue;
  show();
});
show();
slider.hidden = false;
