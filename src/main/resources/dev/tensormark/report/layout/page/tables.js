// Sorting and filtering for every table.
(() => {
  const ROWS_WORTH_A_FILTER = 6;
  const NAMING_COLUMNS = ['Case', 'Benchmark', 'Operation', 'Engine', 'Loop', 'Library', 'Commit', 'Cause'];
  const IN_THE_ROWS_UNIT = /^(Base|New|Before|After|Score|Mean|p\d+|(Lowest|Highest) fork)$/;
  const LONGEST_WORD = 18;
  const SECONDS = { s: 1, ms: 1e-3, us: 1e-6, ns: 1e-9 };
  const words = new Intl.Collator('en', { numeric: true });

  const numberIn = (text) => {
    if (text.startsWith('over ')) return Infinity;
    return parseFloat(text.replaceAll(',', '')) * (SECONDS[text.split(' ')[1]] ?? 1);
  };

  /** What turns a figure in a unit such as ms/op or ops/us into seconds, or into a rate for each second. */
  const scaleOf = (unit) => {
    const [above, below] = unit.split('/');
    return SECONDS[above] ?? 1 / (SECONDS[below] ?? 1);
  };

  const sortBy = (header, body) => {
    const sign = header.ariaSort === 'ascending' ? -1 : 1;
    for (const other of header.parentElement.cells) other.ariaSort = null;
    header.ariaSort = sign > 0 ? 'ascending' : 'descending';
    // An interval sorts by its first number.
    const numeric = header.classList.contains('n') || header.textContent === 'Confidence interval';
    const headers = [...header.parentElement.cells].map((cell) => cell.textContent);
    const keyed = [...body.rows].map((row) => {
      const under = (name) => row.cells[headers.indexOf(name)]?.textContent ?? '';
      const text = row.cells[header.cellIndex].textContent;
      // A throughput that fell to zero has no ratio.
      if (header.textContent === 'Change' && text === '' && under('Verdict') === 'regressed') return { row, text, number: Infinity };
      const scale = IN_THE_ROWS_UNIT.test(header.textContent) ? scaleOf(under('Unit')) : 1;
      return { row, text, number: numeric ? scale * numberIn(text) : NaN };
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

  /** For what is half typed, and for a hash that is longer than the table shows it. */
  const matchesInPart = (word, cells, headers) =>
    cells.some((cell, i) => `${headers[i]}=${cell}`.includes(word) || (/^[0-9a-f]{13,}$/.test(word) && cell.includes(word.slice(0, 12))));

  /** Lets a name break between its words, and never inside a number. */
  const addBreaks = (cell) => {
    const parts = cell.textContent.split(/(?<=[a-z][._$:/])|(?<=[a-z])(?=[A-Z])/).flatMap((part) => part.split(new RegExp(`(?<=[a-zA-Z]{${LONGEST_WORD}})(?=[a-zA-Z]{3})`)));
    cell.replaceChildren(...parts.flatMap((part) => [part, document.createElement('wbr')]));
  };

  /** Marks the column that names a row, which stays in view, with whatever else it takes to tell the rows apart. */
  const label = (block, body) => {
    const headers = [...block.querySelectorAll('th')];
    const named = (text) => headers.find((header) => header.textContent === text);
    const name = NAMING_COLUMNS.map(named).find(Boolean) ?? headers[0];
    const rows = [...body.rows];
    const kinds = (columns) => new Set(rows.map((row) => columns.map((column) => row.cells[column.cellIndex].textContent).join('\n'))).size;
    const naming = [name];
    for (const header of headers.filter((other) => !other.classList.contains('n') || ['Batch', 'Threads', 'Streams'].includes(other.textContent))) {
      if (kinds(naming) < rows.length && kinds([...naming, header]) > kinds(naming)) naming.push(header);
    }
    name.classList.add('name');
    for (const row of rows) {
      const cell = row.cells[name.cellIndex];
      cell.classList.add('name');
      addBreaks(cell);
      const filled = naming.slice(1).filter((column) => row.cells[column.cellIndex].textContent);
      if (filled.length > 0) cell.dataset.apart = filled.map((column) => `${column.textContent} ${row.cells[column.cellIndex].textContent}`).join(', ');
    }
    if (block.closest('#answers')) body.querySelectorAll('td').forEach((cell) => (cell.dataset.header = headers[cell.cellIndex].textContent));
    // On a phone the answer must not start off the screen.
    if (named('Change') && matchMedia('(max-width: 40rem)').matches) {
      const first = [name.cellIndex, named('Change').cellIndex];
      for (const row of [name.parentElement, ...rows]) row.prepend(...first.map((index) => row.cells[index]));
    }
  };

  const linkToCharts = () => {
    const captions = [...document.querySelectorAll('#over-time figcaption')];
    for (const cell of document.querySelectorAll('#shifts td.name')) {
      const index = captions.findIndex((caption) => caption.textContent.startsWith(cell.textContent + ', '));
      if (index < 0) continue;
      captions[index].id = 'chart-' + index;
      const link = Object.assign(document.createElement('a'), { href: '#chart-' + index });
      link.append(...cell.childNodes);
      cell.append(link);
    }
  };

  const addFilter = (block, body) => {
    const filter = Object.assign(document.createElement('input'), { type: 'search', placeholder: 'Filter rows', ariaLabel: 'Filter rows' });
    const count = document.createElement('output');
    const headers = [...block.querySelectorAll('th')].map((header) => header.textContent.toLowerCase());
    filter.addEventListener('input', () => {
      const wanted = filter.value.toLowerCase().split(/\s+/);
      const rows = [...body.rows].map((row) => ({ row, cells: [...row.cells].map((cell) => cell.textContent.toLowerCase()) }));
      const phrase = wanted.join(' ').trim();
      const ways = [
        ({ cells }) => phrase.includes(' ') && cells.includes(phrase),
        ({ cells }) => wanted.every((word) => matches(word, cells, headers)),
        ({ cells }) => wanted.every((word) => matchesInPart(word, cells, headers)),
      ];
      const passes = ways.find((way) => rows.some(way)) ?? (() => false);
      rows.forEach((one) => (one.row.hidden = !passes(one)));
      const shown = rows.filter(({ row }) => !row.hidden).length;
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
  linkToCharts();
})();
