// Sorting and filtering for every table.
(() => {
  const ROWS_WORTH_A_FILTER = 6;
  const NAMING_COLUMNS = ['Case', 'Benchmark', 'Operation', 'Engine', 'Loop', 'Library'];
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
    // An interval sorts by its first number.
    const numeric = header.classList.contains('n') || header.textContent === 'Interval';
    const keyed = [...body.rows].map((row) => {
      const text = row.cells[header.cellIndex].textContent;
      return { row, text, number: numeric ? numberIn(text) : NaN };
    });
    // Cells without a number stay last in both directions.
    keyed.sort((a, b) => isNaN(a.number) - isNaN(b.number) || sign * (a.number - b.number || words.compare(a.text, b.text)));
    body.replaceChildren();
    for (const { row } of keyed) body.append(row);
  };

  /** A setting or a number matches whole, so that size=10 is not size=10000. A setting may be a column and its cell. */
  const matches = (word, cells, headers) => {
    if (!/=.|^[0-9]+$/.test(word)) return cells.some((cell) => cell.includes(word));
    return cells.some((cell, i) => `${headers[i]}=${cell}` === word || cell.split(word.includes('=') ? /,?\s+/ : /[\s=]+/).includes(word));
  };

  /** Marks the column that names a row, which stays in view, and gives each cell its header for a phone's layout. */
  const label = (block, body) => {
    const headers = [...block.querySelectorAll('th')];
    const name = NAMING_COLUMNS.map((text) => headers.find((header) => header.textContent === text)).find(Boolean) ?? headers[0];
    for (const row of [name.parentElement, ...body.rows]) row.cells[name.cellIndex].classList.add('name');
    if (block.closest('#answers')) body.querySelectorAll('td').forEach((cell) => (cell.dataset.header = headers[cell.cellIndex].textContent));
  };

  const addFilter = (block, body) => {
    const filter = Object.assign(document.createElement('input'), { type: 'search', placeholder: 'Filter rows', ariaLabel: 'Filter rows' });
    const count = document.createElement('output');
    const headers = [...block.querySelectorAll('th')].map((header) => header.textContent.toLowerCase());
    filter.addEventListener('input', () => {
      const wanted = filter.value.toLowerCase().split(/\s+/);
      let shown = 0;
      for (const row of body.rows) {
        const cells = [...row.cells].map((cell) => cell.textContent.toLowerCase());
        row.hidden = !wanted.every((word) => matches(word, cells, headers));
        shown += !row.hidden;
      }
      count.value = filter.value ? shown + ' of ' + body.rows.length : '';
    });
    block.querySelector('h3').after(filter, count);
  };

  for (const block of document.querySelectorAll('.table')) {
    const body = block.querySelector('tbody');
    for (const header of block.querySelectorAll('th')) header.addEventListener('click', () => sortBy(header, body));
    label(block, body);
    if (body.rows.length >= ROWS_WORTH_A_FILTER) addFilter(block, body);
  }
})();
