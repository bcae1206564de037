// Sorting and filtering for every table.
(() => {
  const ROWS_WORTH_A_FILTER = 6;
  const SECONDS = { s: 1, ms: 1e-3, us: 1e-6, ns: 1e-9 };
  const words = new Intl.Collator('en', { numeric: true });

  const numberIn = (text) => {
    if (text.startsWith('over ')) return Infinity;
    return parseFloat(text.replaceAll(',', '')) * (SECONDS[text.split(' ')[1]] ?? 1);
  };

  const sortBy = (header, body) => {
    const sign = header.ariaSort === 'ascending' ? -1 : 1;
    for (const other of header.parentElement.cells) other.ariaSort = null;
    header.ariaSort = sign > 0 ? 'ascending' : 'descending';
    const numeric = header.classList.contains('n');
    const keyed = [...body.rows].map((row) => {
      const text = row.cells[header.cellIndex].textContent;
      return { row, text, number: numeric ? numberIn(text) : NaN };
    });
    // Cells without a number stay last in both directions.
    keyed.sort((a, b) => isNaN(a.number) - isNaN(b.number) || sign * (a.number - b.number || words.compare(a.text, b.text)));
    body.replaceChildren();
    for (const { row } of keyed) body.append(row);
  };

  const addFilter = (block, body) => {
    const filter = Object.assign(document.createElement('input'), { type: 'search', placeholder: 'Filter rows', ariaLabel: 'Filter rows' });
    const count = document.createElement('output');
    filter.addEventListener('input', () => {
      const wanted = filter.value.toLowerCase().split(/\s+/);
      let shown = 0;
      for (const row of body.rows) {
        const text = [...row.cells].map((cell) => cell.textContent).join(' ').toLowerCase();
        row.hidden = !wanted.every((word) => text.includes(word));
        shown += !row.hidden;
      }
      count.value = filter.value ? shown + ' of ' + body.rows.length : '';
    });
    block.querySelector('h3').after(filter, count);
  };

  for (const block of document.querySelectorAll('.table')) {
    const body = block.querySelector('tbody');
    for (const header of block.querySelectorAll('th')) header.addEventListener('click', () => sortBy(header, body));
    if (body.rows.length >= ROWS_WORTH_A_FILTER) addFilter(block, body);
  }
})();
