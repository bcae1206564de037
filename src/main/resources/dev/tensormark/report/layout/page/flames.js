// A click on a frame of a flame graph stretches it to the full width, and tells its figures.
document.querySelectorAll('.flames').forEach((graph) => graph.addEventListener('click', ({ target }) => {
  if (target === graph) return;
  graph.style.setProperty('--from', target.style.getPropertyValue('--left'));
  graph.style.setProperty('--span', target.style.getPropertyValue('--width'));
  graph.nextElementSibling.textContent = target.title;
}));
