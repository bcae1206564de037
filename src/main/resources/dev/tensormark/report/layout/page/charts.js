// Draws each Chart record with Chart.js while it is near the screen. Canvas text is never markup.
(() => {
  const css = (name) => getComputedStyle(document.documentElement).getPropertyValue('--' + name).trim();
  const POINT_STYLES = ['circle', 'rect', 'triangle', 'rectRot'];
  const MARKS = ['\u25cf', '\u25a0', '\u25b2', '\u25c6'];
  const plain = new Intl.NumberFormat('en', { maximumSignificantDigits: 5 });
  const compact = new Intl.NumberFormat('en', { maximumSignificantDigits: 4, notation: 'compact' });
  // Not 'B' for a billion, which would read as bytes.
  const shown = (value) => (Math.abs(value) >= 1e4 ? compact.format(value).replace('B', 'G') : plain.format(value));

  const change = (ratio) => (ratio > 1 ? '+' : '') + shown(Number((100 * (ratio - 1)).toPrecision(3))) + '%';

  // A name keeps its place among the colours in every chart, unless another name in that chart has it.
  const places = new Map();
  const placesIn = (chart) => {
    const taken = new Set();
    const own = chart.series.map(({ name }) => (places.has(name) && !taken.has(places.get(name)) ? (taken.add(places.get(name)), places.get(name)) : -1));
    return own.map((place, index) => {
      if (place >= 0) return place;
      let free = 0;
      while (taken.has(free)) free++;
      taken.add(free);
      if (!places.has(chart.series[index].name)) places.set(chart.series[index].name, free);
      return free;
    });
  };
  const charts = new Map([...document.querySelectorAll('.plot')].map((plot) => [plot, JSON.parse(plot.dataset.chart)]));
  charts.forEach((chart) => placesIn(chart).forEach((place, index) => (chart.series[index].place = place)));

  const colour = (series) => {
    if (series.style === 'limit' || series.style === 'threshold') return css('text');
    const colours = css('series').split(/\s+/);
    return (series.style && css(series.style)) || colours[series.place % colours.length];
  };

  const dataset = (chart, series) => {
    const color = colour(series);
    const common = { label: series.name, data: series.points, borderColor: color, backgroundColor: color, borderWidth: 2 };
    if (chart.kind === 'HISTOGRAM') {
      return { ...common, showLine: true, stepped: true, fill: 'origin', backgroundColor: color + '44', pointRadius: 0, pointHitRadius: 6 };
    }
    if (chart.kind === 'ROWS') {
      return series.style === 'threshold' ? { ...common, pointStyle: 'line', rotation: 90, pointRadius: 7 } : { ...common, pointRadius: 4 };
    }
    // Measurements are not joined across a mark, but a limit holds on both sides of it.
    const breaks = series.style === 'limit' ? [] : chart.marks;
    const isBroken = ({ p0, p1 }) => p1.raw.afterAGap || breaks.some(({ x }) => p0.parsed.x < x && x < p1.parsed.x);
    return {
      ...common,
      showLine: true,
      ...(series.points.length > 60 && { pointRadius: 1.5, borderWidth: 1 }),
      pointStyle: POINT_STYLES[series.place % POINT_STYLES.length],
      borderDash: series.style === 'limit' ? [6, 4] : [],
      segment: { borderColor: (segment) => (isBroken(segment) ? 'transparent' : undefined) },
    };
  };

  const roundLogTicks = (scale) => {
    const leads = scale.max / scale.min > 300 ? [1] : [1, 2, 5];
    scale.ticks = scale.ticks.filter(({ value }) => leads.includes(Number(value.toExponential(3).split('e')[0])));
  };

  /** Round changes, outwards from zero, each far enough from the last for its label. */
  const roundChanges = (scale) => {
    const apart = (Math.log(scale.max / scale.min) * 64) / Math.max(200, scale.maxWidth);
    const outwards = (ratios) => ratios.reduce((kept, ratio) => (Math.abs(Math.log(ratio / kept.at(-1))) >= apart ? [...kept, ratio] : kept), [1]);
    const steps = [0.01, 0.1, 1, 10, 100, 1000].flatMap((power) => [power, 2 * power, 5 * power]);
    const ratios = [...outwards([0.99, 0.98, 0.95, 0.9, 0.8, 0.5, 0.2, 0.1, 0.01]).reverse(), ...outwards(steps.map((step) => 1 + step)).slice(1)];
    scale.ticks = ratios.filter((value) => value >= scale.min && value <= scale.max).map((value) => ({ value }));
  };

  /** A row's name in lines that fit the plot. */
  const nameLines = (name, plot) => wrapped(name, Math.floor((plot.clientWidth - 30) / 6.6));

  const scale = (axis) => {
    const title = { display: axis.title !== '', text: axis.title };
    if (axis.ticks.length > 0) {
      const afterBuildTicks = (built) => (built.ticks = axis.ticks.map((_, value) => ({ value })));
      return { title, min: -0.5, max: axis.ticks.length - 0.5, afterBuildTicks, ticks: { callback: (value) => axis.ticks[value] } };
    }
    if (axis.ofChanges) {
      const [min, max] = [axis.range[0] / 1.02, axis.range[1] * 1.02];
      return { title, type: 'logarithmic', min, max, afterBuildTicks: roundChanges, ticks: { callback: change, maxRotation: 0, autoSkip: false } };
    }
    const ticks = { callback: shown, maxRotation: 0 };
    return axis.logarithmic ? { title, ticks, type: 'logarithmic', afterBuildTicks: roundLogTicks } : { title, ticks };
  };

  const scales = (chart) => {
    const x = scale(chart.x);
    const y = scale(chart.y);
    if (chart.kind !== 'ROWS') {
      y.beginAtZero = !chart.y.logarithmic;
      if (chart.kind === 'HISTOGRAM') y.ticks.precision = 0;
      return { x, y };
    }
    const points = chart.series.flatMap((series) => series.points);
    const least = chart.x.range?.[0] ?? Math.min(...points.map((point) => Math.max(point.low ?? point.x, point.x / 2)));
    const most = chart.x.range?.[1] ?? Math.max(...points.map((point) => Math.min(point.high ?? point.x, point.x * 2)));
    const margin = chart.x.logarithmic ? 0.3 : 0.01;
    x.suggestedMin = chart.marks.length > 0 || chart.x.logarithmic ? least * (1 - margin) : 0;
    x.suggestedMax = most * (1 + margin);
    return { x, y: { ...y, min: -1, reverse: true, ticks: { display: false }, grid: { drawTicks: false } } };
  };

  /** Draws what Chart.js lacks: intervals, marks, and row names inside the plot, where a phone has room for them. */
  const annotations = (chart) => ({
    id: 'annotations',
    beforeDatasetsDraw(drawn) {
      const { ctx, chartArea: area, scales: { x, y } } = drawn;
      const across = (value) => Math.min(area.right, Math.max(area.left, x.getPixelForValue(value)));
      const stroke = (x1, y1, x2, y2) => ctx.stroke(new Path2D(`M${x1} ${y1}L${x2} ${y2}`));
      ctx.save();
      ctx.font = '12px ' + Chart.defaults.font.family;
      ctx.fillStyle = css('text');
      ctx.lineWidth = 3;
      chart.series.forEach((series, index) => {
        ctx.strokeStyle = colour(series);
        for (const point of drawn.isDatasetVisible(index) ? series.points : []) {
          if (!('low' in point)) continue;
          const down = y.getPixelForValue(point.y);
          stroke(across(point.low), down, across(point.high), down);
          for (const [edge, back] of [[point.low < x.min && area.left, 7], [point.high > x.max && area.right, -7]]) {
            if (edge !== false) [-5, 5].forEach((up) => stroke(edge, down, edge + back, down + up));
          }
        }
      });
      chart.y.ticks.forEach((name, row) =>
        nameLines(name, drawn.canvas.parentElement).reverse().forEach((line, up) => ctx.fillText(line, area.left + 4, y.getPixelForValue(row) - 10 - 14 * up)));
      ctx.lineWidth = 1;
      ctx.strokeStyle = css('quiet');
      ctx.setLineDash([4, 4]);
      chart.marks.forEach((mark, index) => {
        stroke(across(mark.x), area.top, across(mark.x), area.bottom);
        const left = Math.min(across(mark.x) + 4, area.right - ctx.measureText(mark.label).width);
        ctx.fillText(mark.label, Math.max(area.left, left), area.bottom - 6 - 14 * (index % 4), area.width);
      });
      ctx.restore();
    },
  });

  const describe = (chart, { raw: point, dataset: series }) => {
    const across = chart.x.ofChanges ? change : shown;
    const x = chart.x.ticks[point.x] ?? across(point.x);
    const range = 'low' in point ? ` (${across(point.low)} to ${across(point.high)})` : '';
    return series.label + ': ' + (chart.kind === 'ROWS' ? x + range : x + ', ' + shown(point.y)) + (point.label ? ', ' + point.label : '');
  };

  /** Lines of so many letters, since a canvas cuts off what does not fit. */
  const wrapped = (text, most) => {
    const letters = Math.max(16, Math.floor(most));
    return text.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{${letters}}`, 'g')) ?? [];
  };

  /** Text under the plot, which wraps where Chart.js's own legend would be cut off. A click hides a series. */
  const addLegend = (plot) => {
    const chart = charts.get(plot);
    const legend = Object.assign(document.createElement('div'), { className: 'legend' });
    chart.series.forEach((series, index) => {
      const entry = legend.appendChild(Object.assign(document.createElement('button'), { textContent: series.name, ariaPressed: 'true' }));
      entry.dataset.mark = series.style === 'threshold' ? '|' : chart.kind === 'LINES' ? MARKS[series.place % MARKS.length] : MARKS[0];
      entry.style.setProperty('--mark', colour(series));
      entry.addEventListener('click', () => {
        entry.ariaPressed = String(entry.ariaPressed !== 'true');
        drawn.get(plot)[entry.ariaPressed === 'true' ? 'show' : 'hide'](index);
      });
    });
    if (chart.series.length > 1) plot.after(legend);
  };

  const draw = (plot) => {
    const chart = charts.get(plot);
    plot.style.setProperty('--lines', Math.max(1, ...chart.y.ticks.map((name) => nameLines(name, plot).length)));
    Chart.defaults.color = css('quiet');
    Chart.defaults.borderColor = css('rule');
    return new Chart(plot.appendChild(document.createElement('canvas')), {
      type: 'scatter',
      data: { datasets: chart.series.map((series) => dataset(chart, series)) },
      plugins: [annotations(chart)],
      options: {
        animation: false,
        maintainAspectRatio: false,
        scales: scales(chart),
        plugins: {
          legend: { display: false },
          tooltip: { callbacks: { title: ([item]) => wrapped(chart.y.ticks[item.raw.y] ?? '', plot.clientWidth / 12), label: (item) => wrapped(describe(chart, item), plot.clientWidth / 12) } },
        },
      },
    });
  };

  const drawn = new Map();
  const show = (plot, visible) => {
    drawn.get(plot)?.destroy();
    drawn.delete(plot);
    plot.replaceChildren();
    if (visible) {
      plot.parentElement.querySelector('.legend')?.remove();
      addLegend(plot);
      drawn.set(plot, draw(plot));
    }
  };

  const nearScreen = new IntersectionObserver((seen) => seen.forEach((one) => show(one.target, one.isIntersecting)), { rootMargin: '1500px' });
  document.querySelectorAll('.plot').forEach((plot) => nearScreen.observe(plot));
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => [...drawn.keys()].forEach((plot) => show(plot, true)));
  addEventListener('beforeprint', () => document.querySelectorAll('section > .charts .plot').forEach((plot) => show(plot, true)));
})();
