// The 3D replay and the timeline, both driven by one slider. Plotly's z is up, so the level's (x, y, z) is (x, -z, y).
const INTENT_COLOURS = ['#9fb4c2', '#7fd1ff', '#ff9f43', '#d6a2ff', '#7ee787', '#ffb3c7', '#f9f871', '#ff4d4d', '#b8c0ff',
  '#cfe3ea', '#6f86a8', '#ff7ad9', '#c97b3c', '#ffcf9e', '#5fc2c9', '#b4d455', '#e58cff'];
const PHASE_COLOURS = ['rgba(255,209,102,.07)', 'rgba(255,77,77,.55)', 'rgba(255,159,67,.25)', 'rgba(98,223,165,.15)'];
const EVENT_MARKS = {
  spawn: ['hunter sent in', 'diamond', '#d6a2ff'], call: ['warning call', 'circle-open', '#ff9f43'],
  strike: ['strike', 'triangle-down', '#ffb3c7'], damage: ['bite', 'x', '#ff4d4d'],
  way_out: ['way out', 'star', '#62dfa5'], catastrophe: ['catastrophe', 'star', '#ff4d4d'],
};
const TRAIL_FRAMES = 60, LABELLED_M = 50;
const element = id => document.getElementById(id);
const axes = points => ({x: points.map(p => p[0]), y: points.map(p => -p[2]), z: points.map(p => p[1])});
const clock = s => `${Math.floor(s / 60)}:${String(Math.floor(s % 60)).padStart(2, '0')}`;
const plain = text => text.replace(/&/g, '&amp;').replace(/</g, '&lt;');
const lastFrame = Math.max(0, DATA.seconds.length - 1);

// Annotations lie over the picture, where the rock cannot hide them as it would a trace's text.
const label = (text, [x, y, z], color, ax, ay) => ({
  x, y: -z, z: y, text: plain(text), ax, ay, font: {color, size: 12}, bgcolor: 'rgba(6,20,32,.78)', borderpad: 2,
  arrowcolor: color, arrowwidth: 1, arrowhead: 0, standoff: 4,
});

function drawReplay() {
  const rock = axes(DATA.rock.points), corner = n => DATA.rock.faces.map(face => face[n]);
  const flat = {type: 'scatter3d', hoverinfo: 'skip', x: [], y: [], z: []};
  const bare = {visible: false, showspikes: false};
  return Plotly.newPlot('replay', [
    {type: 'mesh3d', ...rock, i: corner(0), j: corner(1), k: corner(2), intensity: rock.z, showscale: false, hoverinfo: 'skip',
     opacity: DATA.rock.seabed ? 1 : 0.35, colorscale: [[0, '#0c2f55'], [0.45, '#176b87'], [0.8, '#3fa9a5'], [1, '#b5d6b2']],
     lighting: {ambient: 0.5, diffuse: 0.75, specular: 0.05, roughness: 1}, lightposition: {x: -1e5, y: 4e4, z: 8e4}},
    {...flat, mode: 'lines', ...axes(DATA.diver), line: {color: '#b9d9e2', width: 2}},
    {...flat, mode: 'markers', ...axes(DATA.marks.map(mark => mark.position)), marker: {symbol: 'diamond', size: 4, color: '#fff'}},
    {...flat, mode: 'markers', marker: {size: 15, color: '#bfefff', opacity: 0.35}},
    {...flat, mode: 'lines', line: {color: '#ffd166', width: 6}},
    {...flat, mode: 'markers', hoverinfo: 'text', marker: {size: 6}},
  ], {...THEME, showlegend: false, margin: {l: 0, r: 0, t: 0, b: 0}, uirevision: 'kept',
      scene: {xaxis: bare, yaxis: bare, zaxis: bare, aspectmode: 'data', camera: {eye: {x: 1.2, y: 0.05, z: 1.0}, center: {x: 0.1, y: 0, z: -0.15}}}}, OPTIONS);
}

function phaseBands() {
  const bands = [];
  DATA.phase.forEach((phase, frame) => {
    const at = DATA.seconds[frame] / 60;
    if (frame) bands[bands.length - 1].x1 = at;
    if (phase !== DATA.phase[frame - 1]) {
      bands.push({type: 'rect', layer: 'below', x0: at, x1: at, y0: 0, y1: 1, line: {width: 0}, fillcolor: PHASE_COLOURS[phase]});
    }
  });
  return bands;
}

function drawTimeline() {
  const x = DATA.seconds.map(s => s / 60);
  const curve = (name, color, width, dash) => ({x, y: DATA[name], name, mode: 'lines', line: {color, width, dash}});
  const marks = Object.entries(EVENT_MARKS).map(([kind, [name, symbol, color]], row) => {
    const at = DATA.events.filter(line => line.event === kind).map(line => line.t / 60);
    return {x: at, y: at.map(() => 1.24 - 0.06 * (row % 4)), name, mode: 'markers', hoverinfo: 'name', marker: {symbol, color, size: 8}};
  });
  const keys = DATA.paces.map((name, phase) => (
    {x: [null], y: [null], name, mode: 'markers', marker: {symbol: 'square', size: 13, color: PHASE_COLOURS[phase], line: {width: 1, color: '#456'}}}));
  const cursor = {type: 'line', x0: 0, x1: 0, y0: 0, y1: 1, yref: 'paper', line: {color: '#ffd166', width: 2}};
  return Plotly.newPlot('timeline', [
    curve('stress', '#ff7b54', 3), curve('air', '#7fd1ff', 1.5), curve('health', '#62dfa5', 1.5),
    {...curve('power', '#f9f871', 1, 'dot'), visible: 'legendonly'}, {...curve('tokens', '#d6a2ff', 1, 'dot'), visible: 'legendonly'}, ...marks, ...keys,
  ], {...THEME, margin: {l: 44, r: 10, t: 10, b: 40}, shapes: [cursor, ...phaseBands()], legend: {orientation: 'h', y: 1.02, yanchor: 'bottom'},
      xaxis: {...GRID, title: {text: 'minutes'}, range: [0, x[lastFrame] || 1]},
      yaxis: {...GRID, range: [0, 1.3], tickvals: [0, 0.5, 1], tickformat: '.0%', fixedrange: true}}, OPTIONS);
}

let asked = null;
// The latest explanation at or before a moment. They are kept every few seconds.
function explain(seconds) {
  if (!DATA.why) return;
  const told = DATA.why.told[asked] || [], latest = told.findLast(([at]) => at <= seconds + 0.1);
  element('who').value = asked ?? '';
  element('why').textContent = asked === null ? '' : !latest || seconds > told.at(-1)[0] + 60 ? 'It is not there at this moment.'
    : `At ${clock(latest[0])}, ` + latest.slice(1).map(line => DATA.why.lines[line]).join('\n');
}

function ask(creature) {
  asked = creature;
  explain(DATA.seconds[element('slider').value] || 0);
}

function show(frame) {
  element('slider').value = frame;
  const present = DATA.bodies.map(body => ({body, at: body.frames.indexOf(frame)})).filter(({at}) => at >= 0);
  const place = ({body, at}) => body.points[at], intent = ({body, at}) => body.states[at];
  const creatures = present.filter(({body}) => !body.school), diver = DATA.diver.slice(frame, frame + 1);
  const moving = [
    axes(present.filter(({body}) => body.school).map(place)),
    axes(DATA.diver.slice(Math.max(0, frame - TRAIL_FRAMES), frame + 1)),
    axes([...creatures.map(place), ...diver]),
  ];
  const colourOf = one => one.body.partner ? '#ffd166' : INTENT_COLOURS[intent(one) % INTENT_COLOURS.length];
  const colours = [...creatures.map(one => colourOf(one)), '#ffd166'];
  const doing = one => one.body.partner ? one.body.name : `${one.body.name}: ${DATA.intents[intent(one)]}`;
  const near = one => diver.some(at => Math.hypot(...at.map((value, axis) => value - place(one)[axis])) < LABELLED_M);
  const labels = [
    ...DATA.marks.map(mark => label(mark.name, mark.position, '#fff', 0, -20)),
    ...creatures.filter(near).slice(0, 6).map((one, row) => label(doing(one), place(one), colourOf(one), -120, -10 - 22 * row)),
    ...diver.map(at => label('diver', at, '#ffd166', 44, 0)),
  ];
  Plotly.update('replay', {
    x: moving.map(t => t.x), y: moving.map(t => t.y), z: moving.map(t => t.z), 'marker.color': ['#bfefff', '#ffd166', colours],
    customdata: [[], [], creatures.map(one => one.body.id)], text: [[], [], [...creatures.map(one => plain(doing(one))), 'diver']],
  }, {'scene.annotations': labels}, [3, 4, 5]);
  const seconds = DATA.seconds[frame] || 0, share = name => DATA[name].length ? ` · ${name} ${Math.round(100 * DATA[name][frame])}%` : '';
  explain(seconds);
  Plotly.relayout('timeline', {'shapes[0].x0': seconds / 60, 'shapes[0].x1': seconds / 60});
  element('now').textContent = `${clock(seconds)}${DATA.paces.length ? ` · ${DATA.paces[DATA.phase[frame] || 0]}` : ''}${share('stress')}${share('air')}`;
}

function showSeconds(seconds) {
  const frame = DATA.seconds.findIndex(at => at >= seconds);
  show(frame < 0 ? lastFrame : frame);
}

let playing = null;
function togglePlay() {
  playing = playing ? clearInterval(playing) : setInterval(() => show((Number(element('slider').value) + 1) % (lastFrame + 1)), 60);
  element('play').textContent = playing ? 'Pause' : 'Play';
}

element('slider').max = lastFrame;
// Without WebGL there is no 3D view, and the timeline still works.
Promise.allSettled([drawReplay(), drawTimeline()]).then(() => {
  element('slider').oninput = event => show(Number(event.target.value));
  element('play').onclick = togglePlay;
  element('timeline').on('plotly_click', click => showSeconds(click.points[0].x * 60));
  if (DATA.why) {
    element('who').append(...DATA.bodies.filter(body => body.id in DATA.why.told).map(body => new Option(body.name, body.id)));
    element('who').onchange = event => ask(event.target.value ? Number(event.target.value) : null);
    element('replay').on?.('plotly_click', click => click.points[0].customdata && ask(click.points[0].customdata));
  }
  for (const button of document.querySelectorAll('[data-seconds]')) {
    button.onclick = () => { asked = Number(button.dataset.creature) || asked; showSeconds(Number(button.dataset.seconds)); element('replay').scrollIntoView({behavior: 'smooth'}); };
  }
  show(Math.max(0, DATA.stress.indexOf(Math.max(...DATA.stress))));
  document.body.dataset.ready = 'true';
});
