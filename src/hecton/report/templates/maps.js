// The level from above, three times for each scenario. +X is to the left, as it is seen from above with +Z at the top.
function drawMaps(side, maps) {
  const grid = {type: 'heatmap', x: maps.x, y: maps.z, hoverongaps: false};
  const floor = {...grid, z: maps.floor, colorscale: [[0, '#06101a'], [1, '#33566b']], showscale: false, zsmooth: 'best', hoverinfo: 'skip'};
  const marks = {mode: 'markers+text', x: maps.marks.map(m => m.position[0]), y: maps.marks.map(m => m.position[2]), showlegend: false, hoverinfo: 'skip',
    text: maps.marks.map(m => m.name.replaceAll('&', '&amp;').replaceAll('<', '&lt;')), textposition: 'top center', textfont: {size: 11, color: '#fff'},
    marker: {size: 5, color: '#fff', symbol: 'diamond'}};
  const time = (rows, colours) => ({...grid, z: rows.map(row => row.map(s => s > 0.02 ? Math.sqrt(s) : null)), customdata: rows, colorscale: colours,
    zmin: 0, zmax: 4, showscale: false, hovertemplate: '%{customdata:.1f} s a dive<extra></extra>'});
  const counts = (rows, name, marker) => {
    const cells = rows.flatMap((row, j) => row.map((count, i) => [maps.x[i], maps.z[j], count])).filter(cell => cell[2]);
    const most = Math.max(4, ...cells.map(cell => cell[2]));
    return {mode: 'markers', name, x: cells.map(cell => cell[0]), y: cells.map(cell => cell[1]), customdata: cells.map(cell => cell[2]), showlegend: true,
      marker: {...marker, size: cells.map(cell => 4 + 14 * Math.sqrt(cell[2] / most))}, hovertemplate: `%{customdata} ${name}<extra></extra>`};
  };
  const half = maps.cell_m / 2, axis = {showgrid: false, zeroline: false, constrain: 'domain', ticksuffix: ' m'};
  const draw = (name, layers) => Plotly.newPlot(`${name}${side}`, [floor, ...layers, marks], {...THEME, margin: {l: 50, r: 4, t: 24, b: 26},
    legend: {orientation: 'h', y: 1.08}, xaxis: {...axis, range: [maps.x.at(-1) + half, maps.x[0] - half]},
    yaxis: {...axis, scaleanchor: 'x', range: [maps.z[0] - half, maps.z.at(-1) + half]}}, OPTIONS);
  draw('go', [time(maps.seconds, [[0, '#1f6f6b'], [0.5, '#62dfa5'], [1, '#f6ffd0']])]);
  draw('meet', [counts(maps.encounters, 'encounters', {color: '#ffc857', opacity: 0.55, line: {width: 0}}), counts(maps.deaths, 'deaths', {color: '#ff5449', symbol: 'x', line: {width: 0}})]);
  draw('dull', [time(maps.dull_seconds, [[0, '#5a4a9a'], [0.5, '#b79cff'], [1, '#f3ecff']])]);
}
