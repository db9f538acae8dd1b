// Exact arithmetic. Every sign that the page shows, and the cell that a point is in, comes from here.
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// A rational is a pair of BigInt, the second positive.
const rational = (text) => [...text.split("/"), "1"].slice(0, 2).map(BigInt);
const atMost = ([p, q], [r, s]) => p * s <= r * q;

// The value of u1, u2 or α, which are numbered from 0, that is part/whole of the way across Θ.
function valueAt(variable, part, whole) {
  const [[a, b], [c, d]] = data.box[variable].map(rational);
  return [a * d * BigInt(whole - part) + c * b * BigInt(part), b * d * BigInt(whole)];
}

// The other way, as a float for drawing.
function positionOf(variable, [p, q]) {
  const [[a, b], [c, d]] = data.box[variable].map(rational);
  return Number((((p * b - a * q) * d) << 50n) / (q * (c * b - a * d))) / 2 ** 50;
}

function written([p, q]) {
  let [a, b] = [p, q];
  while (b) [a, b] = [b, a % b];
  const text = q === a ? `${p / a}` : `${p / a}/${q / a}`;
  return text.replace(/\d{41,}/g, (d) => `${d.slice(0, 5)}[${d.length - 10} digits]${d.slice(-5)}`);
}

// A positive multiple of a wall at this α: its coefficients of u⁰, u¹, ...
function inU(wall, [p, q]) {
  const degree = Math.max(...wall.terms.map((term) => term[1]));
  const coefficients = Array(Math.max(...wall.terms.map((term) => term[0])) + 1).fill(0n);
  for (const [i, j, c] of wall.terms) coefficients[i] += BigInt(c) * p ** BigInt(j) * q ** BigInt(degree - j);
  return coefficients;
}

function sign(coefficients, [p, q]) {
  let value = 0n, scale = 1n;
  for (let i = coefficients.length - 1; i >= 0; i--, scale *= q) value = value * p + coefficients[i] * scale;
  return (value > 0n) - (value < 0n);
}

