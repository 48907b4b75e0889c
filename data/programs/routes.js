// Plans routes between towns. shortestPaths takes the time; the distance table holds the memory.
'use strict';

function makeTowns(count) {
  return Array.from({ length: count }, (_, id) => ({ x: (id * 7919) % 997, y: (id * 613) % 991 }));
}

function distanceRow(from, towns) {
  const row = [];
  for (const to of towns) row.push(Math.hypot(from.x - to.x, from.y - to.y) ** 1.5);
  return row;
}

function distanceTable(towns) {
  return towns.map((town) => distanceRow(town, towns));
}

function shortestPaths(table) {
  for (let via = 0; via < table.length; via++) {
    for (const row of table) {
      for (let to = 0; to < row.length; to++) {
        row[to] = Math.min(row[to], row[via] + table[via][to]);
      }
    }
  }
}

function describe(row) {
  return row.map((cost) => cost.toFixed(1)).join(' ');
}

function plan(count) {
  const table = distanceTable(makeTowns(count));
  shortestPaths(table);
  return { table, report: table.map(describe) };
}

// A heap profile shows only what is still alive at exit.
globalThis.result = plan(400);
