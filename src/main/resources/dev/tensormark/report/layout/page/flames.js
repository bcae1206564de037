// A click on a frame of a flame graph stretches it to the full width, and tells its figures.
document.querySelectorAll('.flames').forEach((graph) => graph.addEventListener('click', ({ target }) => {
  const frame = target.closest('button');
  if (!frame) return;
  graph.style.setProperty('--from', frame.style.getPropertyValue('--left'));
  graph.style.setProperty('--span', frame.style.getPropertyValue('--width'));
  graph.nextElementSibling.textContent = frame.title;
}));
